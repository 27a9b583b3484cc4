#include "importers/common/tracefs/stored_file.h"

#include <sys/mman.h>
#include <unistd.h>

void stored_file_open(struct stored_file *file, struct input *input)
{
    *file = (struct stored_file){.input = input};
    if (input_size(input, &file->size))
        return;
    for (struct bytes more; (more = input_peek(input, 1)).size > 0; input_consume(input, more.size))
        buffer_add(&file->held, more);
    file->is_held = true;
    file->size = file->held.size;
}

struct bytes stored_file_read(struct stored_file *file, uint64_t offset, uint64_t size)
{
    if (offset >= file->size)
        return bytes_of(NULL, 0);
    const size_t wanted = (size_t)MIN_OF(MIN_OF(size, file->size - offset), SIZE_MAX);

    if (file->is_held)
        return bytes_of(file->held.data + offset, wanted);
    input_seek(file->input, offset);
    return bytes_take(input_peek(file->input, wanted), wanted);
}

void stored_file_release(struct stored_file *file, uint64_t start, uint64_t end)
{
    end = MIN_OF(end, file->size);
    if (!file->is_held || start >= end)
        return;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t to_boundary = (page - (uintptr_t)(file->held.data + start) % page) % page;

    if (end - start >= to_boundary + page)
        (void)madvise(file->held.data + start + to_boundary,
                      (size_t)(end - start - to_boundary) / page * page, MADV_DONTNEED);
}

void stored_file_close(struct stored_file *file)
{
    if (!file->is_held)
        input_seek(file->input, file->size);
    buffer_free(&file->held);
}
