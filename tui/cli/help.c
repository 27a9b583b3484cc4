#include "tui/cli/help.h"

enum {
    LINE_WIDTH = 79,
    HELP_COLUMN = 28
};

static void write_wrapped(FILE *out, const char *text, int indent)
{
    for (int column = indent; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");

        if (column > indent && column + 1 + length > LINE_WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    fputc('\n', out);
}

static void write_beside(FILE *out, int column, const char *help)
{
    if (column + 2 > HELP_COLUMN) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", HELP_COLUMN - column, "");
    write_wrapped(out, help, HELP_COLUMN);
}

static void write_option(FILE *out, const struct command_option *option)
{
    int column = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");

    column +=
        fprintf(out, "--%s%s%s", option->name, option->value ? " " : "", option->value ? option->value : "");
    write_beside(out, column, option->help);
}

void help_write_name(FILE *out, const struct command *command)
{
    fputs("tracetty", out);
    if (command != command_at(0))
        fprintf(out, " %s", command->name);
}

static void write_other_commands(FILE *out)
{
    const struct command *command;

    fputs("\nCommands, each with its own --help:\n", out);
    for (size_t i = 1; (command = command_at(i)); i++)
        write_beside(out, fprintf(out, "  %s", command->name), command->summary);
}

void help_write(FILE *out, const struct command *command)
{
    const bool is_program = command == command_at(0);
    const struct command_option *option;

    fputs("Usage: ", out);
    help_write_name(out, command);
    fprintf(out, " [OPTION]... %s\n%s\n", command->operands,
            is_program ? "       tracetty COMMAND [OPTION]... TRACE ...\n" : "");
    write_wrapped(out, command->description ? command->description : command->summary, 0);
    if (is_program)
        write_other_commands(out);
    fputs("\nOptions:\n", out);
    for (size_t i = 0; (option = command_option_at(command, i)); i++)
        write_option(out, option);
    if (is_program)
        write_option(out, &(struct command_option){.name = "version", .help = "Show the version"});
    fputs("\nExamples:\n", out);
    for (const char *const *example = command->examples; *example; example++)
        fprintf(out, "  %s\n", *example);
}
