#include "tui/cli/command.h"
#include "tui/manual/manual.h"

static bool takes_path(const struct command_option *option)
{
    return strcmp(option->value, "FILE") == 0 || strcmp(option->value, "DIR") == 0;
}

static void write_choices(FILE *out, const struct command_option *option)
{
    for (const char *c = strchr(option->value, '|') ? option->value : ""; *c; c++)
        fputc(*c == '|' ? ' ' : *c, out);
}

static void write_command_names(FILE *out)
{
    const struct command *command;

    for (size_t i = 1; (command = command_at(i)); i++)
        fprintf(out, " %s", command->name);
}

/* Calls `write` for each branch of a shell's `case` on the first argument. The viewer takes all that is left.
 */
static void write_branches(FILE *out, void (*write)(FILE *out, const struct command *command))
{
    for (size_t i = 1;; i++) {
        const struct command *command = command_at(i);

        fprintf(out, "    %s)\n", command ? command->name : "*");
        write(out, command ? command : command_at(0));
        fputs("        ;;\n", out);
        if (!command)
            break;
    }
    fputs("    esac\n", out);
}

static void write_bash_branch(FILE *out, const struct command *command)
{
    const struct command_option *option;

    fputs("        options='", out);
    for (size_t i = 0; (option = command_option_at(command, i)); i++)
        fprintf(out, "--%s ", option->name);
    fprintf(out, "%s'\n        case $previous in\n", command == command_at(0) ? "--version" : "");
    for (size_t i = 0; (option = command_option_at(command, i)); i++) {
        if (!option->value || takes_path(option))
            continue;
        fprintf(out, "        --%s) COMPREPLY=($(compgen -W '", option->name);
        write_choices(out, option);
        fputs("' -- \"$word\")); return ;;\n", out);
    }
    fputs("        esac\n", out);
}

void manual_write_bash_completion(FILE *out)
{
    fputs(
        "_tracetty() {\n"
        "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} options IFS=$' \\n'\n"
        "    case ${COMP_WORDS[1]} in\n",
        out);
    write_branches(out, write_bash_branch);
    fputs("    if [[ $word == -* ]]; then\n"
          "        COMPREPLY=($(compgen -W \"$options\" -- \"$word\"))\n"
          "        return\n"
          "    fi\n"
          "    mapfile -t COMPREPLY < <(compgen -f -- \"$word\")\n"
          "    ((COMP_CWORD > 1)) || COMPREPLY+=($(compgen -W '",
          out);
    write_command_names(out);
    fputs("' -- \"$word\"))\n}\ncomplete -o filenames -F _tracetty tracetty\n", out);
}

static void write_zsh_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

static void write_zsh_branch(FILE *out, const struct command *command)
{
    const struct command_option *option;

    fprintf(out, "        %s_arguments",
            command == command_at(0) ? "" : "shift words; ((CURRENT--))\n        ");
    for (size_t i = 0; (option = command_option_at(command, i)); i++) {
        fprintf(out, " \\\n            '--%s%s[", option->name, option->value ? "=" : "");
        write_zsh_text(out, option->help);
        fputc(']', out);
        if (option->value && takes_path(option)) {
            fputs(":path:_files", out);
        } else if (option->value) {
            fprintf(out, ":%s:(", option->name);
            write_choices(out, option);
            fputc(')', out);
        }
        fputc('\'', out);
    }
    fputs(" \\\n            '*:file:_files'\n", out);
}

void manual_write_zsh_completion(FILE *out)
{
    fputs("#compdef tracetty\n\n    ((CURRENT > 2)) || compadd", out);
    write_command_names(out);
    fputs("\n    case $words[2] in\n", out);
    write_branches(out, write_zsh_branch);
}
