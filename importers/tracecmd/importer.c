#include "importers/formats.h"

static enum match probe(struct bytes head)
{
    (void)head;
    return MATCH_NO;
}

const struct importer tracecmd_importer = {.name = "tracecmd", .description = "trace.dat", .probe = probe};
