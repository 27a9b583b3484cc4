#include "importers/common/kernel/binding.h"

#include "importers/common/kernel/companions.h"
#include "importers/common/kernel/families.h"
#include "importers/common/tracefs/scan.h"

/* "*" is in every list, and "prefix*" or "*suffix" stands for all such words. */
static bool is_listed(struct bytes word, struct bytes list, uint8_t separator)
{
    while (list.size) {
        struct bytes listed = scan_until(&list, separator);

        if (scan_byte(&listed, '*')  ? bytes_end_with(word, listed)
            : text_ends(listed, "*") ? bytes_start_with(word, bytes_take(listed, listed.size - 1))
                                     : bytes_equal(word, listed))
            return true;
    }
    return false;
}

static struct field_place find_field(const struct trace *trace, const struct event_type *type,
                                     struct bytes spellings)
{
    struct field_place place = {-1, -1};

    for (size_t i = type->fields.count; i-- > 0;) {
        const struct event_field *field = &type->fields.items[i];

        if (field->kind == ARG_REAL || !is_listed(string_get(&trace->strings, field->name), spellings, '|'))
            continue;
        *(field->kind == ARG_STRING ? &place.text : &place.number) = (int32_t)i;
    }
    return place;
}

static struct pattern bind_pattern(struct trace *trace, const struct event_type *type, const char *text)
{
    struct pattern pattern = {0};

    if (!text || !strchr(text, '{')) {
        pattern.constant = string_intern_text(&trace->strings, text);
        return pattern;
    }
    for (struct bytes rest = bytes_of_text(text); rest.size;) {
        struct pattern_piece piece = {.literal = scan_until(&rest, '{')};

        if (rest.size) {
            struct bytes inside = scan_until(&rest, '}');
            const struct bytes spellings = scan_until(&inside, ':');

            piece.format = inside.size ? inside.data[0] : 0;
            piece.then = spellings.size ? THEN_FIELD : THEN_CPU;
            piece.field = find_field(trace, type, spellings);
        }
        vector_push(&pattern.pieces, piece);
    }
    return pattern;
}

static bool has_field(struct field_place place)
{
    return place.number >= 0 || place.text >= 0;
}

static void bind_rule(struct binding *binding, struct trace *trace, const struct event_type *type,
                      const struct event_rule *rule, void *state)
{
    struct bound_rule bound = {.rule = rule, .state = state, .event_name = type->name};

    for (size_t i = 0; i < RULE_FIELDS; i++)
        bound.fields[i] = find_field(trace, type, bytes_of_text(rule->fields[i] ? rule->fields[i] : ""));
    /* A rule for events of any name knows them by its first field. */
    if (strcmp(rule->events, "*") == 0 && !has_field(bound.fields[0]))
        return;
    bound.track_name = bind_pattern(trace, type, rule->track_name);
    bound.name = bind_pattern(trace, type, rule->name);
    bound.category = string_intern_text(&trace->strings, rule->category);
    vector_push(&binding->rules, bound);
}

void binding_make(struct binding *binding, struct trace *trace, struct event_type *type, void *const *states)
{
    const struct bytes name = string_get(&trace->strings, type->name);

    binding_free(binding);
    binding->is_current = true;
    binding->field_count = (uint32_t)type->fields.count;
    for (size_t family = 0; family < event_family_count; family++) {
        const struct event_rule *rules = event_families[family]->rules;

        for (size_t i = 0; i < event_families[family]->rule_count; i++)
            if (is_listed(name, bytes_of_text(rules[i].events), ' '))
                bind_rule(binding, trace, type, &rules[i], states[family]);
    }
    for (uint32_t i = 0; i < type->fields.count; i++) {
        if (type->fields.items[i].kind == ARG_STRING)
            vector_push(&binding->text_fields, i);
        else if (companions_declare(trace, type, &type->fields.items[i]))
            vector_push(&binding->id_fields, (struct id_field){i, type->fields.items[i].id_kind});
    }
}

void binding_free(struct binding *binding)
{
    for (size_t i = 0; i < binding->rules.count; i++) {
        vector_free(&binding->rules.items[i].track_name.pieces);
        vector_free(&binding->rules.items[i].name.pieces);
    }
    vector_free(&binding->rules);
    vector_free(&binding->text_fields);
    vector_free(&binding->id_fields);
}
