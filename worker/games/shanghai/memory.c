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
    if (memory->model->slots && memory->count == memory->model->slots)
        memory_drop(memory, memory->slots[0].kind);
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
    // A slot that has faded away neither weakens others nor comes back. On a large layout most have.
    MemorySlot *alive[MAX_KINDS];
    int count = 0;
    for (int i = 0; i < memory->count; i++) {
        alive[count] = &memory->slots[i];
        count += memory->slots[i].strength > 0;
    }
    double loss[MAX_KINDS];
    for (int newer = 0; newer < count; newer++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it cannot follow a count without branches
        const MemorySlot *late = alive[newer];
        double from_older = 0;
        for (int older = 0; older < newer; older++) {
            const MemorySlot *early = alive[older];
            double nearness = 1.0 / (late->move - early->move);
            from_older += early->presence * early->strength * nearness;
            loss[older] += model->retroactive * late->presence * late->strength * nearness;
        }
        loss[newer] = model->proactive * from_older;
    }
    for (int i = 0; i < count; i++) {
        MemorySlot *slot = alive[i];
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
