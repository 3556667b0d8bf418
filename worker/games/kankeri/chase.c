#include "worker/games/kankeri/chase.h"

#define R KANKERI_RIGHT
#define L KANKERI_LEFT
#define W KANKERI_WAIT
const KankeriCamper kankeri_campers[KANKERI_CAMPERS] = {
    {"spin-right", {R, R, R, R}}, {"spin-left", {L, L, L, L}}, {"stare-n", {W, L, R, R}},
    {"stare-e", {R, W, L, R}},    {"stare-s", {R, R, W, L}},   {"stare-w", {L, R, R, W}},
    {"sweep-ne", {R, L, L, R}},   {"sweep-se", {R, R, L, L}},  {"sweep-sw", {L, R, R, L}},
    {"sweep-nw", {L, L, R, R}},
};
#undef R
#undef L
#undef W

static uint16_t start_pose(int cell, Rng *rng) {
    return (uint16_t)kankeri_pose(cell, rng_below(rng, KANKERI_HEADINGS));
}

static KankeriFrame first_frame(const KankeriWorld *world, Rng *rng) {
    const KankeriMap *map = &world->level.map;
    KankeriFrame frame = {.oni = start_pose(world->oni_start, rng),
                          .free = (uint8_t)((1U << map->player_count) - 1)};
    if (world->oni_heading != KANKERI_HEADINGS)
        frame.oni = (uint16_t)kankeri_pose(world->oni_start, world->oni_heading);
    for (int i = 0; i < map->player_count; i++)
        frame.players[i] = start_pose(kankeri_cell(map->players[i]), rng);
    return frame;
}

// Restarts the memory of each player in sight, and lets that of the others run down.
static void forget(const KankeriWorld *world, KankeriFrame *frame, unsigned in_sight, int *memories) {
    for (int i = 0; i < world->level.map.player_count; i++) {
        memories[i] = in_sight >> i & 1 ? world->level.memory : memories[i] - 1;
        if (memories[i] <= 0)
            frame->spotted &= (uint8_t)~(1U << i);
    }
}

static void look(const KankeriWorld *world, KankeriFrame *frame, int *memories, KankeriStep *step) {
    const KankeriPose *pose = &world->poses[frame->oni];
    unsigned in_sight = 0;
    uint64_t view = pose->scene;
    uint32_t state = pose->state;
    for (unsigned free = frame->free; free; free &= free - 1) {
        int i = __builtin_ctz(free);
        uint64_t sighting = kankeri_sighting(world, frame->oni, kankeri_cell_of(frame->players[i]));
        view |= sighting;
        in_sight |= (unsigned)(sighting != 0) << i;
        state += kankeri_state_unit(KANKERI_STATE_PLAYERS);
    }
    frame->spotted |= in_sight;
    if (world->level.memory)
        forget(world, frame, in_sight, memories);
    step->view = view;
    step->state = state | (frame->spotted ? KANKERI_STATE_SPOTTED : 0);
}

// `at_post` is what the camper does when it has nowhere to go.
static int camp(const KankeriWorld *world, const KankeriFrame *frame, int at_post) {
    const KankeriPose *pose = &world->poses[frame->oni];
    int travel = frame->spotted ? pose->to_can : pose->to_post;
    return travel != KANKERI_WAIT ? travel : at_post;
}

static int decide(const KankeriWorld *world, const KankeriOni *oni, const KankeriFrame *frame, Rng *rng,
                  KankeriStep *step) {
    if (oni->kind == KANKERI_ONI_RANDOM)
        return rng_below(rng, KANKERI_ACTIONS);
    if (oni->kind == KANKERI_ONI_CAMPER)
        return camp(world, frame, oni->camper->action[kankeri_heading_of(frame->oni)]);
    kankeri_learner_decide(oni->learner, oni->training, rng, step);
    if (!oni->tethered)
        return step->action;
    return camp(world, frame, step->action == KANKERI_FORWARD ? KANKERI_WAIT : step->action);
}

static bool is_occupied(const KankeriFrame *frame, int cell) {
    bool occupied = kankeri_cell_of(frame->oni) == cell;
    for (unsigned free = frame->free; free; free &= free - 1)
        occupied |= kankeri_cell_of(frame->players[__builtin_ctz(free)]) == cell;
    return occupied;
}

static inline uint16_t act(const KankeriWorld *world, const KankeriFrame *frame, uint16_t pose, int action) {
    uint16_t next = world->poses[pose].next[action];
    if (world->level.blocking && kankeri_cell_of(next) != kankeri_cell_of(pose))
        return is_occupied(frame, kankeri_cell_of(next)) ? pose : next;
    return next;
}

static void move_oni(const KankeriWorld *world, KankeriFrame *frame, int action) {
    bool was_on_can = kankeri_cell_of(frame->oni) == world->can;
    frame->action = (uint8_t)action;
    frame->oni = act(world, frame, frame->oni, action);
    bool catches = (kankeri_cell_of(frame->oni) == world->can) &
                   (!was_on_can | (world->level.capture == KANKERI_CAPTURE_STAND));
    uint8_t caught = frame->spotted & (uint8_t)-catches;
    frame->free ^= caught;
    frame->spotted ^= caught;
}

// Returns true as soon as a player reaches the can.
static bool move_players(const KankeriWorld *world, KankeriFrame *frame, Rng *rngs) {
    for (unsigned free = frame->free; free; free &= free - 1) {
        int i = __builtin_ctz(free);
        const KankeriPose *pose = &world->poses[frame->players[i]];
        uint32_t roll = (uint32_t)(rng_next(&rngs[i]) >> 33);
        int action = (roll >= pose->odds[0]) + (roll >= pose->odds[1]) + (roll >= pose->odds[2]);
        frame->players[i] = act(world, frame, frame->players[i], action);
        if (kankeri_cell_of(frame->players[i]) == world->can)
            return true;
    }
    return false;
}

void kankeri_chase(const KankeriWorld *world, const KankeriOni *oni, Rng *oni_rng, Rng *player_rng,
                   KankeriChase *chase) {
    KankeriFrame frame = chase->frames[0] = first_frame(world, player_rng);
    Rng walks[KANKERI_MAX_PLAYERS];
    for (int i = 0; i < world->level.map.player_count; i++)
        walks[i] = (Rng){rng_next(player_rng)};
    KankeriEnd end = KANKERI_TIME_OUT;
    int memories[KANKERI_MAX_PLAYERS] = {};
    int steps = 0;
    int steps_away = 0;
    while (end == KANKERI_TIME_OUT && steps < world->level.max_steps) {
        KankeriStep *step = &chase->record[steps];
        look(world, &frame, memories, step);
        move_oni(world, &frame, decide(world, oni, &frame, oni_rng, step));
        steps_away += world->poses[frame.oni].to_post != KANKERI_WAIT;
        if (!frame.free)
            end = KANKERI_ALL_CAUGHT;
        else if (move_players(world, &frame, walks))
            end = KANKERI_CAN_KICKED;
        chase->frames[++steps] = frame;
    }
    chase->end = end;
    chase->steps = steps;
    chase->steps_away = steps_away;
}
