#include "worker/games/shanghai/memory.h"

#include <string.h>

ForestInput memory_situation(const bool *recalled, int kinds, Kind kind) {
    ForestInput situation = {.kind = kind};
    for (int other = 0; other < kinds; other++)
        situation.counts[kind_category(other, kinds)] += recalled[other];
    return situation;
}

double memory_store_chance(const MemoryModel *model, ForestInput situation, int kinds) {
    if (model->forest)
        return forest_predict(model->forest, situation);
    return MAX(0, model->store - model->crowding * situation.counts[kind_category(situation.kind, kinds)]);
}

void memory_start(Memory *memory, const MemoryModel *model, int kinds) {
    memory->model = model;
    memory->kinds = kinds;
    memory->count = 0;
    memset(memory->recalled, 0, sizeof memory->recalled);
}

void memory_store(Memory *memory, Kind kind, int move, double threshold, double presence) {
    memory->slots[memory->count++] = (MemorySlot){kind, move, 1, threshold, presence};
    memory->recalled[kind] = true;
}

void memory_drop(Memory *memory, Kind kind) {
    int kept = 0;
    for (int i = 0; i < memory->count; i++)
        if (memory->slots[i].kind != kind)
            memory->slots[kept++] = memory->slots[i];
    memory->count = kept;
    memory->recalled[kind] = false;
}

void memory_fade(Memory *memory) {
    const MemoryModel *model = memory->model;
    if (model->proactive == 0 && model->retroactive == 0)
        return;
    double loss[MAX_KINDS];
    for (int newer = 0; newer < memory->count; newer++) {
        const MemorySlot *late = &memory->slots[newer];
        double from_older = 0;
        for (int older = 0; older < newer; older++) {
            const MemorySlot *early = &memory->slots[older];
            double nearness = 1.0 / (late->move - early->move);
            from_older += early->presence * early->strength * nearness;
            loss[older] += model->retroactive * late->presence * late->strength * nearness;
        }
        loss[newer] = model->proactive * from_older;
    }
    for (int i = 0; i < memory->count; i++) {
        MemorySlot *slot = &memory->slots[i];
        slot->strength = MAX(0, slot->strength - loss[i]);
        memory->recalled[slot->kind] = slot->strength > slot->threshold;
    }
}

int memory_count_recalled(const Memory *memory) {
    int count = 0;
    for (int i = 0; i < memory->count; i++)
        count += memory->recalled[memory->slots[i].kind];
    return count;
}
