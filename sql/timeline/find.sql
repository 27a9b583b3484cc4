-- Small look-ups for the timeline's keys.

-- statement: under
SELECT id, ts, dur FROM timeline_cells(:source, :key, :line, :ts, :step, 1)

-- statement: next
SELECT id, ts, dur FROM timeline_next(:source, :key, :line, :ts, :id, :step)

-- statement: group
SELECT track_group_id FROM _full_track WHERE id = :id

-- statement: keep
SELECT lines, start_ts, end_ts FROM _timeline_keep(:key, :times)

-- statement: count
SELECT matches, first_exact FROM timeline_search(:text, :in_args)

-- statement: match
SELECT slice_id FROM timeline_match(:text, :number)
