/* The state that the files of this folder share. */
#pragma once

#include "importers/common/kernel/binding.h"
#include "importers/common/kernel/companions.h"
#include "importers/common/kernel/kernel.h"
#include "importers/common/kernel/task_state.h"

struct kernel {
    struct import *import;
    int64_t start, all_cpus_start;
    bool has_waking, has_user_device_numbers;
    struct state_bits state_bits; /* if the format gave them */

    void **family_states;            /* NULL until the first event */
    VECTOR(struct binding) bindings; /* by type */
    struct companions companions;
    int64_t events_before_start;

    VECTOR(int64_t) cells; /* a NULL cell, then those of the present event */
    struct buffer text, args;
};
