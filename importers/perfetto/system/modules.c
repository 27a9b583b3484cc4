#include "importers/perfetto/module.h"

const struct packet_module *const system_modules[] = {NULL};
