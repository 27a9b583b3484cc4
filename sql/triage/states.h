/* What the kernel's letters for a thread's state mean. */
#pragma once

#include "model/bytes.h"

enum state_class {
    STATE_UNKNOWN,
    STATE_RUNNING,
    STATE_RUNNABLE,
    STATE_ASLEEP,
    STATE_BLOCKED, /* uninterruptibly, and counted in the load average */
    STATE_STOPPED,
    STATE_EXITED,
};

enum state_class state_class_of(struct bytes state);

/* In words, such as "Preempted" for "R+". */
const char *state_in_words(struct bytes state);
