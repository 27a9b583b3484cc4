#include "importers/formats.h"

static enum match probe(struct bytes head)
{
    (void)head;
    return MATCH_NO;
}

const struct importer perfetto_importer = {
    .name = "proto", .description = "Perfetto protobuf", .probe = probe};
