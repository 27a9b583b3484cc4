#include "sql/triage/totals/id_list.h"

bool *id_list_read(struct sql_value list, uint32_t count)
{
    if (list.type != SQLITE_TEXT)
        return NULL;

    const struct bytes text = list.text;
    bool *is_listed = memory_zeroed((size_t)count + 1, sizeof *is_listed);

    for (size_t i = 0; i < text.size; i++) {
        const size_t start = i;
        uint64_t id = 0;

        for (; i < text.size && text.data[i] >= '0' && text.data[i] <= '9'; i++)
            id = MIN_OF(id * 10 + (text.data[i] - '0'), count);
        is_listed[id] |= i > start && (start == 0 || text.data[start - 1] != '-');
    }
    return is_listed;
}
