#include "worker/games/kankeri/world.h"

#include <glib.h>
#include <string.h>

enum { SEEN_FLOOR, SEEN_BLOCKED, SEEN_CAN, OUT_OF_VIEW_SHIFT = 62, UNROUTED = KANKERI_ACTIONS };

static int turned(int heading, KankeriAction action) {
    int quarter_turns = action == KANKERI_RIGHT ? 1 : action == KANKERI_LEFT ? 3 : 0;
    return (heading + quarter_turns) % KANKERI_HEADINGS;
}

static int sign(int value) {
    return (value > 0) - (value < 0);
}

static void flood(const KankeriMap *map, uint16_t walk[KANKERI_CELLS]) {
    memset(walk, 0, sizeof(uint16_t) * KANKERI_CELLS);
    KankeriPoint queue[KANKERI_MAX_SIDE * KANKERI_MAX_SIDE];
    int count = 0;
    queue[count++] = map->can;
    walk[kankeri_cell(map->can)] = 1;
    for (int i = 0; i < count; i++)
        for (int heading = 0; heading < KANKERI_HEADINGS; heading++) {
            KankeriPoint next = kankeri_offset(queue[i], heading, 1, 0);
            if (kankeri_is_open(map, next) && !walk[kankeri_cell(next)]) {
                walk[kankeri_cell(next)] = walk[kankeri_cell(queue[i])] + 1;
                queue[count++] = next;
            }
        }
}

const char *kankeri_map_fault(const KankeriMap *map) {
    if (!kankeri_is_open(map, map->can))
        return "the can is not on open floor";
    uint16_t reached[KANKERI_CELLS];
    flood(map, reached);
    if (!kankeri_is_open(map, map->oni) || !reached[kankeri_cell(map->oni)])
        return "the oni's start is cut off from the can";
    for (int i = 0; i < map->player_count; i++) {
        KankeriPoint start = map->players[i];
        if (!kankeri_is_open(map, start) || !reached[kankeri_cell(start)])
            return "a player's start is cut off from the can";
        // A map file has one letter for each cell.
        bool shared = kankeri_same_point(start, map->can) || kankeri_same_point(start, map->oni);
        for (int j = 0; j < i; j++)
            shared |= kankeri_same_point(start, map->players[j]);
        if (shared)
            return "a player starts on the can or on someone else's start";
    }
    return NULL;
}

static int view_shift(const KankeriLevel *level, int ahead, int right) {
    return 2 * ((ahead - 1) * (2 * level->view_reach + 1) + right + level->view_reach);
}

// Follows the straight line to the cell, taking the nearest cell in each row between.
static bool is_hidden(const KankeriMap *map, KankeriPoint from, int heading, int ahead, int right) {
    for (int row = 1; row < ahead; row++) {
        int side = sign(right) * ((2 * abs(right) * row + ahead) / (2 * ahead));
        if (!kankeri_is_open(map, kankeri_offset(from, heading, row, side)))
            return true;
    }
    return false;
}

static void build_view(const KankeriLevel *level, KankeriPoint from, int heading, KankeriPose *pose) {
    const KankeriMap *map = &level->map;
    for (int ahead = 1; ahead <= level->view_depth; ahead++)
        for (int right = -level->view_reach; right <= level->view_reach; right++) {
            KankeriPoint at = kankeri_offset(from, heading, ahead, right);
            bool visible = kankeri_is_open(map, at) &&
                           !(level->occlusion && is_hidden(map, from, heading, ahead, right));
            uint64_t seen = !visible                           ? SEEN_BLOCKED
                            : kankeri_same_point(at, map->can) ? SEEN_CAN
                                                               : SEEN_FLOOR;
            pose->scene |= seen << view_shift(level, ahead, right);
            pose->visible |= (visible ? UINT64_C(3) : 0) << view_shift(level, ahead, right);
        }
}

