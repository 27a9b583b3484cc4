#include "importers/json/decode.h"

#include <inttypes.h>
#include <math.h>

#include "importers/json/args.h"
#include "importers/json/number.h"
#include "model/hash.h"

static const struct stat_info incomplete_event = {
    "json_parser_failure", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "JSON events that lack a usable phase, time, id or value were skipped"};
static const struct stat_info unknown_phase = {"json_unknown_phase", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
                                               "JSON events of an unknown phase were skipped"};
static const struct stat_info unshown_phase = {
    "json_unshown_phase", STAT_INFO, STAT_FOUND_ON_LOADING,
    "JSON samples, objects, memory dumps, contexts and clock markers are not shown"};
static const struct stat_info unshown_metadata = {
    "json_unshown_metadata", STAT_INFO, STAT_FOUND_ON_LOADING,
    "JSON metadata events other than names, labels and sort indexes are not shown"};
static const struct stat_info no_duration = {"json_complete_without_duration", STAT_INFO,
                                             STAT_FOUND_ON_LOADING,
                                             "Complete events without a duration are shown as unfinished"};

enum {
    NS_DIGITS_IN_US = 3,
    /* Each series repeats the name, so a huge one with many series would take memory without bound. */
    LONGEST_COUNTER_NAME = 1024,
};

static void note_lack(struct json_decoder *decoder, const char *what)
{
    if (!decoder->first_lack)
        decoder->first_lack = what;
    stats_note(decoder->trace, &incomplete_event, STAT_NO_INDEX, "first at byte %" PRIu64 ", which has no %s",
               decoder->offset, what);
}

static void note_phase(const struct json_decoder *decoder, const struct stat_info *stat, uint8_t phase)
{
    stats_note(decoder->trace, stat, phase, "phase %c, first at byte %" PRIu64,
               phase > ' ' && phase <= '~' ? phase : '?', decoder->offset);
}

static uint8_t first_letter(const struct json_decoder *decoder, enum json_field field)
{
    const struct bytes text = json_get(&decoder->fields, field).text;

    return text.size ? text.data[0] : 0;
}

static bool read_time(const struct json_decoder *decoder, enum json_field field, int64_t *ns)
{
    return json_has(&decoder->fields, field) &&
           json_parse_scaled(decoder->fields.values[field].text, NS_DIGITS_IN_US, ns);
}

static int64_t read_thread_time(const struct json_decoder *decoder, enum json_field field)
{
    int64_t ns;

    return read_time(decoder, field, &ns) && time_is_valid(ns) ? ns : CELL_NULL;
}

static string_id intern_value(struct json_decoder *decoder, struct json_value value)
{
    return value.text.size ? string_intern(&decoder->trace->strings, json_text(value, &decoder->text))
                           : STRING_NONE;
}

static bool read_flag(const struct json_decoder *decoder, enum json_field field)
{
    return first_letter(decoder, field) == 't' || first_letter(decoder, field) == '1';
}

/* Any other text is as good an id as a number, and is known by its hash. */
static uint64_t read_id(struct json_value value)
{
    int64_t number;
    uint64_t bits;

    if (json_parse_integer(value.text, &number))
        return (uint64_t)number;
    return json_parse_hex(value.text, &bits) || json_parse_unsigned(value.text, &bits)
               ? bits
               : hash_bytes(value.text);
}

/* From "id", or else from "id2", which also says whether the id is the process's own. */
static bool read_event_id(struct json_decoder *decoder, struct json_record *record)
{
    const struct json_value id2 = json_get(&decoder->fields, FIELD_ID2);
    struct json_value id = json_get(&decoder->fields, FIELD_ID);

    if (!json_has(&decoder->fields, FIELD_ID) && !json_find_member(id2, "global", &id)) {
        record->is_local = json_find_member(id2, "local", &id);
        if (!record->is_local) {
            note_lack(decoder, "id");
            return false;
        }
    }
    record->id = read_id(id);
    if (record->is_local || json_has(&decoder->fields, FIELD_SCOPE)) {
        const uint64_t parts[] = {record->id, hash_bytes(json_get(&decoder->fields, FIELD_SCOPE).text),
                                  record->is_local ? (uint64_t)decoder->writers->all.items[record->writer].pid
                                                   : 0};
        record->id = hash_bytes(bytes_of(parts, sizeof parts));
    }
    return true;
}

