-- What `tracetty why` and the viewer's `y` ask.

-- statement: longest_slice
SELECT id FROM slice WHERE name = :name AND +ts <= ifnull(:to, ts) AND (dur < 0 OR ts + dur >= ifnull(:from, ts))
ORDER BY dur DESC, id LIMIT 1

-- statement: similar_slices
SELECT group_concat(_quoted(name), ', ')
FROM (SELECT name FROM slice_totals() WHERE name IS NOT NULL
      ORDER BY instr(lower(name), lower(:name)) > 0 DESC, total_dur DESC, name LIMIT 5)
HAVING count(*) > 0

-- statement: thread
-- A tid may have several lives. Take the one that was alive for most of the range.
SELECT utid FROM thread
WHERE tid = :tid AND NOT ifnull(is_idle, 0)
ORDER BY min(ifnull(end_ts, :to), :to) - max(ifnull(start_ts, :from), :from) DESC, utid LIMIT 1

-- statement: subject
-- The thread of a state or of a stay on a CPU, or the main thread of a process.
SELECT utid FROM thread_state WHERE id = :thread_state_id
UNION ALL
SELECT utid FROM sched WHERE id = :sched_id AND utid NOT IN (SELECT utid FROM thread WHERE is_idle = 1)
UNION ALL
SELECT utid FROM thread WHERE upid = :upid AND is_main_thread

-- statement: slice
SELECT thread_label(utid) AS thread, * FROM why_slice(:slice_id)

-- statement: range
SELECT thread_label(utid) AS thread, * FROM why_thread(:utid, :from, :to)

-- statement: path
SELECT p.ts, p.dur,
       thread_label(p.utid) || ' ' || lower(ifnull(state_name(s.state), 'unknown')) || ifnull(' in ' || l.name, '') AS name,
       p.utid
FROM critical_path(:utid, :from, :to) p
LEFT JOIN thread_state s ON s.id = p.thread_state_id
LEFT JOIN slice l ON l.id = p.slice_id
