-- The first column of the details pane, for each kind of selection. :id is the selection's key.
--
-- The row with no label is the pane's title, and a row with no value is not shown. `link` says what `id` is
-- the key of: slice, state, stay, sample, thread, process, cpu or track. `ts` is the moment to go to.

-- statement: slice
WITH s AS MATERIALIZED (
  SELECT s.*, t.utid, t.upid AS track_upid, t.cpu, t.name AS track_name, t.type GLOB 'android_*_frame_timeline' AS is_frame,
         ifnull(t.upid, (SELECT upid FROM thread WHERE utid = t.utid)) AS upid
  FROM slice s CROSS JOIN _full_track t ON t.id = s.track_id WHERE s.id = :id)
SELECT NULL AS label, iif(is_frame, 'Frame: ', 'Slice: ') || ifnull(name, '(no name)') AS value,
       NULL AS link, NULL AS id, NULL AS ts FROM s
UNION ALL SELECT 'Jank', extract_arg(arg_set_id, 'Jank type'), NULL, NULL, NULL FROM s WHERE is_frame
UNION ALL SELECT 'Start', format_time(ts, 1), NULL, NULL, NULL FROM s
UNION ALL SELECT 'Duration', CASE dur WHEN -1 THEN 'never ended' WHEN 0 THEN 'an instant' ELSE format_duration(dur) END,
                 NULL, NULL, NULL FROM s
UNION ALL SELECT 'Self time', format_duration(self_dur_of(id)), NULL, NULL, NULL FROM s WHERE dur > 0 AND NOT is_frame
UNION ALL SELECT 'CPU time', format_duration(thread_dur), NULL, NULL, NULL FROM s WHERE thread_dur >= 0 AND dur > 0
UNION ALL SELECT 'Thread', thread_label(utid), 'thread', utid, ts FROM s
UNION ALL SELECT 'Process', process_label(upid), 'process', upid, NULL FROM s
UNION ALL SELECT 'CPU', cpu, 'cpu', cpu, ts FROM s
UNION ALL SELECT 'Track', track_name, 'track', track_id, NULL FROM s WHERE track_name IS NOT name
UNION ALL SELECT 'Parent', ifnull(p.name, '(no name)'), 'slice', p.id, NULL FROM s CROSS JOIN slice p ON p.id = s.parent_id
UNION ALL SELECT 'Category', nullif(category, ''), NULL, NULL, NULL FROM s
UNION ALL SELECT 'Name', name, NULL, NULL, NULL FROM s WHERE length(name) > 30
UNION ALL SELECT 'Slice id', id, NULL, NULL, NULL FROM s

-- statement: state
WITH s AS MATERIALIZED (SELECT * FROM thread_state WHERE id = :id)
SELECT NULL AS label, 'Thread state: ' || state_name(state) || iif(state = 'Running', '', ' (' || state || ')') AS value,
       NULL AS link, NULL AS id, NULL AS ts FROM s
UNION ALL SELECT 'Start', format_time(ts, 1), NULL, NULL, NULL FROM s
UNION ALL SELECT 'Duration', iif(dur < 0, 'end not recorded', format_duration(dur)), NULL, NULL, NULL FROM s
UNION ALL SELECT 'Thread', thread_label(utid), 'thread', utid, NULL FROM s
UNION ALL SELECT 'Process', process_label(t.upid), 'process', t.upid, NULL FROM s CROSS JOIN thread t USING (utid)
UNION ALL SELECT 'Blocked in', blocked_function, NULL, NULL, NULL FROM s
UNION ALL SELECT 'I/O wait', iif(io_wait, 'yes', 'no'), NULL, NULL, NULL FROM s WHERE io_wait IS NOT NULL
UNION ALL SELECT 'State id', id, NULL, NULL, NULL FROM s

-- statement: stay
WITH s AS MATERIALIZED (SELECT s.*, t.upid, t.is_idle FROM sched s CROSS JOIN thread t USING (utid) WHERE s.id = :id)
SELECT NULL AS label, 'CPU ' || cpu || ': ' || iif(is_idle, 'idle', thread_label(utid)) AS value,
       NULL AS link, NULL AS id, NULL AS ts FROM s
