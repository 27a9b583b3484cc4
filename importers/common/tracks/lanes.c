#include "importers/common/tracks/lanes.h"

enum {
    WORD_BITS = 64
};

struct lane {
    uint32_t track;
    uint32_t open_count;
};

struct lane_group {
    VECTOR(struct lane) lanes;
    VECTOR(uint64_t) held;  /* a bit for each lane */
    size_t first_free_word; /* no word before it has a clear bit */
};

struct lanes {
    struct tracks *tracks;
    VECTOR(struct lane_group *) groups; /* by first track */
    struct map cookies;                 /* (group, cookie) to a lane's number, plus 1 */
};

struct lanes *lanes_new(struct tracks *tracks)
{
    struct lanes *lanes = memory_zeroed(1, sizeof *lanes);

    lanes->tracks = tracks;
    return lanes;
}

void lanes_free(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->groups.count; i++) {
        struct lane_group *group = lanes->groups.items[i];
        if (group) {
            vector_free(&group->lanes);
            vector_free(&group->held);
            free(group);
        }
    }
    vector_free(&lanes->groups);
    map_free(&lanes->cookies);
    free(lanes);
}

static size_t hold_free_lane(struct lanes *lanes, struct lane_group *group, uint32_t first_track)
{
    while (*vector_slot(&group->held, group->first_free_word) == UINT64_MAX)
        group->first_free_word++;
    uint64_t *word = &group->held.items[group->first_free_word];
    const size_t number = group->first_free_word * WORD_BITS + (size_t)__builtin_ctzll(~*word);

    *word |= (uint64_t)1 << (number % WORD_BITS);
    if (number == group->lanes.count)
        vector_push(
            &group->lanes,
            (struct lane){.track = number ? tracks_add_sibling(lanes->tracks, first_track) : first_track});
    return number;
}

uint32_t lanes_begin(struct lanes *lanes, uint32_t group, int64_t cookie, enum lane_nesting nesting)
{
    struct lane_group **state = vector_slot(&lanes->groups, group);
    uint64_t *number = map_slot(&lanes->cookies, MAP_KEY(group, cookie));

    if (!*state)
        *state = memory_zeroed(1, sizeof **state);
    if (!*number)
        *number = hold_free_lane(lanes, *state, group) + 1;
    struct lane *lane = &(*state)->lanes.items[*number - 1];

    lane->open_count = nesting == LANE_NESTS ? lane->open_count + 1 : 1;
    return lane->track;
}

uint32_t lanes_end(struct lanes *lanes, uint32_t group, int64_t cookie)
{
    const uint64_t *held = map_find(&lanes->cookies, MAP_KEY(group, cookie));

    if (!held)
        return ROW_NONE;
    struct lane_group *state = lanes->groups.items[group];
    const size_t number = *held - 1;
    struct lane *lane = &state->lanes.items[number];

    if (--lane->open_count == 0) {
        state->held.items[number / WORD_BITS] &= ~((uint64_t)1 << (number % WORD_BITS));
        state->first_free_word = MIN_OF(state->first_free_word, number / WORD_BITS);
        map_remove(&lanes->cookies, MAP_KEY(group, cookie));
    }
    return lane->track;
}

uint32_t lanes_instant(struct lanes *lanes, uint32_t group, int64_t cookie)
{
    lanes_begin(lanes, group, cookie, LANE_NESTS);
    return lanes_end(lanes, group, cookie);
}
