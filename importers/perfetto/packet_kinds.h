#pragma once

#include <stdint.h>

/* The name of a TracePacket field that holds a packet's content, such as "perf_sample"; NULL if unknown. */
const char *packet_kind_name(uint32_t field);