UNION ALL SELECT 'Start', format_time(ts, 1), NULL, NULL, NULL FROM s
UNION ALL SELECT 'Duration', iif(dur < 0, 'end not recorded', format_duration(dur)), NULL, NULL, NULL FROM s
UNION ALL SELECT 'Thread', thread_label(utid), 'thread', utid, ts FROM s WHERE NOT ifnull(is_idle, 0)
UNION ALL SELECT 'Process', process_label(upid), 'process', upid, NULL FROM s WHERE NOT ifnull(is_idle, 0)
UNION ALL SELECT 'Then', state_name(end_state) || ' (' || end_state || ')', 'thread', utid, ts + dur
          FROM s WHERE NOT ifnull(is_idle, 0)
UNION ALL SELECT 'Sched id', id, NULL, NULL, NULL FROM s

-- statement: sample
WITH c AS MATERIALIZED (
  SELECT c.*, t.name, t.type, t.unit, t.utid, t.upid, t.cpu, t.description,
         (SELECT id FROM counter WHERE track_id = c.track_id AND ts < c.ts ORDER BY ts DESC LIMIT 1) AS previous_id,
         (SELECT ts FROM counter WHERE track_id = c.track_id AND ts > c.ts ORDER BY ts LIMIT 1) AS until
  FROM counter c CROSS JOIN _full_track t ON t.id = c.track_id WHERE c.id = :id)
SELECT NULL AS label, 'Counter: ' || ifnull(name, type) AS value, NULL AS link, NULL AS id, NULL AS ts FROM c
UNION ALL SELECT 'Value', ifnull(counter_meaning(type, value), printf('%,.15g', value) || ifnull(' ' || unit, '')), NULL, NULL, NULL FROM c
UNION ALL SELECT 'Before', ifnull(counter_meaning(type, p.value), printf('%,.15g', p.value) || ifnull(' ' || unit, '')), 'sample', p.id, NULL
          FROM c CROSS JOIN counter p ON p.id = c.previous_id
UNION ALL SELECT 'Start', format_time(ts, 1), NULL, NULL, NULL FROM c
UNION ALL SELECT 'Held for', ifnull(format_duration(until - ts), 'the rest of the trace'), NULL, NULL, NULL FROM c
UNION ALL SELECT 'Thread', thread_label(utid), 'thread', utid, ts FROM c
UNION ALL SELECT 'Process', process_label(upid), 'process', upid, NULL FROM c
UNION ALL SELECT 'CPU', cpu, 'cpu', cpu, ts FROM c
UNION ALL SELECT 'About', description, NULL, NULL, NULL FROM c
UNION ALL SELECT 'Counter id', id, NULL, NULL, NULL FROM c

-- statement: thread
WITH t AS MATERIALIZED (SELECT * FROM thread WHERE utid = :id)
SELECT NULL AS label, 'Thread: ' || thread_label(utid) AS value, NULL AS link, NULL AS id, NULL AS ts FROM t
UNION ALL SELECT 'Process', ifnull(process_label(upid), 'not known'), iif(upid IS NULL, NULL, 'process'), upid, NULL FROM t
UNION ALL SELECT 'Kind', 'main thread', NULL, NULL, NULL FROM t WHERE is_main_thread
UNION ALL SELECT 'Started', format_time(start_ts, 1), 'thread', utid, start_ts FROM t
UNION ALL SELECT 'Ended', format_time(end_ts, 1), 'thread', utid, end_ts FROM t
UNION ALL SELECT 'tid', tid, NULL, NULL, NULL FROM t
UNION ALL SELECT 'utid', utid, NULL, NULL, NULL FROM t

-- statement: process
WITH p AS MATERIALIZED (SELECT * FROM process WHERE upid = :id)
SELECT NULL AS label, 'Process: ' || process_label(upid) AS value, NULL AS link, NULL AS id, NULL AS ts FROM p
UNION ALL SELECT 'Command', nullif(cmdline, ''), NULL, NULL, NULL FROM p
UNION ALL SELECT 'Parent', process_label(parent_upid), 'process', parent_upid, NULL FROM p WHERE parent_upid != 0
UNION ALL SELECT 'uid', uid, NULL, NULL, NULL FROM p
UNION ALL SELECT 'Package', package_name, NULL, NULL, NULL
          FROM p CROSS JOIN package_list l ON l.uid = p.android_appid WHERE l.uid >= 10000
