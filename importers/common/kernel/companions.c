#include "importers/common/kernel/companions.h"

#include "importers/common/tracefs/scan.h"

/* To the kernel a "pid" is a thread's id, except in these. */
static bool calls_processes_pids(struct bytes event)
{
    return text_is(event, "gpu_mem_total") || text_ends(event, "tracing_mark_write") ||
           text_is(event, "zero") || text_is(event, "0") || text_is(event, "panel_write_generic");
}

static bool ends_in_word(struct bytes name, const char *word)
{
    const size_t size = strlen(word);

    return bytes_end_with(name, bytes_of(word, size)) &&
           (name.size == size || name.data[name.size - size - 1] == '_');
}

/* `*stem` is what comes before "utid" or "upid" in the companion's name. */
static enum id_kind id_kind_of(struct bytes event, struct bytes field, struct bytes *stem)
{
    static const struct {
        const char *word;
        enum id_kind kind;
        bool only_in_binder;
    } endings[] = {
        {"pid", ID_OF_THREAD, false},   {"tid", ID_OF_THREAD, false},  {"tgid", ID_OF_PROCESS, false},
        {"thread", ID_OF_THREAD, true}, {"proc", ID_OF_PROCESS, true},
    };

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (!ends_in_word(field, endings[i].word) ||
            (endings[i].only_in_binder && !text_starts(event, "binder_")))
            continue;
        *stem = bytes_take(field, field.size - strlen(endings[i].word));
        return text_is(field, "pid") && calls_processes_pids(event) ? ID_OF_PROCESS : endings[i].kind;
    }
    return ID_NONE;
}

bool companions_declare(struct trace *trace, const struct event_type *type, struct event_field *field)
{
    const struct bytes event = string_get(&trace->strings, type->name);
    struct buffer key = {0};
    struct bytes stem;

    /* In these, "tid" is the number of a journal transaction. */
    if (text_starts(event, "jbd2_") || text_starts(event, "ext4_") || field->kind == ARG_REAL)
        return false;
    field->id_kind = id_kind_of(event, string_get(&trace->strings, field->name), &stem);
    if (field->id_kind == ID_NONE)
        return false;
    const bool of_thread = field->id_kind == ID_OF_THREAD;

    buffer_add(&key, stem);
    buffer_add_text(&key, of_thread ? "utid" : "upid");
    field->companion = string_intern(&trace->strings, buffer_bytes(&key));
    field->zero_is_idle = text_starts(event, "sched_");
    args_annotate(trace, buffer_bytes(&key), of_thread ? ANNOTATION_UTID : ANNOTATION_UPID);
    buffer_free(&key);
    return true;
}

void companions_record(struct companions *companions, struct trace *trace, struct id_tenure tenure)
{
    const struct map_key key = MAP_KEY(tenure.id, tenure.kind);
    const uint64_t *recorded = map_find(&companions->holders, key);
    const uint32_t previous = recorded ? (uint32_t)*recorded : ROW_NONE;

    if (previous == tenure.holder)
        return;
    *map_slot(&companions->holders, key) = tenure.holder;
    vector_push(&trace->event_fields.tenures, tenure);
    if (tenure.kind == ID_OF_THREAD && previous != ROW_NONE)
        companions->is_last_holder.items[previous] = false;
    if (tenure.kind == ID_OF_THREAD && tenure.holder != ROW_NONE)
        *vector_slot(&companions->is_last_holder, tenure.holder) = true;
}

void companions_free(struct companions *companions)
{
    map_free(&companions->holders);
    vector_free(&companions->is_last_holder);
}
