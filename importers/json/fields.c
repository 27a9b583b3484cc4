#include "importers/json/fields.h"

#include <endian.h>

static const char field_keys[FIELD_COUNT][sizeof(uint64_t) + 1] = {
    [FIELD_ARGS] = "args",
    [FIELD_BIND_ID] = "bind_id",
    [FIELD_BP] = "bp",
    [FIELD_CAT] = "cat",
    [FIELD_DUR] = "dur",
    [FIELD_FLOW_IN] = "flow_in",
    [FIELD_FLOW_OUT] = "flow_out",
    [FIELD_ID] = "id",
    [FIELD_ID2] = "id2",
    [FIELD_NAME] = "name",
    [FIELD_PH] = "ph",
    [FIELD_PID] = "pid",
    [FIELD_S] = "s",
    [FIELD_SCOPE] = "scope",
    [FIELD_TDUR] = "tdur",
    [FIELD_TID] = "tid",
    [FIELD_TS] = "ts",
    [FIELD_TTS] = "tts",
};

/* The key's bytes as a number; 0 if they do not fit. Bytes up to `end` may be read. */
static inline uint64_t pack_key(struct bytes key, const uint8_t *end)
{
    uint64_t word = 0;

    if (key.size - 1 >= sizeof word)
        return 0;
    if ((size_t)(end - key.data) >= sizeof word)
        memcpy(&word, key.data, sizeof word);
    else
        memcpy(&word, key.data, key.size);
    return le64toh(word) & (UINT64_MAX >> 8 * (sizeof word - key.size));
}

static inline size_t slot_of(const struct json_fields *fields, uint64_t key)
{
    return key * fields->multiplier / (UINT64_MAX / KEY_SLOTS + 1);
}

static bool place_keys(struct json_fields *fields)
{
    memset(fields->slots, FIELD_OTHER, sizeof fields->slots);
    for (size_t field = FIELD_OTHER + 1; field < FIELD_COUNT; field++) {
        const struct bytes key = bytes_of_text(field_keys[field]);

        fields->keys[field] = pack_key(key, key.data + key.size);
        uint8_t *slot = &fields->slots[slot_of(fields, fields->keys[field])];

        if (*slot != FIELD_OTHER)
            return false;
        *slot = (uint8_t)field;
    }
    return true;
}

void json_fields_init(struct json_fields *fields)
{
    *fields = (struct json_fields){0};
    do
        fields->multiplier += UINT64_C(0x9e3779b97f4a7c15);
    while (!place_keys(fields));
}

enum json_status json_fields_scan(struct json_fields *fields, struct json_cursor *cursor)
{
    struct json_cursor inside = {cursor->at + 1, cursor->end};
    uint32_t present = 0;
    struct json_value key;
    struct json_value value;
    enum json_status status;

    while ((status = json_scan_member(&inside, &key, &value)) == JSON_OK) {
        const uint64_t packed = pack_key(key.text, inside.end);
        const unsigned likely = fields->slots[slot_of(fields, packed)];
        const unsigned field = fields->keys[likely] == packed ? likely : FIELD_OTHER;

        fields->values[field] = value;
        present |= (uint32_t)(value.kind != JSON_WORD || value.text.data[0] != 'n') << field;
    }
    fields->present = present;
    cursor->at = inside.at;
    return status == JSON_CLOSED ? JSON_OK : status;
}
