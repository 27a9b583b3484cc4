#include "importers/perfetto/module.h"

const struct packet_module *const android_modules[] = {NULL};
