/* trace.dat, as trace-cmd writes it. libtracecmd is not used: it needs a file that it can seek in and map,
 * gives up on one that is cut off, and sizes its allocations by the lengths that the file states. */
#include <inttypes.h>

#include "importers/common/tracefs/format.h"
#include "importers/common/tracefs/scan.h"
#include "importers/formats.h"
#include "importers/tracecmd/pages.h"
#include "importers/tracecmd/versions.h"

enum {
    MAX_SIGNATURE_SIZE = 64
};

static const struct stat_info recorded_twice = {"kernel_event_in_two_buffers", STAT_INFO,
                                                STAT_FOUND_ON_LOADING,
                                                "Events that two trace buffers both recorded are shown once"};

static enum match probe(struct bytes head)
{
    return bytes_start_with(head, TRACING_MAGIC) ? MATCH_SURE : MATCH_NO;
}

static void *open_file(struct import *import)
{
    struct tracecmd_file *file = arena_zeroed(&import->arena, sizeof *file);

    file->trace = import->trace;
    decoder_init(&file->decoder, import);
    return file;
}

static bool read_head(struct tracecmd_file *file, struct error *err)
{
    struct binary in = tracecmd_at(file, 0, MAX_SIGNATURE_SIZE);
    const size_t size = in.rest.size;
    struct signature signature;

    if (!description_take_signature(&in, &signature) || signature.page_size < MIN_PAGE_SIZE ||
        signature.page_size > MAX_PAGE_SIZE)
        return fail_with(err, ERROR_FORMAT, "this trace.dat file is cut off or damaged in its header");
    const bool is_version_6 = text_is(signature.version, "6");

    if (!is_version_6 && !text_is(signature.version, "7"))
        return fail_with(err, ERROR_FORMAT,
                         "this trace.dat file has version \"%.*s\"; tracetty reads 6 and 7",
                         BYTES_PRINTF(signature.version));
    file->is_big_endian = in.is_big_endian;
    file->page_size = signature.page_size;
    if (!(is_version_6 ? tracecmd_read_version_6 : tracecmd_read_version_7)(file, size - in.rest.size, err))
        return false;
    decoder_set_machine(&file->decoder, file->is_big_endian, signature.long_size);
    return true;
}

static bool read_file(void *reader, struct error *err)
{
    struct tracecmd_file *file = reader;

    if (!format_check_support("trace.dat", err) ||
        !stored_file_open(&file->stored, file->decoder.sink.import, err))
        return false;
    const bool has_head = read_head(file, err);

    if (has_head)
        tracecmd_read_pages(file);
    stored_file_close(&file->stored);
    if (file->twins.count > 0)
        stats_add(file->trace, &recorded_twice, (int64_t)file->twins.count);
    twins_free(&file->twins);
    if (has_head && file->decoder.sink.event_count == 0)
        return fail_with(err, ERROR_FORMAT, "this trace.dat file %s",
                         file->is_cut_off ? "is cut off before its first event"
                                          : "holds no events that can be read");
    if (file->is_cut_off)
        stats_note(file->trace, &stat_trace_cut_off, STAT_NO_INDEX, "at byte %" PRIu64, file->stored.size);
    return has_head;
}

static void finish(void *reader)
{
    decoder_finish(&((struct tracecmd_file *)reader)->decoder);
}

static void close_file(void *reader)
{
    struct tracecmd_file *file = reader;

    decoder_free(&file->decoder);
    decompressor_free(file->decompressor);
    vector_free(&file->extents);
    vector_free(&file->busy_cpus);
}

const struct importer tracecmd_importer = {
    .name = "tracecmd",
    .description = "trace.dat",
    .probe = probe,
    .open = open_file,
    .read = read_file,
    .finish = finish,
    .close = close_file,
};
