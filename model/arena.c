#include "model/arena.h"

#include "model/memory.h"

enum {
    ALIGNMENT = 8,
    FIRST_PAGE_SIZE = 1024,
    LARGEST_PAGE_SIZE = 64 * 1024
};

struct arena_page {
    struct arena_page *older;
    _Alignas(ALIGNMENT) uint8_t data[];
};

static void *allocate_in_new_page(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        memory_exhausted();
    /* A large allocation gets a page of its own, behind the newest, whose free space stays in use. */
    const bool alone = arena->page && size > LARGEST_PAGE_SIZE / 8;
    const size_t next_size = MIN_OF(arena->size * 2 + FIRST_PAGE_SIZE, (size_t)LARGEST_PAGE_SIZE);
    const size_t page_size = alone ? size : MAX_OF(size, next_size);
    struct arena_page *page = memory_allocate(1, sizeof *page + page_size);

    if (alone) {
        page->older = arena->page->older;
        arena->page->older = page;
    } else {
        page->older = arena->page;
        *arena = (struct arena){page, size, page_size};
    }
    return page->data;
}

static void *allocate_aligned(struct arena *arena, size_t size, size_t alignment)
{
    const size_t start = (arena->used + alignment - 1) & ~(alignment - 1);

    if (!arena->page || start > arena->size || size > arena->size - start)
        return allocate_in_new_page(arena, size);
    arena->used = start + size;
    return arena->page->data + start;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    return allocate_aligned(arena, size, ALIGNMENT);
}

void *arena_zeroed(struct arena *arena, size_t size)
{
    return memset(arena_allocate(arena, size), 0, size);
}

struct bytes arena_copy(struct arena *arena, struct bytes original)
{
    uint8_t *copy = allocate_aligned(arena, original.size + 1, 1);

    if (original.size)
        memcpy(copy, original.data, original.size);
    copy[original.size] = '\0';
    return bytes_of(copy, original.size);
}

static void free_pages(struct arena_page *page)
{
    while (page) {
        struct arena_page *older = page->older;
        free(page);
        page = older;
    }
}

void arena_reset(struct arena *arena)
{
    if (!arena->page)
        return;
    free_pages(arena->page->older);
    arena->page->older = NULL;
    arena->used = 0;
}

void arena_free(struct arena *arena)
{
    free_pages(arena->page);
    *arena = (struct arena){0};
}
