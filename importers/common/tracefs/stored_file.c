#include "importers/common/tracefs/stored_file.h"

#include <sys/mman.h>
#include <unistd.h>

bool stored_file_open(struct stored_file *file, const struct import *import, struct error *err)
{
    struct input *input = import->input;

    *file = (struct stored_file){.input = input, .spill = import->trace->args.spill};
    if (input_size(input, &file->size))
        return true;
    file->size = 0;
    file->place = file->spill ? STORED_IN_SPILL : STORED_IN_MEMORY;
    for (struct bytes more; spill_check(file->spill, err) && (more = input_peek(input, 1)).size > 0;) {
        if (file->spill)
            file->spill_start = spill_write(file->spill, more) - file->size;
        else
            buffer_add(&file->held, more);
        file->size += more.size;
        input_consume(input, more.size);
    }
    return spill_check(file->spill, err);
}

struct bytes stored_file_read(struct stored_file *file, uint64_t offset, uint64_t size)
{
    if (offset >= file->size)
        return bytes_of(NULL, 0);
    const size_t wanted = (size_t)MIN_OF(MIN_OF(size, file->size - offset), SIZE_MAX);

    if (file->place == STORED_IN_MEMORY)
        return bytes_of(file->held.data + offset, wanted);
    if (file->place == STORED_IN_SPILL) {
        uint8_t *room = buffer_room(&file->held, wanted);

        spill_read(file->spill, file->spill_start + offset, room, wanted);
        return bytes_of(room, wanted);
    }
    input_seek(file->input, offset);
    return bytes_take(input_peek(file->input, wanted), wanted);
}

void stored_file_release(struct stored_file *file, uint64_t start, uint64_t end)
{
    end = MIN_OF(end, file->size);
    if (file->place != STORED_IN_MEMORY || start >= end)
        return;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t to_boundary = (page - (uintptr_t)(file->held.data + start) % page) % page;

    if (end - start >= to_boundary + page)
        (void)madvise(file->held.data + start + to_boundary,
                      (size_t)(end - start - to_boundary) / page * page, MADV_DONTNEED);
}

void stored_file_close(struct stored_file *file)
{
    if (file->place == STORED_IN_PLACE)
        input_seek(file->input, file->size);
    buffer_free(&file->held);
}