UNION ALL SELECT 'Threads', (SELECT count(*) FROM thread WHERE upid = :id), NULL, NULL, NULL FROM p
UNION ALL SELECT 'Started', format_time(start_ts, 1), 'process', upid, start_ts FROM p
UNION ALL SELECT 'Ended', format_time(end_ts, 1), 'process', upid, end_ts FROM p
UNION ALL SELECT 'pid', pid, NULL, NULL, NULL FROM p
UNION ALL SELECT 'upid', upid, NULL, NULL, NULL FROM p

-- statement: cpu
WITH c AS MATERIALIZED (SELECT * FROM cpu WHERE cpu = :id)
SELECT NULL AS label, 'CPU ' || :id AS value, NULL AS link, NULL AS id, NULL AS ts
UNION ALL SELECT 'Model', nullif(processor, 'unknown'), NULL, NULL, NULL FROM c
UNION ALL SELECT 'Cluster', cluster_id, NULL, NULL, NULL FROM c
UNION ALL SELECT 'Capacity', capacity || ' of 1024', NULL, NULL, NULL FROM c
UNION ALL SELECT 'Frequency', printf('%.2f to %.2f GHz', min(freq) / 1e6, max(freq) / 1e6), NULL, NULL, NULL
          FROM cpu_freq WHERE cpu = :id HAVING count(*) > 0

-- statement: track
WITH t AS MATERIALIZED (SELECT name, type, utid, upid, cpu, unit, description, id FROM _full_track WHERE id = :id)
SELECT NULL AS label, 'Track: ' || coalesce(name, thread_label(utid), type) AS value,
       NULL AS link, NULL AS id, NULL AS ts FROM t
UNION ALL SELECT 'Thread', thread_label(utid), 'thread', utid, NULL FROM t
UNION ALL SELECT 'Process', process_label(upid), 'process', upid, NULL FROM t
UNION ALL SELECT 'CPU', cpu, 'cpu', cpu, NULL FROM t
UNION ALL SELECT 'Type', type, NULL, NULL, NULL FROM t
UNION ALL SELECT 'Unit', unit, NULL, NULL, NULL FROM t
UNION ALL SELECT 'About', description, NULL, NULL, NULL FROM t
UNION ALL SELECT 'Track id', id, NULL, NULL, NULL FROM t

-- statement: span
SELECT NULL AS label, iif(:dur > 0, 'Span', 'Moment') AS value, NULL AS link, NULL AS id, NULL AS ts
UNION ALL SELECT 'Start', format_time(:ts, 1), NULL, NULL, NULL
UNION ALL SELECT 'Duration', format_duration(:dur), NULL, NULL, NULL WHERE :dur > 0

-- statement: trace
WITH r AS MATERIALIZED (SELECT * FROM recording)
SELECT NULL AS label, 'Trace' AS value, NULL AS link, NULL AS id, NULL AS ts
UNION ALL SELECT 'Start with', '2 for what stands out, then y for why', NULL, NULL, NULL
UNION ALL SELECT 'Duration', format_duration(dur), NULL, NULL, NULL FROM r
UNION ALL SELECT 'Window', 'from ' || format_duration(start_ts - s.int_value) || ' of ' || format_duration(e.int_value - s.int_value),
                 NULL, NULL, NULL
          FROM r, metadata s, metadata e WHERE s.name = 'whole_trace_start_ns' AND e.name = 'whole_trace_end_ns'
UNION ALL SELECT 'System', system || ifnull(' ' || release, '') || ifnull(' ' || architecture, ''), NULL, NULL, NULL FROM r
UNION ALL SELECT 'Android', android_build, NULL, NULL, NULL FROM r
UNION ALL SELECT 'Processes', format_count(processes), NULL, NULL, NULL FROM r
UNION ALL SELECT 'Threads', format_count(threads), NULL, NULL, NULL FROM r
UNION ALL SELECT 'Slices', format_count(slices), NULL, NULL, NULL FROM r WHERE slices > 0
UNION ALL SELECT 'Events', format_count(kernel_events), NULL, NULL, NULL FROM r WHERE kernel_events > 0
