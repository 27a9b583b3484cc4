#include "sql/triage/totals/self_time.h"

int64_t self_time_within(struct analysis *analysis, uint32_t slice, struct time_range range)
{
    const struct slice_table *slices = &analysis->trace->slice;
    const struct time_range own = {MAX_OF(range.from, column_get(&slices->ts, slice)),
                                   MIN_OF(range.to, slice_end(slices, slice))};
    struct series track = analysis_slices(analysis, column_get_row(&slices->track_id, slice));
    int64_t self = own.to - own.from;

    track.finger = series_place_of(&track, slice);
    for (uint32_t place = track.finger + 1; place < track.count;) {
        const uint32_t child = series_row(&track, place);
        const int64_t ts = column_get(&slices->ts, child);
        const int64_t end = slice_end(slices, child);

        if (ts >= own.to)
            break;
        place++;
        if (column_get_row(&slices->parent_id, child) == slice) {
            const uint32_t after = series_seek(&track, end - 1);

            self -= CLAMPED(range_overlap(own, ts, end), 0, MAX_OF(self, 0));
            place = MAX_OF(place, after);
        }
    }
    return MAX_OF(self, 0);
}
