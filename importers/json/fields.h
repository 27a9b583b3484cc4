/* The members of one event that we read, found but not yet decoded. */
#pragma once

#include "importers/json/scan.h"

enum json_field {
    FIELD_OTHER,
    FIELD_ARGS,
    FIELD_BIND_ID,
    FIELD_BP,
    FIELD_CAT,
    FIELD_DUR,
    FIELD_FLOW_IN,
    FIELD_FLOW_OUT,
    FIELD_ID,
    FIELD_ID2,
    FIELD_NAME,
    FIELD_PH,
    FIELD_PID,
    FIELD_S,
    FIELD_SCOPE,
    FIELD_TDUR,
    FIELD_TID,
    FIELD_TS,
    FIELD_TTS,
    FIELD_COUNT,
};

enum {
    KEY_SLOTS = 256
};

struct json_fields {
    uint32_t present; /* a bit for each field; one that is null is absent */
    struct json_value values[FIELD_COUNT];
    /* A perfect hash of the keys, so that telling them apart takes no branch. */
    uint64_t multiplier;
    uint64_t keys[FIELD_COUNT];
    uint8_t slots[KEY_SLOTS];
};

void json_fields_init(struct json_fields *fields);
/* Passes the object that starts at the cursor. The cursor stops where any trouble was found. */
enum json_status json_fields_scan(struct json_fields *fields, struct json_cursor *cursor);

static inline bool json_has(const struct json_fields *fields, enum json_field field)
{
    return fields->present >> field & 1;
}

/* An absent field reads as an empty string. */
static inline struct json_value json_get(const struct json_fields *fields, enum json_field field)
{
    return json_has(fields, field) ? fields->values[field]
                                   : (struct json_value){BYTES_LITERAL(""), JSON_STRING};
}
