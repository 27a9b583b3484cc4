#include "importers/formats.h"

static enum match probe(struct bytes head)
{
    (void)head;
    return MATCH_NO;
}

const struct importer perf_importer = {.name = "perf", .description = "perf.data", .probe = probe};