static void build_view_shifts(KankeriWorld *world) {
    const KankeriLevel *level = &world->level;
    memset(world->view_shift, OUT_OF_VIEW_SHIFT, sizeof world->view_shift);
    for (int heading = 0; heading < KANKERI_HEADINGS; heading++)
        for (int ahead = 1; ahead <= level->view_depth; ahead++)
            for (int right = -level->view_reach; right <= level->view_reach; right++) {
                int difference = kankeri_cell(kankeri_offset((KankeriPoint){0, 0}, heading, ahead, right));
                world->view_shift[heading][KANKERI_CELLS + difference] =
                    (uint8_t)view_shift(level, ahead, right);
            }
}

// 1 if a step in that direction gets nearer the can, -1 if the opposite step does, and otherwise 0.
static int side_of_can(const KankeriMap *map, KankeriPoint at, int heading) {
    return sign(kankeri_distance(kankeri_offset(at, heading, -1, 0), map->can) -
                kankeri_distance(kankeri_offset(at, heading, 1, 0), map->can));
}

// `at` must be open.
static int distance_to_can(const KankeriWorld *world, KankeriPoint at) {
    if (world->level.distance == KANKERI_DISTANCE_PATH)
        return MAX(world->walk[kankeri_cell(at)] - 1, 0);
    return kankeri_distance(at, world->level.map.can);
}

static uint32_t pose_state(const KankeriWorld *world, KankeriPoint at, int heading) {
    const KankeriMap *map = &world->level.map;
    int distance = MIN(distance_to_can(world, at), KANKERI_STATE_DISTANCE);
    int bearing =
        3 * (side_of_can(map, at, heading) + 1) + side_of_can(map, at, turned(heading, KANKERI_RIGHT)) + 1;
    return (uint32_t)distance * kankeri_state_unit(KANKERI_STATE_DISTANCE) +
           (uint32_t)bearing * kankeri_state_unit(KANKERI_STATE_BEARING) +
           (uint32_t)heading * kankeri_state_unit(KANKERI_STATE_HEADING);
}

static bool leads_nearer(const KankeriWorld *world, KankeriPoint at, int heading) {
    KankeriPoint ahead = kankeri_offset(at, heading, 1, 0);
    return kankeri_is_open(&world->level.map, ahead) &&
           distance_to_can(world, ahead) < distance_to_can(world, at);
}

static bool is_beside_obstacle(const KankeriMap *map, KankeriPoint at) {
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (kankeri_ground(map, (KankeriPoint){at.x + dx, at.y + dy}) == KANKERI_OBSTACLE)
                return true;
    return false;
}

static int habit_weight(const KankeriWorld *world, KankeriPoint at, int heading, KankeriAction action) {
    const KankeriLevel *level = &world->level;
    const KankeriMap *map = &level->map;
    if (action == KANKERI_WAIT)
        return is_beside_obstacle(map, at) ? level->habits.lurk : 1;
    if (action != KANKERI_FORWARD)
        return leads_nearer(world, at, turned(heading, action)) ? level->habits.aim : 1;
    if (!kankeri_is_open(map, kankeri_offset(at, heading, 1, 0)))
        return 0;
    return leads_nearer(world, at, heading) ? level->habits.approach : 1;
}

static void build_pose(KankeriWorld *world, KankeriPoint at, int heading) {
    const KankeriLevel *level = &world->level;
    KankeriPose *pose = &world->poses[kankeri_pose(kankeri_cell(at), heading)];
    *pose = (KankeriPose){.state = pose_state(world, at, heading), .to_can = UNROUTED, .to_post = UNROUTED};
    build_view(level, at, heading, pose);
    KankeriPoint ahead = kankeri_offset(at, heading, 1, 0);
    uint64_t running[KANKERI_ACTIONS];
    uint64_t total = 0;
    for (KankeriAction action = 0; action < KANKERI_ACTIONS; action++) {
        bool moves = action == KANKERI_FORWARD && kankeri_is_open(&level->map, ahead);
        pose->next[action] =
            (uint16_t)kankeri_pose(kankeri_cell(moves ? ahead : at), turned(heading, action));
        running[action] = total += (uint64_t)habit_weight(world, at, heading, action);
    }
    for (int action = 0; action < KANKERI_ACTIONS - 1; action++)
        pose->odds[action] = (uint32_t)((running[action] << 31) / total);
}

