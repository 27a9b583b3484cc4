#include "tui/app/manual.h"
#include "tui/cli/command.h"
#include "tui/cli/help.h"
#include "tui/commands/view/views.h"
#include "tui/manual/manual.h"

static void write_text(FILE *out, const char *text)
{
    fputs("\\&", out);
    for (; *text; text++) {
        const char *escaped = *text == '\\' ? "\\e" : *text == '-' ? "\\-" : *text == '\'' ? "\\(aq" : NULL;

        if (escaped)
            fputs(escaped, out);
        else
            fputc(*text, out);
    }
}

static void write_usage(FILE *out, const struct command *command)
{
    fputs("\\fB", out);
    help_write_name(out, command);
    fprintf(out, "\\fR [OPTION]... %s\n", command->operands);
}

static void write_command(FILE *out, const struct command *command)
{
    const struct command_option *option;

    fputs(".SS ", out);
    write_usage(out, command);
    write_text(out, command->description ? command->description : command->summary);
    for (size_t i = 0; (option = command_option_at(command, i)); i++) {
        fputs("\n.TP\n\\fB", out);
        if (option->letter)
            fprintf(out, "\\-%c, ", option->letter);
        fputs("\\-\\-", out);
        write_text(out, option->name);
        fprintf(out, "\\fR %s\n", option->value ? option->value : "");
        write_text(out, option->help);
    }
    fputs("\n.PP\n.EX\n", out);
    for (const char *const *example = command->examples; *example; example++) {
        write_text(out, *example);
        fputc('\n', out);
    }
    fputs(".EE\n", out);
}

void manual_write_man_page(FILE *out)
{
    const struct command *command;

    fputs(".TH TRACETTY 1 \"\" \"tracetty " TRACETTY_VERSION "\"\n"
          ".SH NAME\ntracetty \\- trace viewer for the terminal\n.SH SYNOPSIS\n",
          out);
    for (size_t i = 0; (command = command_at(i)); i++) {
        fputs(i ? ".br\n" : "", out);
        write_usage(out, command);
    }
    fputs(
        ".SH DESCRIPTION\n"
        "tracetty opens Perfetto, Chrome JSON, ftrace text, trace.dat and perf.data traces, plain or compressed.\n"
        "A TRACE of \\- is standard input. Options may come before or after it.\n"
        "Results go to standard output; progress and warnings go to standard error.\n"
        ".SH COMMANDS\n",
        out);
    for (size_t i = 0; (command = command_at(i)); i++)
        write_command(out, command);
    fputs(".SH KEYS\n", out);
    keys_write_man(out, all_views);
    fputs(".SH ENVIRONMENT\n"
          ".TP\n.B NO_COLOR\nIf set and not empty, the viewer uses no colour.\n"
          ".TP\n.B TMPDIR\nWhere \\-\\-from and \\-\\-to keep their temporary file; /var/tmp by default.\n"
          ".TP\n.B XDG_STATE_HOME\nWhere the SQL screen keeps its history.\n"
          ".SH EXIT STATUS\n0 for success, even with warnings; 1 for a failure; 2 for a wrong call.\n",
          out);
}
