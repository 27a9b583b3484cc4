#include "importers/perfetto/module.h"

const struct packet_module *const track_event_modules[] = {NULL};
