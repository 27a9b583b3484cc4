#pragma once

#include "importers/perfetto/module.h"

extern const struct packet_module chrome_metadata_module;
