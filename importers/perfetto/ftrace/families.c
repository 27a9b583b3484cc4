#include "importers/perfetto/ftrace/families.h"

#include "importers/allocators_events.pb-c.h"
#include "importers/binder_events.pb-c.h"
#include "importers/buses_events.pb-c.h"
#include "importers/display_events.pb-c.h"
#include "importers/ext4_blocks_events.pb-c.h"
#include "importers/ext4_extents_events.pb-c.h"
#include "importers/ext4_files_events.pb-c.h"
#include "importers/f2fs_events.pb-c.h"
#include "importers/gpu_events.pb-c.h"
#include "importers/interrupts_events.pb-c.h"
#include "importers/markers_events.pb-c.h"
#include "importers/network_events.pb-c.h"
#include "importers/power_events.pb-c.h"
#include "importers/reclaim_events.pb-c.h"
#include "importers/scheduler_events.pb-c.h"
#include "importers/storage_events.pb-c.h"
#include "importers/video_events.pb-c.h"
#include "importers/virtualization_events.pb-c.h"

const ProtobufCMessageDescriptor *const ftrace_families[] = {
    &kernel_events__allocators__descriptor,
    &kernel_events__binder__descriptor,
    &kernel_events__buses__descriptor,
    &kernel_events__display__descriptor,
    &kernel_events__ext4_blocks__descriptor,
    &kernel_events__ext4_extents__descriptor,
    &kernel_events__ext4_files__descriptor,
    &kernel_events__f2fs__descriptor,
    &kernel_events__gpu__descriptor,
    &kernel_events__interrupts__descriptor,
    &kernel_events__markers__descriptor,
    &kernel_events__network__descriptor,
    &kernel_events__power__descriptor,
    &kernel_events__reclaim__descriptor,
    &kernel_events__scheduler__descriptor,
    &kernel_events__storage__descriptor,
    &kernel_events__video__descriptor,
    &kernel_events__virtualization__descriptor,
    NULL,
};
