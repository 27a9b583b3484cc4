/* What the tests of redaction share. */
#pragma once

#include "importers/redact/redact.h"
#include "tests/system/packets.h"

#define BY_PID(pid) (&(struct redact_target){REDACT_BY_PID, pid, NULL})
#define BY_UID(uid) (&(struct redact_target){REDACT_BY_UID, uid, NULL})
#define BY_PACKAGE(name) (&(struct redact_target){REDACT_BY_PACKAGE, 0, name})

static inline bool spells(const struct buffer *trace, const char *text)
{
    return trace->size && memmem(trace->data, trace->size, text, strlen(text));
}

/* Frees `original`. Redaction must succeed. */
static inline struct buffer redact_and_free(struct buffer original, const struct redact_target *target)
{
    struct buffer redacted = {0};
    struct redact_report report = {0};
    struct error err = {0};

    if (!redact_bytes(buffer_bytes(&original), target, &redacted, &report, &err))
        fail_msg("%s", err.message);
    redact_report_free(&report);
    buffer_free(&original);
    return redacted;
}
