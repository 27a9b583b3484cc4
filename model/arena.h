/* Memory that is freed all at once and never moves. All zeros is an empty arena. */
#pragma once

#include "model/bytes.h"

struct arena {
    struct arena_page *page; /* the newest */
    size_t used, size;       /* of that page */
};

/* Aligned for pointers and 64-bit numbers; not zeroed. */
__attribute__((returns_nonnull)) void *arena_allocate(struct arena *arena, size_t size);
__attribute__((returns_nonnull)) void *arena_zeroed(struct arena *arena, size_t size);
/* The copy is followed by a NUL. */
struct bytes arena_copy(struct arena *arena, struct bytes original);
/* Forgets every allocation but keeps a page for the next ones. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);
