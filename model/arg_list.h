/* Args as they are read: flat keys such as "debug.sizes[2]", each with a value. */
#pragma once

#include "model/arena.h"
#include "model/memory.h"
#include "model/string_pool.h"

enum arg_kind {
    ARG_NULL,
    ARG_INT,
    ARG_UINT, /* the bits are in `integer` */
    ARG_BOOL,
    ARG_POINTER,
    ARG_REAL,
    ARG_STRING,
    ARG_JSON, /* text that is a JSON value */
};

struct arg {
    struct bytes key;
    struct bytes flat_key; /* the key without its array indexes */
    enum arg_kind kind;
    union {
        int64_t integer;
        double real;
        struct bytes text;
    };
};

/* All zeros is an empty list. Keys and texts point into the trace, or into `arena`. */
struct arg_list {
    VECTOR(struct arg) args;
    struct arena arena;
};

/* An arg without a flat_key gets one made from its key. */
void arg_list_add(struct arg_list *list, struct arg arg);
/* Where a key occurs twice, keeps the first place and the last value. */
void arg_list_merge_repeats(struct arg_list *list);
/* How long each array is in the start of a list. All zeros is ready for a new list. */
struct array_lengths {
    struct string_pool arrays;
    VECTOR(uint64_t) lengths; /* by id in `arrays` */
    size_t counted;           /* args */
};

/* Renumbers arrays in the args from place `first` on, so that they continue those of the same key before it.
 * `first` rises from call to call. */
void arg_list_continue_arrays(struct arg_list *list, size_t first, struct array_lengths *known);
void array_lengths_free(struct array_lengths *known);
/* NULL if there is none. */
const struct arg *arg_list_find(const struct arg_list *list, struct bytes key);
void arg_list_clear(struct arg_list *list);
void arg_list_free(struct arg_list *list);