void json_decoder_flush(struct json_decoder *decoder)
{
    if (decoder->holds_begin)
        stream_push(decoder->stream, decoder->begin_ts, &decoder->begin, json_record_size(&decoder->begin));
    decoder->holds_begin = false;
}

/* Some programs write a slice's begin and end together when it ends, so a child before its parent. The length
 * is then all that tells which is which, if they start at one time. */
static void push(struct json_decoder *decoder, int64_t ts, const struct json_record *record)
{
    struct json_record *begin = &decoder->begin;

    if (decoder->holds_begin && record->kind == RECORD_END && record->writer == begin->writer &&
        (!record->name || record->name == begin->name))
        begin->dur = time_subtract(ts, decoder->begin_ts);
    json_decoder_flush(decoder);
    if (record->kind == RECORD_BEGIN) {
        decoder->holds_begin = true;
        decoder->begin_ts = ts;
        *begin = *record;
    } else {
        stream_push(decoder->stream, ts, record, json_record_size(record));
    }
}

static void read_names(struct json_decoder *decoder, struct json_record *record)
{
    record->name = intern_value(decoder, json_get(&decoder->fields, FIELD_NAME));
    record->category = intern_value(decoder, json_get(&decoder->fields, FIELD_CAT));
}

/* Args stay as text until a query asks for them. */
static arg_set_id store_args(struct json_decoder *decoder)
{
    struct json_value args = json_get(&decoder->fields, FIELD_ARGS);

    if (args.kind != JSON_OBJECT || args.text.size == strlen("{}"))
        return ARG_SET_NONE;
    args_add_deferred(decoder->trace, &decoder->args, json_decode_event_args, args.text);
    return args_store(decoder->trace, &decoder->args);
}

static void read_slice(struct json_decoder *decoder, struct json_record *record, enum record_kind kind)
{
    record->kind = (uint8_t)kind;
    read_names(decoder, record);
    record->args = store_args(decoder);
    if (json_has(&decoder->fields, FIELD_BIND_ID)) {
        record->bind_id = read_id(decoder->fields.values[FIELD_BIND_ID]);
        record->flow_in = read_flag(decoder, FIELD_FLOW_IN);
        record->flow_out = read_flag(decoder, FIELD_FLOW_OUT);
    }
}

static void decode_slice(struct json_decoder *decoder, int64_t ts, struct json_record *record,
                         enum record_kind kind)
{
    read_slice(decoder, record, kind);
    if (kind <= RECORD_INSTANT)
        record->thread_ts = read_thread_time(decoder, FIELD_TTS);
    push(decoder, ts, record);
}

static void decode_complete(struct json_decoder *decoder, int64_t ts, struct json_record *record)
{
    if (!json_has(&decoder->fields, FIELD_DUR)) {
        note_phase(decoder, &no_duration, 'X');
        decode_slice(decoder, ts, record, RECORD_BEGIN);
    } else if (read_time(decoder, FIELD_DUR, &record->dur)) {
        record->thread_dur = read_thread_time(decoder, FIELD_TDUR);
        /* Chrome writes -1 for a slice that had not ended. */
        decode_slice(decoder, ts, record, record->dur == -NS_PER_US ? RECORD_BEGIN : RECORD_COMPLETE);
    } else {
        note_lack(decoder, "number in \"dur\"");
    }
}

static enum record_kind kind_of_instant(const struct json_decoder *decoder)
{
    const uint8_t scope = first_letter(decoder, FIELD_S);

    if (scope == 'g')
        return RECORD_GLOBAL_INSTANT;
    return scope == 'p' ? RECORD_PROCESS_INSTANT : RECORD_INSTANT;
}

static void decode_async(struct json_decoder *decoder, int64_t ts, struct json_record *record,
                         enum record_kind kind)
{
    if (read_event_id(decoder, record))
        decode_slice(decoder, ts, record, kind);
}

