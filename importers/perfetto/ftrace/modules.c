#include "importers/perfetto/module.h"

const struct packet_module *const ftrace_modules[] = {NULL};
