/* Preloaded into the program: the allocation numbered FAILING_ALLOCATION fails, and all after it. */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

static bool should_fail(void)
{
    static atomic_long count;
    const char *failing = getenv("FAILING_ALLOCATION");

    if (!failing || ++count < strtol(failing, NULL, 10))
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return should_fail() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return should_fail() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return should_fail() ? NULL : __libc_realloc(ptr, size);
}