/* These do not nest, so the name is part of what identifies one. A step becomes an instant inside it. */
static void decode_legacy_async(struct json_decoder *decoder, int64_t ts, struct json_record *record,
                                enum record_kind kind)
{
    struct json_value step;

    if (!read_event_id(decoder, record))
        return;
    read_slice(decoder, record, kind);
    record->id ^= hash_bytes(string_get(&decoder->trace->strings, record->name));
    if (kind == RECORD_ASYNC_INSTANT &&
        json_find_member(json_get(&decoder->fields, FIELD_ARGS), "step", &step)) {
        decoder->label.size = 0;
        buffer_add(&decoder->label, string_get(&decoder->trace->strings, record->name));
        buffer_add_byte(&decoder->label, ':');
        buffer_add(&decoder->label, json_text(step, &decoder->text));
        record->name = string_intern(&decoder->trace->strings, buffer_bytes(&decoder->label));
    }
    push(decoder, ts, record);
}

static void decode_flow(struct json_decoder *decoder, int64_t ts, struct json_record *record,
                        enum record_kind kind)
{
    if (!read_event_id(decoder, record))
        return;
    record->kind = (uint8_t)kind;
    read_names(decoder, record);
    push(decoder, ts, record);
}

static bool read_real(struct json_value value, double *real)
{
    int64_t integer;

    if (!json_parse_integer(value.text, &integer))
        return json_parse_real(value.text, real) && isfinite(*real);
    *real = (double)integer;
    return true;
}

/* Each member of the args is a series of its own. */
static void decode_counter(struct json_decoder *decoder, int64_t ts, struct json_record *record)
{
    const struct json_value args = json_get(&decoder->fields, FIELD_ARGS);
    struct buffer *label = &decoder->label;

    if (args.kind != JSON_OBJECT) {
        note_lack(decoder, "counter values");
        return;
    }
    label->size = 0;
    buffer_add(label, json_text(json_get(&decoder->fields, FIELD_NAME), &decoder->text));
    if (json_get(&decoder->fields, FIELD_ID).text.size) {
        buffer_add_text(label, " id: ");
        buffer_add(label, json_text(decoder->fields.values[FIELD_ID], &decoder->text));
    }
    label->size = MIN_OF(label->size, (size_t)LONGEST_COUNTER_NAME);
    buffer_add_byte(label, ' ');

    const size_t name_size = label->size;
    struct json_cursor cursor = json_cursor_inside(args);

    record->kind = RECORD_COUNTER;
    for (struct json_value key, value; json_scan_member(&cursor, &key, &value) == JSON_OK;) {
        if (!read_real(value, &record->value)) {
            note_lack(decoder, "number as a counter's value");
            continue;
        }
        label->size = name_size;
        buffer_add(label, json_text(key, &decoder->text));
        record->name = string_intern(&decoder->trace->strings, buffer_bytes(label));
        push(decoder, ts, record);
    }
}

/* Phase T has two meanings: with an id it is a step of a legacy async event, and otherwise a thread state. */
static void decode_step_or_state(struct json_decoder *decoder, int64_t ts, struct json_record *record)
{
    if (json_has(&decoder->fields, FIELD_ID) || json_has(&decoder->fields, FIELD_ID2))
        decode_legacy_async(decoder, ts, record, RECORD_ASYNC_INSTANT);
    else if (read_time(decoder, FIELD_DUR, &record->dur) && record->dur >= 0 && time_is_valid(record->dur) &&
             time_is_valid(time_add(ts, record->dur)))
        decode_slice(decoder, ts, record, RECORD_THREAD_STATE);
    else
        note_lack(decoder, "id or duration");
}

static const struct metadata_event {
    const char *name;
    const char *arg;
    enum record_kind kind;
} metadata_events[] = {
    {"thread_name", "name", RECORD_THREAD_NAME},
    {"thread_sort_index", "sort_index", RECORD_THREAD_ORDER},
    {"process_name", "name", RECORD_PROCESS_NAME},
    {"process_labels", "labels", RECORD_PROCESS_LABELS},
    {"process_sort_index", "sort_index", RECORD_PROCESS_ORDER},
};

