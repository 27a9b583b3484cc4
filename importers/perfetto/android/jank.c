#include "importers/perfetto/android/jank.h"

enum jank_cause {
    JANK_NONE = 1 << 0,
    JANK_SCHEDULING = 1 << 1,
    JANK_PREDICTION = 1 << 2,
    JANK_DISPLAY_HAL = 1 << 3,
    JANK_COMPOSER_CPU = 1 << 4,
    JANK_COMPOSER_GPU = 1 << 5,
    JANK_APP_LATE = 1 << 6,
    JANK_BUFFER_STUFFING = 1 << 7,
    JANK_UNKNOWN = 1 << 8,
    JANK_COMPOSER_STUFFING = 1 << 9,
    JANK_DROPPED = 1 << 10,
    JANK_NOT_ANIMATING = 1 << 11,
    JANK_APP_RESYNCED = 1 << 12,
    JANK_DISPLAY_OFF = 1 << 13,
    JANK_MODE_CHANGE = 1 << 14,
    JANK_POWER_MODE_CHANGE = 1 << 15,

    COMPOSER_FAULTS =
        JANK_SCHEDULING | JANK_PREDICTION | JANK_DISPLAY_HAL | JANK_COMPOSER_CPU | JANK_COMPOSER_GPU,
    APP_FAULTS = JANK_APP_LATE | JANK_APP_RESYNCED | JANK_UNKNOWN,
};

enum {
    PRESENT_DROPPED = 4
};

/* A value that is newer than the list gets the first name. */
#define NAME_IN(names, value) ((names)[(value) < COUNT_OF(names) ? (value) : 0])

const char *jank_type_name(uint32_t causes, struct buffer *scratch)
{
    static const struct {
        enum jank_cause cause;
        const char *name;
    } names[] = {
        {JANK_SCHEDULING, "SurfaceFlinger Scheduling"},
        {JANK_PREDICTION, "Prediction Error"},
        {JANK_DISPLAY_HAL, "Display HAL"},
        {JANK_COMPOSER_CPU, "SurfaceFlinger CPU Deadline Missed"},
        {JANK_COMPOSER_GPU, "SurfaceFlinger GPU Deadline Missed"},
        {JANK_APP_LATE, "App Deadline Missed"},
        {JANK_APP_RESYNCED, "App Resynced Jitter"},
        {JANK_BUFFER_STUFFING, "Buffer Stuffing"},
        {JANK_UNKNOWN, "Unknown Jank"},
        {JANK_COMPOSER_STUFFING, "SurfaceFlinger Stuffing"},
        {JANK_DROPPED, "Dropped Frame"},
        {JANK_NOT_ANIMATING, "Non Animating"},
        {JANK_DISPLAY_OFF, "Display not ON"},
        {JANK_MODE_CHANGE, "ModeChange in progress"},
        {JANK_POWER_MODE_CHANGE, "PowerModeChange in progress"},
    };

    if (causes <= JANK_NONE)
        return causes ? "None" : "Unspecified";
    scratch->size = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (causes & names[i].cause)
            buffer_printf(scratch, "%s%s", scratch->size ? ", " : "", names[i].name);
    return buffer_text(scratch);
}

const char *jank_tag_name(enum frame_kind kind, uint32_t causes, uint32_t present_type)
{
    const bool of_app = kind == FRAME_OF_APP;

    if (!causes)
        return "Unspecified";
    if (causes & (of_app ? APP_FAULTS : COMPOSER_FAULTS))
        return "Self Jank";
    if (causes & COMPOSER_FAULTS)
        return "Other Jank";
    if (of_app && causes == JANK_BUFFER_STUFFING)
        return "Buffer Stuffing";
    if (causes == JANK_COMPOSER_STUFFING)
        return "SurfaceFlinger Stuffing";
    if (of_app ? present_type == PRESENT_DROPPED : causes == JANK_DROPPED)
        return "Dropped Frame";
    if (causes == JANK_NOT_ANIMATING || causes == JANK_DISPLAY_OFF || causes == JANK_POWER_MODE_CHANGE)
        return "Non-perceivable Jank";
    return "No Jank";
}

const char *jank_severity_name(uint32_t severity, uint32_t causes)
{
    static const char *const names[] = {"Unknown", "None", "Partial", "Full"};
    return !severity && causes == JANK_NONE ? "None" : NAME_IN(names, severity);
}

const char *present_type_name(uint32_t type)
{
    static const char *const names[] = {"Unspecified Present", "On-time Present", "Late Present",
                                        "Early Present",       "Dropped Frame",   "Unknown Present"};
    return NAME_IN(names, type);
}

const char *prediction_type_name(uint32_t type)
{
    static const char *const names[] = {"Unspecified Prediction", "Valid Prediction", "Expired Prediction",
                                        "Unknown Prediction"};
    return NAME_IN(names, type);
}

const char *fence_state_name(uint32_t state)
{
    static const char *const names[] = {"Unknown", "Latched Signaled", "Latched Unsignaled",
                                        "Delayed Latch Fence Unsignaled"};
    return NAME_IN(names, state);
}
