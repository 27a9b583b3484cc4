/* generate FORMAT [NAME=NUMBER]... writes a made-up trace to standard output. */
#include "tests/generator/generator.h"

static bool set_shape(struct trace_shape *shape, const char *setting)
{
    const struct {
        const char *prefix;
        uint64_t *value;
        uint64_t least;
    } settings[] = {
        {"seed=", &shape->seed, 0},       {"events=", &shape->events, 1},     {"cpus=", &shape->cpus, 1},
        {"threads=", &shape->threads, 1}, {"depth=", &shape->depth, 1},       {"names=", &shape->names, 1},
        {"args=", &shape->args, 0},       {"shuffled=", &shape->shuffled, 0},
    };

    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        char *end;

        if (strncmp(setting, settings[i].prefix, strlen(settings[i].prefix)) == 0) {
            *settings[i].value = strtoull(setting + strlen(settings[i].prefix), &end, 10);
            return !*end && *settings[i].value >= settings[i].least;
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    struct trace_shape shape = SMALL_SHAPE;
    const struct generator *generator = generators;
    bool understood = argc > 1;

    while (understood && strcmp(generator->name, argv[1]) != 0)
        understood = (++generator)->name != NULL;
    for (int i = 2; understood && i < argc; i++)
        understood = set_shape(&shape, argv[i]);
    if (!understood) {
        fputs(
            "Usage: generate FORMAT [seed|events|cpus|threads|depth|names|args|shuffled=NUMBER]...\nFormats:",
            stderr);
        for (generator = generators; generator->name; generator++)
            fprintf(stderr, " %s", generator->name);
        fputc('\n', stderr);
        return 2;
    }
    generator->generate(&shape, stdout);
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
