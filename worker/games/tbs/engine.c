#include "worker/games/tbs/engine.h"

#include <glib.h>

const char *const tbs_player_names[] = {"sample", "muct",    "military", "m3lee",
                                        "mcts",   "flat-mc", "rush",     NULL};

TbsPlayer tbs_player(TbsPlayerKind kind) {
    static const int usual[TBS_PLAYERS] = {
        [TBS_MUCT] = 2000, [TBS_MILITARY] = 100, [TBS_M3LEE] = 3000, [TBS_MCTS] = 200, [TBS_FLAT_MC] = 48};
    return (TbsPlayer){kind, usual[kind]};
}

// The builds that meson.build makes.
extern const TbsEngine tbs_portable_8_8, tbs_portable_16_16, tbs_portable_64_64;
#ifdef __x86_64__
extern const TbsEngine tbs_avx2_8_8, tbs_avx2_16_8, tbs_avx2_16_16, tbs_avx2_64_16, tbs_avx2_64_64;
#endif

const TbsEngine *tbs_engine(const TbsMap *map, int rank) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#endif
    const struct {
        const TbsEngine *engine;
        bool runs;
    } builds[] = {
#ifdef __x86_64__
        {&tbs_avx2_8_8, avx2},     {&tbs_avx2_16_8, avx2},      {&tbs_avx2_16_16, avx2},
        {&tbs_avx2_64_16, avx2},   {&tbs_avx2_64_64, avx2},
#endif
        {&tbs_portable_8_8, true}, {&tbs_portable_16_16, true}, {&tbs_portable_64_64, true},
    };
    int size = MAX(map->width, map->height);
    int army = MAX(tbs_army_size(map, TBS_RED), tbs_army_size(map, TBS_BLUE));
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++)
        if (builds[i].runs && size <= builds[i].engine->size && army <= builds[i].engine->army && rank-- == 0)
            return builds[i].engine;
    return NULL;
}
