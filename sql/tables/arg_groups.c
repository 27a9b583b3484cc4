#include "sql/tables/arg_groups.h"

enum {
    MOST_GROUPS = 1 << 16
};

static bool has_text(const struct arg *arg)
{
    return arg->kind == ARG_STRING || arg->kind == ARG_JSON;
}

static struct bytes spell(struct arg_groups *groups, const struct arg *arg)
{
    const struct bytes key = groups->by_key ? arg->key : BYTES_LITERAL("");
    const struct bytes flat_key =
        groups->by_key && arg->flat_key.size != key.size ? arg->flat_key : BYTES_LITERAL("");
    const uint32_t head[] = {arg->kind, (uint32_t)key.size, (uint32_t)flat_key.size};
    struct buffer *spelling = &groups->spelling;

    spelling->size = 0;
    buffer_add(spelling, bytes_of(head, sizeof head));
    buffer_add(spelling, key);
    buffer_add(spelling, flat_key);
    if (groups->by_value && arg->kind != ARG_NULL)
        buffer_add(spelling, has_text(arg) ? arg->text : bytes_of(&arg->integer, sizeof arg->integer));
    return buffer_bytes(spelling);
}

struct arg_group *arg_groups_add(struct arg_groups *groups, const struct arg *arg)
{
    const size_t place = string_intern(&groups->numbers, spell(groups, arg)) - 1;
    struct arg_group *group = vector_slot(&groups->all, place);

    if (group->rows++ > 0)
        return group;
    group->first = *arg;
    group->first.key = arena_copy(&groups->texts, arg->key);
    group->first.flat_key = arena_copy(&groups->texts, arg->flat_key);
    if (has_text(arg))
        group->first.text = arena_copy(&groups->texts, groups->by_value ? arg->text : BYTES_LITERAL(""));
    return group;
}

bool arg_groups_are_full(const struct arg_groups *groups)
{
    return groups->all.count >= MOST_GROUPS;
}

void arg_groups_clear(struct arg_groups *groups)
{
    groups->all.count = 0;
    string_pool_free(&groups->numbers);
    arena_reset(&groups->texts);
}

void arg_groups_free(struct arg_groups *groups)
{
    vector_free(&groups->all);
    string_pool_free(&groups->numbers);
    buffer_free(&groups->spelling);
    arena_free(&groups->texts);
}
