-- The second column of the details pane: what surrounds the selection. The columns are those of facts.sql, and
-- :ts and :dur are the selection's time.

-- statement: states
-- For a slice, or for a thread over the whole trace: the time in each kind of state.
WITH asked(utid, ts, dur) AS MATERIALIZED (
  SELECT t.utid, :ts, :dur FROM slice s CROSS JOIN _full_track t ON t.id = s.track_id
  WHERE :kind = 'slice' AND s.id = :id AND :dur > 0 AND t.utid IS NOT NULL
  UNION ALL
  SELECT :id, trace_start(), max(trace_dur(), 1) WHERE :kind = 'thread'),
spent AS (
  SELECT kind.column1 AS state, asked.dur AS whole,
         CASE kind.column1 WHEN 'Running' THEN busy WHEN 'Runnable' THEN runnable WHEN 'Blocked' THEN blocked
                           ELSE sleeping END AS part
  FROM asked CROSS JOIN timeline_cells('state', asked.utid, 0, asked.ts, asked.dur, 1)
  CROSS JOIN (VALUES ('Running'), ('Runnable'), ('Blocked'), ('Sleeping')) kind),
-- A slice with more states than this has no one wake-up that matters.
states AS MATERIALIZED (
  SELECT w.id, w.dur, w.state FROM asked CROSS JOIN thread_state w
  WHERE :kind = 'slice' AND w.utid = asked.utid AND w.ts >= :ts AND w.ts < :ts + :dur LIMIT 500),
longest_wait AS (
  SELECT id FROM states WHERE state NOT GLOB 'R*' AND (SELECT count(*) FROM states) < 500
  ORDER BY dur DESC LIMIT 1)
SELECT * FROM (
  SELECT state AS label, printf('%-9s %s', format_duration(part), format_percent(part, whole)) AS value,
         NULL AS link, NULL AS id, NULL AS ts
  FROM spent WHERE part > 0 ORDER BY part DESC)
UNION ALL
SELECT 'Woken by', w.description, iif(w.waker_utid IS NULL, 'slice', 'thread'), ifnull(w.waker_utid, w.interrupt_id), w.ts
FROM longest_wait l CROSS JOIN wakeup(l.id) w
UNION ALL
SELECT * FROM (SELECT 'Flow from', ifnull(o.name, '(no name)'), 'slice', o.id, NULL
               FROM flow f CROSS JOIN slice o ON o.id = f.slice_out WHERE :kind = 'slice' AND f.slice_in = :id LIMIT 100)
UNION ALL
SELECT * FROM (SELECT 'Flow to', ifnull(o.name, '(no name)'), 'slice', o.id, NULL
               FROM flow f CROSS JOIN slice o ON o.id = f.slice_in WHERE :kind = 'slice' AND f.slice_out = :id LIMIT 100)

-- statement: run
-- For a thread state or a stay on a CPU: the wake-up, the wait for a CPU and the stay that belong together.
WITH chosen AS MATERIALIZED (
  SELECT id, utid FROM thread_state WHERE id = :id AND :kind = 'state'
  UNION ALL
  SELECT r.id, r.utid FROM sched s CROSS JOIN thread_state r ON r.ts = s.ts AND +r.utid = s.utid AND +r.cpu = s.cpu
  WHERE s.id = :id AND :kind = 'stay' LIMIT 1),
w AS MATERIALIZED (SELECT w.*, c.id AS chosen_id FROM chosen c CROSS JOIN wakeup(c.id) w),
stay AS MATERIALIZED (
  SELECT s.id, s.cpu, s.priority, w.chosen_id = r.id AS is_chosen
  FROM w CROSS JOIN thread_state r ON r.id = w.running_id CROSS JOIN sched s ON s.ts = r.ts AND +s.cpu = r.cpu AND +s.utid = r.utid
  LIMIT 1)
SELECT 'Woken by' AS label, description AS value, iif(waker_utid IS NULL, 'slice', 'thread') AS link,
       ifnull(waker_utid, interrupt_id) AS id, ts FROM w
UNION ALL SELECT 'Latency', format_duration(r.dur) || iif(r.state = 'R+', ' after being preempted', ' waiting for a CPU'),
                 'state', r.id, NULL
          FROM w CROSS JOIN thread_state r ON r.id = w.runnable_id WHERE r.dur >= 0
UNION ALL SELECT iif(is_chosen, 'CPU', 'Next CPU'), cpu, iif(:kind = 'stay', 'cpu', 'stay'), iif(:kind = 'stay', cpu, id), NULL
          FROM stay
UNION ALL SELECT 'Priority', priority || CASE WHEN priority < 0 THEN ' (deadline)' WHEN priority < 100 THEN ' (real-time)'
                                              WHEN priority = 120 THEN ' (normal)'
                                              ELSE ' (nice ' || (priority - 120) || ')' END, NULL, NULL, NULL FROM stay
UNION ALL SELECT 'In slice', ifnull(s.name, '(no name)'), 'slice', s.id, NULL
          FROM chosen c CROSS JOIN slice s ON s.id = thread_slice_at(c.utid, :ts + :dur / 2)

-- statement: process
SELECT iif(EXISTS (SELECT 1 FROM sched), 'CPU time', 'In slices') AS label,
       format_duration(busy) ||
         iif(EXISTS (SELECT 1 FROM sched), ', ' || format_percent(busy, (SELECT dur FROM _busy_span)) || ' of one CPU', '') AS value,
       NULL AS link, NULL AS id, NULL AS ts
FROM timeline_cells('process', :id, 0, trace_start(), trace_dur() + 1, 1) WHERE busy > 0
UNION ALL
SELECT * FROM (SELECT 'fd ' || fd, path, NULL, NULL, NULL FROM filedescriptor WHERE upid = :id
               GROUP BY fd, path ORDER BY fd LIMIT 500)
UNION ALL
SELECT * FROM (SELECT 'Child', process_label(upid), 'process', upid, NULL FROM process WHERE parent_upid = :id LIMIT 100)

-- statement: cpu
SELECT 'Busy' AS label, format_duration(busy) || ', ' || format_percent(busy, (SELECT dur FROM _busy_span)) AS value,
       NULL AS link, NULL AS id, NULL AS ts
FROM timeline_cells('cpu', :id, 0, trace_start(), trace_dur() + 1, 1)

-- statement: nothing
SELECT NULL AS label, NULL AS value, NULL AS link, NULL AS id, NULL AS ts WHERE false

-- statement: warm_up
-- Asked once. Left to the statements above, the work would start again each time that a move cancelled one.
-- A table's first look-up by time finds out whether it is sorted.
SELECT _build_indexes(), (SELECT id FROM thread_state WHERE ts = trace_end()), (SELECT id FROM sched WHERE ts = trace_end()),
       (SELECT id FROM counter WHERE ts = trace_end())
