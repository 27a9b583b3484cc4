#include "sql/triage/states.h"

static bool has_letter(struct bytes state, const char *letters)
{
    for (; *letters; letters++) {
        if (state.size && memchr(state.data, *letters, state.size))
            return true;
    }
    return false;
}

enum state_class state_class_of(struct bytes state)
{
    if (bytes_equal(state, BYTES_LITERAL("Running")))
        return STATE_RUNNING;
    if (has_letter(state, "XZx"))
        return STATE_EXITED;
    if (has_letter(state, "R+W"))
        return STATE_RUNNABLE;
    /* Older kernels spell an idle worker's sleep as D with N, for "no load". */
    if (has_letter(state, "SIPN"))
        return STATE_ASLEEP;
    if (has_letter(state, "D"))
        return STATE_BLOCKED;
    if (has_letter(state, "Tt"))
        return STATE_STOPPED;
    return has_letter(state, "K") ? STATE_ASLEEP : STATE_UNKNOWN;
}

const char *state_in_words(struct bytes state)
{
    switch (state_class_of(state)) {
    case STATE_RUNNING:
        return "Running";
    case STATE_RUNNABLE:
        return has_letter(state, "+") ? "Preempted" : "Runnable";
    case STATE_ASLEEP:
        return has_letter(state, "IN") ? "Idle" : has_letter(state, "P") ? "Parked" : "Sleeping";
    case STATE_BLOCKED:
        return "Blocked";
    case STATE_STOPPED:
        return "Stopped";
    case STATE_EXITED:
        return "Exited";
    case STATE_UNKNOWN:
        break;
    }
    return "Unknown";
}
