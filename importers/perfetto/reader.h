/* Inside the Perfetto reader: what its files share. Modules see only module.h. */
#pragma once

#include "importers/perfetto/module.h"
#include "importers/perfetto/packet_stream.h"

enum packet_field {
    PACKET_TRUSTED_UID = 3,
    PACKET_CHROME_EVENTS = 5,
    PACKET_CLOCK_SNAPSHOT = 6,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE_ID = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED_DATA = 12,
    PACKET_SEQUENCE_FLAGS = 13,
    PACKET_SYNC_MARKER = 36,
    PACKET_STATE_CLEARED = 41,
    PACKET_PREVIOUS_DROPPED = 42,
    PACKET_CHROME_METADATA = 51,
    PACKET_CLOCK_ID = 58,
    PACKET_DEFAULTS = 59,
    PACKET_SERVICE_EVENT = 69,
    PACKET_EXTENSION_DESCRIPTOR = 72,
    PACKET_TRUSTED_PID = 79,
    PACKET_FIRST_ON_SEQUENCE = 87,
    PACKET_MACHINE_ID = 98,
    PACKET_PROVENANCE = 124,
};

struct open_module {
    const struct packet_module *type;
    void *state;
};

struct route {
    uint32_t field;
    struct open_module module;
    struct route *next; /* in its bucket */
};

/* A packet that came before any snapshot of its clock. */
struct held_packet {
    struct bytes bytes;
    uint64_t offset;
    struct sequence sequence;
};

enum {
    ROUTE_BUCKETS = 256
};

struct perfetto_reader {
    struct import *import;
    struct packet_stream stream;
    struct sequences sequences;
    struct arena scratch; /* for one unpacked message */
    uint64_t packet_count;
    bool knows_machine;
    uint32_t machine_id;

    struct clocks *clocks;
    struct clock *default_clock; /* NULL while times are taken as they are */
    bool clock_was_stated;
    bool has_times; /* some event has been given its place in time */
    int64_t latest_ts;
    int64_t related_boot_reading;
    VECTOR(struct held_packet) held;
    struct arena held_bytes;

    VECTOR(struct open_module) modules;
    struct route *routes[ROUTE_BUCKETS];
};

/* Reads the input to its end, giving each packet to the modules. */
void reader_read_packets(struct perfetto_reader *reader);

/* The clock that a packet of this sequence means by `id`. */
struct clock *reader_clock(struct perfetto_reader *reader, const struct sequence *sequence, uint32_t id);
void reader_add_snapshot(struct perfetto_reader *reader, const struct packet *packet, struct bytes encoded);
void reader_count_unknown_clock(struct perfetto_reader *reader, uint32_t clock_id);
