/* Rewrites a Perfetto trace so that it says what one program did, and of all others only when they ran.
 * docs/redaction.md says exactly what remains.
 *
 * The input is read twice: first to learn who held each pid when, and then to copy what is allowed. */
#pragma once

#include "importers/common/input/input.h"
#include "importers/redact/report.h"

enum redact_by {
    REDACT_BY_PID, /* the first process to hold it, and its descendants */
    REDACT_BY_UID,
    REDACT_BY_PACKAGE,
};

struct redact_target {
    enum redact_by by;
    int64_t id;          /* the pid or uid */
    const char *package; /* for REDACT_BY_PACKAGE */
};

struct redact_io {
    /* Called twice; each call gives the trace from its start. NULL on failure. */
    struct input *(*open)(void *context, struct error *err);
    bool (*write)(void *context, struct bytes part, struct error *err);
    void *context;
};

/* After a failure, what was written must be thrown away. `report` starts as zeros; free it either way. A
 * target that is not in the trace gives ERROR_NOT_FOUND, and candidates in the report. */
bool redact(const struct redact_io *io, const struct redact_target *chosen, struct redact_report *report,
            struct error *err);
/* From memory to memory. After a failure `redacted` is empty. */
bool redact_bytes(struct bytes stored, const struct redact_target *target, struct buffer *redacted,
                  struct redact_report *report, struct error *err);
