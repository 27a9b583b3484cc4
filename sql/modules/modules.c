#include "sql/modules/modules.h"

#include "sql/statements.h"

const struct built_in_module built_in_modules[] = {
    {"sched.with_context", modules_sched_with_context_sql},
    {"slices.with_context", modules_slices_with_context_sql},
    {"time.conversion", modules_time_conversion_sql},
    {0},
};
