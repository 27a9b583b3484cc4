#include "tui/cli/arguments.h"

#include <getopt.h>
#include <unistd.h>

#include "model/buffer.h"

/* What getopt_long() returns for an operand, and for the first option without a letter. */
enum {
    OPERAND = 1,
    FIRST_LONG_OPTION = 256
};
enum {
    LONGEST_COMPARED_WORD = 32,
    MOST_TYPING_MISTAKES = 2
};

const char *invocation_option(const struct invocation *invocation, const char *name)
{
    for (size_t i = invocation->options.count; i-- > 0;)
        if (strcmp(invocation->options.items[i].option->name, name) == 0)
            return invocation->options.items[i].value;
    return NULL;
}

void invocation_free(struct invocation *invocation)
{
    vector_free(&invocation->operands);
    vector_free(&invocation->options);
}

static size_t edit_distance(const char *typed, const char *name)
{
    const size_t length = strnlen(name, LONGEST_COMPARED_WORD);
    size_t costs[LONGEST_COMPARED_WORD + 1];

    for (size_t i = 0; i <= length; i++)
        costs[i] = i;
    for (; *typed; typed++) {
        size_t diagonal = costs[0]++;
        for (size_t i = 1; i <= length; i++) {
            const size_t replaced = diagonal + (*typed != name[i - 1]);
            diagonal = costs[i];
            costs[i] = MIN_OF(replaced, MIN_OF(costs[i], costs[i - 1]) + 1);
        }
    }
    return costs[length];
}

static const struct command *nearest_command(const char *word, size_t most_mistakes)
{
    const struct command *command;

    for (size_t mistakes = 0; mistakes <= most_mistakes; mistakes++)
        for (size_t i = 0; (command = command_at(i)); i++)
            if (edit_distance(word, command->name) == mistakes)
                return command;
    return NULL;
}

static bool is_one_of(const char *choices, const char *value)
{
    for (const char *choice = choices; *choice; choice += *choice == '|') {
        const size_t length = strcspn(choice, "|");
        if (bytes_equal(bytes_of(choice, length), bytes_of_text(value)))
            return true;
        choice += length;
    }
    return false;
}

static int code_of(const struct command_option *option, size_t index)
{
    return option->letter ? option->letter : FIRST_LONG_OPTION + (int)index;
}

static const struct command_option *option_with_code(const struct command *command, int code)
{
    const struct command_option *option;

    for (size_t i = 0; (option = command_option_at(command, i)); i++)
        if (code_of(option, i) == code)
            break;
    return option;
}

/* Takes one result of getopt_long(). `word` is the argument that it last finished. */
static bool take(struct invocation *invocation, int code, const char *word, struct error *err)
{
    const struct command_option *option = option_with_code(invocation->command, code);

    if (code == OPERAND) {
        vector_push(&invocation->operands, optarg);
        return true;
    }
    /* SQL often starts with a comment, which no option looks like. */
    if (!option && strncmp(word, "--", 2) == 0 && strpbrk(word, " \n") &&
        strcspn(word, " \n") < strcspn(word, "=")) {
        vector_push(&invocation->operands, word);
        return true;
    }
    if (code == ':')
        return fail_with(err, ERROR_USAGE, "%s needs a value", word);
    if (!option && optopt > 0 && optopt < FIRST_LONG_OPTION && strncmp(word, "--", 2) != 0)
        return fail_with(err, ERROR_USAGE, "unknown option -%c", optopt);
    if (!option)
        return fail_with(err, ERROR_USAGE, "unknown option %s", word);
    if (option->value && strchr(option->value, '|') && !is_one_of(option->value, optarg))
        return fail_with(err, ERROR_USAGE, "--%s takes %s, not '%s'", option->name, option->value, optarg);
    vector_push(&invocation->options, (struct given_option){option, option->value ? optarg : ""});
    return true;
}

static bool parse_options(int count, char **words, struct invocation *invocation, struct error *err)
{
    VECTOR(struct option) long_options = {0};
    struct buffer letters = {0};
    const struct command_option *option;
    bool parsed = true;

    buffer_add_text(&letters, "-:");
    for (size_t i = 0; (option = command_option_at(invocation->command, i)); i++) {
        vector_push(&long_options,
                    (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                    code_of(option, i)});
        if (option->letter)
            buffer_printf(&letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    vector_push(&long_options, (struct option){0});
    optind = 0;
    for (int code;
         parsed && (code = getopt_long(count, words, buffer_text(&letters), long_options.items, NULL)) != -1;)
        parsed = take(invocation, code, words[optind - 1], err);
    for (int i = optind; i < count; i++)
        vector_push(&invocation->operands, words[i]);
    vector_free(&long_options);
    buffer_free(&letters);
    return parsed;
}

bool arguments_parse(int count, char **words, struct invocation *invocation, struct error *err)
{
    const struct command *named = count > 1 ? nearest_command(words[1], 0) : NULL;
    const struct command *command = named ? named : command_at(0);

    *invocation = (struct invocation){.command = command};
    if (!named && count > 1 && words[1][0] != '-' && access(words[1], F_OK) != 0) {
        const struct command *meant =
            strpbrk(words[1], "./") ? NULL : nearest_command(words[1], MOST_TYPING_MISTAKES);
        if (meant)
            return fail_with(err, ERROR_USAGE, "'%s' is neither a file nor a command; did you mean '%s'?",
                             words[1], meant->name);
    }
    if (!parse_options(count - (named != NULL), words + (named != NULL), invocation, err))
        return false;
    if (invocation_option(invocation, "help"))
        return true;
    if (invocation->operands.count < command->least_operands)
        return fail_with(err, ERROR_USAGE, "expected %s", command->operands);
    if (invocation->operands.count > command->most_operands)
        return fail_with(err, ERROR_USAGE, "unexpected argument '%s'",
                         invocation->operands.items[command->most_operands]);
    return true;
}
