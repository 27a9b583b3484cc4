/* Preloaded into the program: an allocation fails if more than MEMORY_BUDGET bytes would then be in use. */
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void __libc_free(void *old);

static atomic_long in_use;

static bool has_room(size_t size)
{
    const char *budget = getenv("MEMORY_BUDGET");

    if (!budget || in_use + (long)size <= strtol(budget, NULL, 10))
        return true;
    errno = ENOMEM;
    return false;
}

static void *counted(void *allocated)
{
    in_use += (long)malloc_usable_size(allocated);
    return allocated;
}

void *malloc(size_t size)
{
    return has_room(size) ? counted(__libc_malloc(size)) : NULL;
}

void *calloc(size_t nmemb, size_t size)
{
    return has_room(nmemb * size) ? counted(__libc_calloc(nmemb, size)) : NULL;
}

void *realloc(void *ptr, size_t size)
{
    if (!has_room(size))
        return NULL;
    in_use -= (long)malloc_usable_size(ptr);
    return counted(__libc_realloc(ptr, size));
}

void free(void *ptr)
{
    in_use -= (long)malloc_usable_size(ptr);
    __libc_free(ptr);
}
