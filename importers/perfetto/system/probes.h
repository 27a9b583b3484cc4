/* What the modules for polled packets share: each kind of packet is unpacked with protobuf-c and given to a
 * handler, either as the file is read or when its time comes. */
#pragma once

#include "importers/common/process/shared_tracks.h"
#include "importers/common/unpack.h"
#include "importers/perfetto/module.h"

struct probes;

/* `message` is of the kind's type, and lives until the handler returns. */
typedef void probe_handler(struct probes *probes, const void *message);

enum probe_timing {
    PROBE_AS_READ,
    PROBE_IN_TIME,
};

struct probe_kind {
    uint32_t field; /* in TracePacket */
    const ProtobufCMessageDescriptor *type;
    enum probe_timing timing;
    probe_handler *handle;
};

/* For a module's list of KIND(field, type, timing, handler), which gives both its kinds and its fields. */
#define AS_PROBE_KIND(field, type, timing, handler) {field, &type##__descriptor, timing, handler},
#define AS_PROBE_FIELD(field, type, timing, handler) field,

struct probes {
    struct import *import;
    struct trace *trace;
    struct perfetto_reader *reader;
    const struct probe_kind *kinds;
    struct stream *stream;
    struct arena arena;
    struct buffer text, args;    /* scratch space for handlers */
    const struct packet *packet; /* being handled; NULL in the second phase */
    int64_t ts;                  /* of the message being handled */
    struct bytes encoded;        /* the same message */
    void *state;                 /* the module's own, zeroed at first */
};

struct probes *probes_new(struct import *import, struct perfetto_reader *reader,
                          const struct probe_kind *kinds, size_t state_size);
void probes_free(struct probes *probes);
/* A packet_module's read(). */
void probes_read(void *module, const struct packet *packet, const struct wire_field *field);
/* For a part of a packet that has a time of its own. `kind` must outlive the import. */
void probes_push(struct probes *probes, const struct probe_kind *kind, int64_t ts, struct bytes encoded);

/* NULL gives STRING_NONE. */
string_id probes_intern(struct probes *probes, const char *text);
__attribute__((format(printf, 2, 3))) string_id probes_format(struct probes *probes, const char *format, ...);
/* Adds a sample, now, to the track of this kind, owner and name. */
void probes_count(struct probes *probes, const struct track_kind *kind, uint32_t owner, string_id name,
                  double value);

/* These add to `args`. */
void probes_add_integer(struct probes *probes, const char *key, int64_t value);
void probes_add_real(struct probes *probes, const char *key, double value);
void probes_add_text(struct probes *probes, const char *key, const char *value);
