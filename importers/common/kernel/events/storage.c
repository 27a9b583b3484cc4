/* Disk requests and reads of files. */
#include "importers/common/kernel/actions.h"
#include "importers/common/kernel/families.h"

static const struct track_kind block_track = {"block_io", TRACK_GLOBAL, false, NULL};
static const struct track_kind file_read_track = {"android_fs", TRACK_GLOBAL, false, NULL};

enum {
    SECTOR_SIZE = 512
};

enum {
    SECTOR,
    DEVICE,
    SECTORS,
    BYTES,
    RWBS
};

struct storage {
    struct map in_flight; /* rows of block_request, by device and sector */
};

static void close_storage(void *state)
{
    map_free(&((struct storage *)state)->in_flight);
}

static struct device device_of(const struct event *event)
{
    return event_device(event, event->bound->fields[DEVICE]);
}

/* A request without data, such as a flush, has no true sector; it is known by its kind instead. */
static struct map_key request_key(const struct event *event)
{
    const bool has_data = event_number(event, SECTORS) != 0;
    const struct device device = device_of(event);

    return MAP_KEY(((uint64_t)device.major << 32 | device.minor) << 1 | has_data,
                   has_data ? event_number(event, SECTOR) : event_string(event, RWBS));
}

static void issue_request(const struct event *event)
{
    struct storage *storage = event->bound->state;
    struct block_request_table *table = &event->import->trace->block_request;
    const uint32_t row = row_add(&table->rows);
    const struct device device = device_of(event);
    const int64_t sectors = (uint32_t)event_number(event, SECTORS);

    column_set(&table->ts, row, event->ts);
    column_set(&table->dur, row, DURATION_UNKNOWN);
    column_set(&table->utid, row, event->utid);
    column_set(&table->major, row, device.major);
    column_set(&table->minor, row, device.minor);
    column_set(&table->sector, row, sectors ? event_number(event, SECTOR) : CELL_NULL);
    column_set(&table->bytes, row,
               event_has(event, BYTES) ? event_number(event, BYTES) : sectors * SECTOR_SIZE);
    column_set_string(&table->rwbs, row, event_string(event, RWBS));
    *map_slot(&storage->in_flight, request_key(event)) = row;
}

static void complete_request(const struct event *event)
{
    struct storage *storage = event->bound->state;
    struct block_request_table *table = &event->import->trace->block_request;
    const uint64_t *row = map_find(&storage->in_flight, request_key(event));

    if (!row)
        return;
    column_set(&table->dur, (uint32_t)*row, event->ts - column_get(&table->ts, (uint32_t)*row));
    map_remove(&storage->in_flight, request_key(event));
}

static void begin_block_io(const struct event *event)
{
    begin_in_lane(event, event_number(event, SECTOR));
}

static void end_block_io(const struct event *event)
{
    end_in_lane(event, event_number(event, SECTOR));
}

static int64_t file_place(const struct event *event)
{
    return (int64_t)((uint64_t)event_number(event, 0) << 40 ^ (uint64_t)event_number(event, 2));
}

static void begin_file_read(const struct event *event)
{
    begin_in_lane(event, file_place(event));
}

static void end_file_read(const struct event *event)
{
    end_in_lane(event, file_place(event));
}

#define REQUEST_FIELDS .fields = {"sector", "dev", "nr_sector", "bytes", "rwbs"}
#define ON_BLOCK_TRACK .track = &block_track, .track_name = "Block device {dev:d}", .name = "block_io"
#define ON_FILE_READ_TRACK \
    {"ino", NULL, "offset"}, &file_read_track, "android_fs", .name = "android_fs_data_read"

static const struct event_rule rules[] = {
    {"block_rq_issue", issue_request, REQUEST_FIELDS},
    {"block_rq_complete block_rq_requeue", complete_request, REQUEST_FIELDS},
    {"block_io_start", begin_block_io, {"sector"}, ON_BLOCK_TRACK},
    {"block_io_done", end_block_io, {"sector"}, ON_BLOCK_TRACK},
    {"android_fs_dataread_start", begin_file_read, ON_FILE_READ_TRACK},
    {"android_fs_dataread_end", end_file_read, ON_FILE_READ_TRACK},
};

const struct event_family storage_events = {.rules = rules,
                                            .rule_count = COUNT_OF(rules),
                                            .state_size = sizeof(struct storage),
                                            .close = close_storage};
