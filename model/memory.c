#include "model/memory.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

static _Atomic(memory_exhausted_handler *) exhausted_handler = abort;

memory_exhausted_handler *memory_on_exhausted(memory_exhausted_handler *handler)
{
    return atomic_exchange(&exhausted_handler, handler);
}

void memory_exhausted(void)
{
    atomic_load (&exhausted_handler)();
    abort();
}

void *memory_checked(void *allocated)
{
    if (!allocated)
        memory_exhausted();
    return allocated;
}

static size_t total_size(size_t count, size_t size)
{
    size_t total;

    if (__builtin_mul_overflow(count, size, &total))
        memory_exhausted();
    return total ? total : 1;
}

void *memory_allocate(size_t count, size_t size)
{
    return memory_checked(malloc(total_size(count, size)));
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_checked(calloc(1, total_size(count, size)));
}

void *memory_resize(void *old, size_t count, size_t size)
{
    return memory_checked(realloc(old, total_size(count, size)));
}

char *memory_copy_text(struct bytes text)
{
    char *copy = memory_allocate(text.size + 1, 1);

    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

char *memory_printf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return memory_checked(length < 0 ? NULL : text);
}

void *vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    *capacity = MAX_OF(wanted, *capacity + *capacity / 2 + 4);
    return memory_resize(items, *capacity, item_size);
}
