#include "importers/formats.h"

static enum match probe(struct bytes head)
{
    (void)head;
    return MATCH_NO;
}

const struct importer ftrace_text_importer = {
    .name = "systrace", .description = "kernel text (ftrace, atrace, systrace, perf script)", .probe = probe};
