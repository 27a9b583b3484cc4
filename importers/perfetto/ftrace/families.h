/* The kernel events that Perfetto's format knows by number.
 *
 * Each file in events/ declares one family: a message whose fields are events, with the numbers that they
 * have in FtraceEvent. Events of one shape share a type. Only the descriptors are used, to name things. */
#pragma once

#include <protobuf-c/protobuf-c.h>

/* Ends with NULL. */
extern const ProtobufCMessageDescriptor *const ftrace_families[];
