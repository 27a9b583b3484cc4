#include "sql/functions/arg_names.h"

enum {
    ID_WORD_SIZE = sizeof "upid" - 1
};

static const struct {
    const char *id_word, *name_word;
} words[] = {
    [ANNOTATION_UPID] = {"upid", "process_name"},
    [ANNOTATION_UTID] = {"utid", "thread_name"},
};

bool arg_is_annotated(const struct trace *trace, struct bytes flat_key, enum arg_annotation annotation)
{
    const string_id key = string_find(&trace->strings, flat_key);

    return key != STRING_NONE && map_find(&trace->args.annotated, MAP_KEY(key, annotation));
}

static string_id name_of(const struct trace *trace, enum arg_annotation annotation, int64_t id)
{
    const bool is_process = annotation == ANNOTATION_UPID;

    if (id < 0 || id >= (is_process ? trace->process.rows : trace->thread.rows))
        return STRING_NONE;
    return column_get_string(is_process ? &trace->process.name : &trace->thread.name, (uint32_t)id);
}

/* The key without the array indexes at its end. */
static struct bytes stem_of(struct bytes key)
{
    const uint8_t *bracket;

    while (bytes_end_with(key, BYTES_LITERAL("]")) && (bracket = memrchr(key.data, '[', key.size)))
        key.size = (size_t)(bracket - key.data);
    return key;
}

static struct bytes name_key(struct arena *arena, struct bytes key, enum arg_annotation annotation)
{
    const struct bytes stem = stem_of(key);
    const bool ends_with_id = bytes_end_with(stem, bytes_of_text(words[annotation].id_word));
    const struct bytes parts[] = {
        bytes_take(stem, stem.size - (ends_with_id ? ID_WORD_SIZE : 0)),
        bytes_of_text(ends_with_id ? "" : "_"),
        bytes_of_text(words[annotation].name_word),
        bytes_drop(key, stem.size),
    };
    uint8_t *joined = arena_allocate(arena, key.size + parts[1].size + parts[2].size);
    size_t size = 0;

    for (size_t i = 0; i < COUNT_OF(parts); size += parts[i++].size)
        memcpy(joined + size, parts[i].data, parts[i].size);
    return bytes_of(joined, size);
}

static void add_names_of(const struct trace *trace, struct arg_list *list, struct arg arg)
{
    for (enum arg_annotation annotation = ANNOTATION_UPID; annotation <= ANNOTATION_UTID; annotation++) {
        const string_id name = name_of(trace, annotation, arg.integer);

        if (name != STRING_NONE && arg_is_annotated(trace, arg.flat_key, annotation))
            arg_list_add(list, (struct arg){.key = name_key(&list->arena, arg.key, annotation),
                                            .kind = ARG_STRING,
                                            .text = string_get(&trace->strings, name)});
    }
}

void arg_list_add_names(const struct trace *trace, struct arg_list *list)
{
    const size_t count = list->args.count;
    struct arg *own = list->args.items;
    bool may_clash = false;

    list->args.items = NULL;
    list->args.count = list->args.capacity = 0;
    for (size_t i = 0; i < count; i++) {
        vector_push(&list->args, own[i]);
        if (own[i].kind == ARG_INT || own[i].kind == ARG_UINT)
            add_names_of(trace, list, own[i]);
    }
    /* Of two args with one key, the later gives the value. */
    for (size_t i = 0; i < count; i++) {
        if (arg_key_may_be_name(own[i].key)) {
            vector_push(&list->args, own[i]);
            may_clash = true;
        }
    }
    if (may_clash)
        arg_list_merge_repeats(list);
    free(own);
}

bool arg_key_may_be_name(struct bytes key)
{
    const struct bytes stem = stem_of(key);

    return bytes_end_with(stem, bytes_of_text(words[ANNOTATION_UPID].name_word)) ||
           bytes_end_with(stem, bytes_of_text(words[ANNOTATION_UTID].name_word));
}
