#include "tui/app/action.h"

#include <string.h>

bool action_applies(const struct action *action, const void *state)
{
    return !action->applies || action->applies(state);
}

static bool has_key(const struct action *action, const char *key)
{
    for (size_t i = 0; i < ACTION_MAX_KEYS && action->keys[i]; i++) {
        if (strcmp(action->keys[i], key) == 0)
            return true;
    }
    return false;
}

const struct action *action_find(const struct action_scope *scopes, size_t count, const char *key,
                                 const struct action_scope **scope)
{
    for (*scope = scopes; *scope < scopes + count; ++*scope) {
        const struct action_table *table = (*scope)->table;

        for (size_t i = 0; i < table->count; i++) {
            if (has_key(&table->actions[i], key) && action_applies(&table->actions[i], (*scope)->state))
                return &table->actions[i];
        }
    }
    return NULL;
}

bool action_dispatch(const struct action_scope *scopes, size_t count, struct key key)
{
    const struct action_scope *scope = NULL;
    const struct action *action = action_find(scopes, count, key_spell(key).text, &scope);

    if (action && action->run)
        action->run(scope->state);
    else if (action)
        action->run_with(scope->state, action->argument);
    return action != NULL;
}