// A breadth-first search backward from the goals.
typedef struct {
    KankeriWorld *world;
    bool to_post;
    int count;
    uint16_t queue[KANKERI_HEADINGS * KANKERI_MAX_SIDE * KANKERI_MAX_SIDE];
} Router;

static void route(Router *router, KankeriPoint at, int heading, KankeriAction action) {
    if (!kankeri_is_open(&router->world->level.map, at))
        return;
    int index = kankeri_pose(kankeri_cell(at), heading);
    KankeriPose *pose = &router->world->poses[index];
    uint8_t *first_action = router->to_post ? &pose->to_post : &pose->to_can;
    if (*first_action != UNROUTED)
        return;
    *first_action = (uint8_t)action;
    router->queue[router->count++] = (uint16_t)index;
}

static void route_goals(Router *router) {
    const KankeriLevel *level = &router->world->level;
    for (int heading = 0; heading < KANKERI_HEADINGS; heading++) {
        KankeriPoint beside = kankeri_offset(level->map.can, heading, -1, 0);
        if (level->capture == KANKERI_CAPTURE_STAND)
            route(router, level->map.can, heading, KANKERI_WAIT);
        else if (!router->to_post)
            route(router, beside, heading, KANKERI_FORWARD);
        else
            for (int facing = 0; facing < KANKERI_HEADINGS; facing++)
                route(router, beside, facing, KANKERI_WAIT);
    }
}

static void build_routes(KankeriWorld *world, bool to_post) {
    Router router = {.world = world, .to_post = to_post};
    route_goals(&router);
    for (int i = 0; i < router.count; i++) {
        KankeriPoint at = kankeri_point_of(router.queue[i]);
        int heading = kankeri_heading_of(router.queue[i]);
        route(&router, kankeri_offset(at, heading, -1, 0), heading, KANKERI_FORWARD);
        route(&router, at, turned(heading, KANKERI_LEFT), KANKERI_RIGHT);
        route(&router, at, turned(heading, KANKERI_RIGHT), KANKERI_LEFT);
    }
}

// An oni that must step onto the can starts beside it and faces it: from above if that cell is open.
static void place_oni(KankeriWorld *world) {
    const KankeriMap *map = &world->level.map;
    world->oni_start = kankeri_cell(map->oni);
    world->oni_heading = KANKERI_HEADINGS;
    if (world->level.capture != KANKERI_CAPTURE_ENTER || world->oni_start != world->can)
        return;
    int heading = KANKERI_SOUTH;
    while (!kankeri_is_open(map, kankeri_offset(map->can, heading, -1, 0)))
        heading = turned(heading, KANKERI_RIGHT);
    world->oni_start = kankeri_cell(kankeri_offset(map->can, heading, -1, 0));
    world->oni_heading = heading;
}

void kankeri_world_build(KankeriWorld *world, const KankeriLevel *level) {
    world->level = *level;
    world->can = kankeri_cell(level->map.can);
    flood(&level->map, world->walk);
    for (int y = 0; y < level->map.height; y++)
        for (int x = 0; x < level->map.width; x++)
            for (int heading = 0; heading < KANKERI_HEADINGS; heading++)
                if (kankeri_is_open(&level->map, (KankeriPoint){x, y}))
                    build_pose(world, (KankeriPoint){x, y}, heading);
    build_view_shifts(world);
    build_routes(world, false);
    build_routes(world, true);
    place_oni(world);
}
