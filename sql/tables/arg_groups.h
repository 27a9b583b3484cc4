/* Counts the args that a query cannot tell apart, so that SQLite sees one of each. */
#pragma once

#include "model/arg_list.h"
#include "model/buffer.h"

struct arg_group {
    struct arg first; /* its texts are the group's own */
    int64_t rows;
    int64_t first_id; /* the caller's to set */
};

/* All zeros is an empty one. */
struct arg_groups {
    bool by_key, by_value; /* args of different kinds are always apart */
    VECTOR(struct arg_group) all;
    struct string_pool numbers; /* a group's place plus 1, by what its args share */
    struct buffer spelling;
    struct arena texts;
};

/* Gives its group, which stays where it is until the next call. */
struct arg_group *arg_groups_add(struct arg_groups *groups, const struct arg *arg);
/* Then they should be handed on and cleared, so that memory stays small. */
bool arg_groups_are_full(const struct arg_groups *groups);
void arg_groups_clear(struct arg_groups *groups);
void arg_groups_free(struct arg_groups *groups);
