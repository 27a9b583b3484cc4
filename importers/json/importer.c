#include "importers/formats.h"

static enum match probe(struct bytes head)
{
    (void)head;
    return MATCH_NO;
}

const struct importer json_importer = {.name = "json", .description = "Chrome JSON", .probe = probe};
