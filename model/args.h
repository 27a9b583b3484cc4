/* Sets of args, kept as a few bytes each until something asks for them.
 *
 * An arg set id below ARG_SET_FIRST_STORED is a row of ftrace_event, whose fields are in event_fields.h.
 * The others are stored here. Store the id in a column with column_set(). */
#pragma once

#include "model/arg_list.h"
#include "model/buffer.h"
#include "model/column.h"
#include "model/map.h"
#include "model/spill.h"

struct trace;

typedef int64_t arg_set_id;
/* An interned key: the whole path, such as "debug.sizes[2]". */
typedef string_id arg_key;

#define ARG_SET_NONE CELL_NULL
#define ARG_SET_FIRST_STORED INT64_C(10000000000)

/* Adds to `list` the args that `encoded` stands for. It runs at query time, and must not change the trace. */
typedef void arg_decoder(const struct trace *trace, struct bytes encoded, struct arg_list *list);

struct arg_page {
    struct buffer sets; /* each is its size and then its entries; `data` is NULL once the page is spilled */
    uint64_t spill_offset;
};

struct arg_store {
    struct string_pool keys;
    VECTOR(struct arg_page) pages;
    struct spill *spill;  /* if set, full pages move there; the store owns it */
    struct column places; /* of each set: page * ARG_PAGE_SIZE + offset */
    uint32_t set_count;
    struct recent_set *recent; /* finds most repeats of a set, while loading */
    VECTOR(arg_decoder *) decoders;
    struct map annotated; /* (flat key, annotation) pairs that are in arg_annotation */
};

/* Writing. Add args to an empty buffer, then store it. A later arg replaces an earlier one of its key. */

arg_key arg_key_intern(struct trace *trace, struct bytes key);
arg_key arg_key_of(struct trace *trace, const char *key);

void args_add_null(struct buffer *set, arg_key key);
/* `kind` is ARG_INT, ARG_UINT, ARG_BOOL or ARG_POINTER. */
void args_add_integer(struct buffer *set, arg_key key, enum arg_kind kind, int64_t value);
void args_add_real(struct buffer *set, arg_key key, double value);
/* `kind` is ARG_STRING or ARG_JSON. The first is for text that repeats, the second for text that may not. */
void args_add_string(struct buffer *set, arg_key key, enum arg_kind kind, string_id value);
void args_add_text(struct buffer *set, arg_key key, enum arg_kind kind, struct bytes value);
/* Keeps `encoded` as it is, for `decoder` to read when the set is asked for. */
void args_add_deferred(struct trace *trace, struct buffer *set, arg_decoder *decoder, struct bytes encoded);
/* Adds all of another set, by reference. */
void args_add_set(struct buffer *set, arg_set_id other);

/* Stores `set` and empties it. ARG_SET_NONE if it was empty. Equal sets often, but not always, share an id.
 */
arg_set_id args_store(struct trace *trace, struct buffer *set);
/* The args of both, either of which may be ARG_SET_NONE. The later set's arrays continue the earlier one's.
 */
arg_set_id args_merge(struct trace *trace, arg_set_id earlier, arg_set_id later);

enum arg_annotation {
    ANNOTATION_UPID,
    ANNOTATION_UTID
};

/* Records in arg_annotation, once, that args with this flat key hold a upid or a utid. */
void args_annotate(struct trace *trace, struct bytes flat_key, enum arg_annotation annotation);

/* Reading. */

/* Replaces what `list` holds. An id that names no set gives an empty list. */
void args_read(const struct trace *trace, arg_set_id id, struct arg_list *list);

void arg_store_freeze(struct arg_store *store);
void arg_store_free(struct arg_store *store);
