/* Allocation that never returns NULL, and growing arrays. Release with free(). */
#pragma once

#include <stdlib.h>

#include "model/bytes.h"

/* Runs, on any thread, when memory is exhausted. It must not return. */
typedef void memory_exhausted_handler(void);

/* Returns the handler that was in place, so that a new one can tidy up and then call it. */
memory_exhausted_handler *memory_on_exhausted(memory_exhausted_handler *handler);
_Noreturn void memory_exhausted(void);

/* For the result of a library's own allocation. */
__attribute__((returns_nonnull)) void *memory_checked(void *allocated);
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *old, size_t count, size_t size);
/* A NUL-terminated copy. */
__attribute__((returns_nonnull)) char *memory_copy_text(struct bytes text);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *memory_printf(const char *format, ...);

/* A growing array; all zeros is an empty one. Growth moves the items. The macros evaluate `v` many times. */
#define VECTOR(type)            \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

__attribute__((returns_nonnull)) void *vector_grow(void *items, size_t *capacity, size_t wanted,
                                                   size_t item_size);

#define vector_reserve(v, wanted)                                                                   \
    ((wanted) > (v)->capacity                                                                       \
         ? (void)((v)->items = vector_grow((v)->items, &(v)->capacity, wanted, sizeof *(v)->items)) \
         : (void)0)
#define vector_push(v, ...) \
    (vector_reserve(v, (v)->count + 1), (v)->items[(v)->count] = (__VA_ARGS__), (void)(v)->count++)
#define vector_last(v) (&(v)->items[(v)->count - 1])
#define vector_free(v) (free((v)->items), (v)->items = NULL, (void)((v)->count = (v)->capacity = 0))
/* The address of an item, after adding zeroed items up to it. `index` is a dense id of ours, never a file's.
 */
#define vector_slot(v, index)                                                                            \
    ((size_t)(index) >= (v)->count                                                                       \
         ? (vector_reserve(v, (size_t)(index) + 1),                                                      \
            memset((v)->items + (v)->count, 0, ((size_t)(index) + 1 - (v)->count) * sizeof *(v)->items), \
            (void)((v)->count = (size_t)(index) + 1))                                                    \
         : (void)0,                                                                                      \
     &(v)->items[index])
