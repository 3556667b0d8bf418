#include "common/tunable.h"

#include "common/text.h"

static const char *const truth_names[] = {"false", "true", NULL};

bool tunable_read(const Json *setting, Inputs *inputs, const Field *fields, void *target, GError **error) {
    if (!setting || setting->type != JSON_STRING)
        return fields_read(setting, fields, target, error);
    const Input *file = inputs_read(inputs, setting, error);
    g_autoptr(Json) object = file ? json_parse(file->bytes, file->size, file->path, error) : NULL;
    return object && fields_read(object, fields, target, error);
}

static Parameter describe(const Field *field, const void *member) {
    if (field->type == FIELD_BOOL)
        return (Parameter){
            .kind = PARAMETER_CHOICE, .original = *(const bool *)member, .choices = truth_names};
    bool real = field->type == FIELD_REAL;
    ParameterKind whole = field->type == FIELD_CHOICE ? PARAMETER_CHOICE : PARAMETER_INTEGER;
    return (Parameter){.kind = real ? PARAMETER_REAL : whole,
                       .original = real ? *(const double *)member : *(const int *)member,
                       .low = field->low,
                       .high = field->high,
                       .choices = field->choices};
}

int tunable_declare(Spec *spec, const char *group, const Field *fields, const void *original, bool locked) {
    int first = spec->space.count;
    for (const Field *field = fields; field->key; field++) {
        Parameter parameter = describe(field, (const char *)original + field->offset);
        parameter.group = group;
        parameter.locked = locked;
        spec_add_parameter(spec, parameter, "%s.%s", group, field->key);
    }
    return first;
}

void tunable_narrow(Spec *spec, const char *name, double low, double high) {
    Parameter *parameter = &spec->space.parameters[space_find(&spec->space, name)];
    parameter->low = MIN(low, parameter->original);
    parameter->high = MAX(high, parameter->original);
}

void tunable_lock(Spec *spec, const char *name) {
    spec->space.parameters[space_find(&spec->space, name)].locked = true;
}

void tunable_apply(const Field *fields, const double *values, void *target) {
    for (const Field *field = fields; field->key; field++, values++) {
        void *member = (char *)target + field->offset;
        if (field->type == FIELD_BOOL)
            *(bool *)member = *values != 0;
        else if (field->type == FIELD_REAL)
            *(double *)member = *values;
        else
            *(int *)member = (int)*values;
    }
}

void tunable_write(const Field *fields, const double *values, GString *out) {
    g_string_append_c(out, '{');
    for (const Field *field = fields; field->key; field++, values++) {
        g_string_append_printf(out, "%s\n  \"%s\": ", field == fields ? "" : ",", field->key);
        if (field->type == FIELD_BOOL)
            g_string_append(out, truth_names[*values != 0]);
        else if (field->type == FIELD_CHOICE)
            text_append_json(out, field->choices[(int)*values]);
        else
            text_append_number(out, *values);
    }
    g_string_append(out, "\n}\n");
}