static bool read_metadata(struct json_decoder *decoder, const struct metadata_event *event,
                          struct json_record *record)
{
    struct json_value value;

    record->kind = (uint8_t)event->kind;
    if (!json_find_member(json_get(&decoder->fields, FIELD_ARGS), event->arg, &value))
        return false;
    if (event->kind == RECORD_THREAD_ORDER || event->kind == RECORD_PROCESS_ORDER)
        return json_parse_scaled(value.text, 0, &record->sort_index);
    record->name = json_is_word(value, "null") ? STRING_NONE : intern_value(decoder, value);
    return true;
}

static void decode_metadata(struct json_decoder *decoder, int64_t ts, struct json_record *record)
{
    const struct bytes name = json_get(&decoder->fields, FIELD_NAME).text;

    for (size_t i = 0; i < COUNT_OF(metadata_events); i++) {
        if (!bytes_equal(name, bytes_of_text(metadata_events[i].name)))
            continue;
        if (read_metadata(decoder, &metadata_events[i], record))
            push(decoder, ts, record);
        else
            note_lack(decoder, "value for its metadata");
        return;
    }
    stats_note(decoder->trace, &unshown_metadata, STAT_NO_INDEX, "the first is %.*s", BYTES_PRINTF(name));
}

static void decode_timed(struct json_decoder *decoder, uint8_t phase, int64_t ts, struct json_record *record)
{
    switch (phase) {
    case 'X':
        decode_complete(decoder, ts, record);
        break;
    case 'B':
    case 'E':
        decode_slice(decoder, ts, record, phase == 'B' ? RECORD_BEGIN : RECORD_END);
        break;
    case 'i':
    case 'I':
    case 'R':
        decode_slice(decoder, ts, record, kind_of_instant(decoder));
        break;
    case 'b':
    case 'e':
        decode_async(decoder, ts, record, phase == 'b' ? RECORD_ASYNC_BEGIN : RECORD_ASYNC_END);
        break;
    case 'n':
        decode_async(decoder, ts, record, RECORD_ASYNC_INSTANT);
        break;
    case 'S':
    case 'F':
        decode_legacy_async(decoder, ts, record, phase == 'S' ? RECORD_ASYNC_BEGIN : RECORD_ASYNC_END);
        break;
    case 'p':
        decode_legacy_async(decoder, ts, record, RECORD_ASYNC_INSTANT);
        break;
    case 'T':
        decode_step_or_state(decoder, ts, record);
        break;
    case 's':
    case 't':
        decode_flow(decoder, ts, record, phase == 's' ? RECORD_FLOW_BEGIN : RECORD_FLOW_STEP);
        break;
    case 'f':
        decode_flow(decoder, ts, record,
                    first_letter(decoder, FIELD_BP) == 'e' ? RECORD_FLOW_END : RECORD_FLOW_END_AT_NEXT_SLICE);
        break;
    case 'C':
        decode_counter(decoder, ts, record);
        break;
    default:
        note_phase(decoder, strchr("PNODvV()c=", phase) ? &unshown_phase : &unknown_phase, phase);
    }
}

void json_decode_event(struct json_decoder *decoder)
{
    const uint8_t phase = first_letter(decoder, FIELD_PH);
    struct json_record record = JSON_RECORD_EMPTY;
    int64_t ts;

    if (!phase) {
        /* Writers end the list with {} to avoid a trailing comma. */
        if (decoder->fields.present)
            note_lack(decoder, "phase");
        return;
    }
    const bool has_time = read_time(decoder, FIELD_TS, &ts);

    record.writer = writers_intern(decoder->writers, &decoder->fields);
    if (phase == 'M')
        decode_metadata(decoder, has_time && time_is_valid(ts) ? ts : 0, &record);
    else if (has_time)
        decode_timed(decoder, phase, ts, &record);
    else
        note_lack(decoder, "number in \"ts\"");
}

void json_decoder_free(struct json_decoder *decoder)
{
    buffer_free(&decoder->text);
    buffer_free(&decoder->label);
    buffer_free(&decoder->args);
}
