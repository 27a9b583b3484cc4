-- The sections of `tracetty summary` and of the Overview screen.

-- statement: recording
SELECT ifnull((SELECT 'A window of ' || format_duration(dur) || ', from ' || format_duration(start_ts - int_value)
               FROM metadata WHERE name = 'whole_trace_start_ns'), 'A trace of ' || format_duration(dur)) ||
         ifnull(': ' || (SELECT group_concat(format_count(n) || ' ' || iif(n = 1, one, many), ', ') FROM (
           SELECT cpus AS n, 'CPU' AS one, 'CPUs' AS many
           UNION ALL SELECT processes, 'process', 'processes'
           UNION ALL SELECT threads, 'thread', 'threads'
           UNION ALL SELECT slices, 'slice', 'slices'
           UNION ALL SELECT kernel_events, 'kernel event', 'kernel events') WHERE n > 0), '') AS description,
       nullif(trim(ifnull(system, '') || ifnull(' ' || release, '') || ifnull(' ' || architecture, '') ||
                   ifnull(', ' || android_build, ''), ', '), '') AS machine, *
FROM recording

-- statement: findings
SELECT * FROM finding ORDER BY rank LIMIT 6

-- statement: health
SELECT * FROM trace_health

-- statement: cpu_over_time
SELECT * FROM cpu_use(:buckets)

-- statement: cpus
SELECT 'CPU ' || cpu AS label, * FROM cpu_by_cpu
-- Of many CPUs, only the busiest.
ORDER BY iif((SELECT count(*) FROM cpu_by_cpu) > max(:rows, 16), -share, 0), cpu LIMIT max(:rows, 16)

-- statement: processes
SELECT process_label(upid) AS label, * FROM cpu_by_process
UNION ALL
SELECT '(not known)', NULL, NULL, NULL, CAST(total(cpu_dur) AS INTEGER), total(share), count(*)
FROM cpu_by_thread WHERE upid IS NULL HAVING count(*) > 0
ORDER BY cpu_dur DESC, upid LIMIT :rows

-- statement: threads
SELECT thread_label(utid) AS label, process_label(upid) AS process, *
FROM cpu_by_thread ORDER BY cpu_dur DESC, utid LIMIT :rows

-- statement: threads_by_slices
-- The nearest thing to CPU time in a trace with no scheduling data.
SELECT thread_label(utid) AS label, process_label(t.upid) AS process, b.busy AS busy_dur,
       1.0 * b.busy / trace_dur() AS share, utid, t.tid
FROM timeline_thread b CROSS JOIN thread t USING (utid)
WHERE b.busy > 0 AND NOT EXISTS (SELECT 1 FROM sched)
ORDER BY b.busy DESC, utid LIMIT :rows

-- statement: delays
SELECT thread_label(w.utid) AS label, w.utid, w.count, w.total_dur, w.median_dur, w.p90_dur, w.p99_dur,
       w.max_dur, s.ts, s.id AS thread_state_id
FROM thread_waits w CROSS JOIN thread_state s ON s.id = w.max_id
WHERE w.kind = 'runnable' ORDER BY w.max_dur DESC, w.utid LIMIT :rows

-- statement: blocked
SELECT thread_label(w.utid) AS label, w.utid, w.count, w.total_dur, w.max_dur, s.ts, s.blocked_function,
       s.io_wait, s.id AS thread_state_id
FROM thread_waits w CROSS JOIN thread_state s ON s.id = w.max_id
WHERE w.kind = 'blocked' ORDER BY w.max_dur DESC, w.utid LIMIT :rows

-- statement: slices_by_total
SELECT name, count, total_dur, self_dur, median_dur, max_dur, max_id AS slice_id
FROM _slice_totals WHERE total_dur > 0 ORDER BY total_dur DESC, name LIMIT :rows

-- statement: slices_by_self
SELECT name, count, total_dur, self_dur, median_dur, max_dur, max_id AS slice_id
FROM _slice_totals
WHERE self_dur > 0 AND EXISTS (SELECT 1 FROM _full_track WHERE max_depth > 0)
ORDER BY self_dur DESC, name LIMIT :rows

-- statement: outliers
SELECT name, dur, median_dur, count, ts, thread_label(utid) AS thread, utid, slice_id
FROM slice_outlier ORDER BY excess_dur DESC, name LIMIT :rows

-- statement: janky_frames
SELECT process_label(upid) AS label, * FROM janky_frame ORDER BY dur DESC, ts LIMIT :rows

-- statement: storms
SELECT name, processes, mean_dur, ts, dur, process_label(parent_upid) AS parent, parent_upid AS upid
FROM process_storm ORDER BY processes DESC, name LIMIT :rows

-- statement: histogram
SELECT low_dur, high_dur, count, max_id AS slice_id FROM slice_histogram(:name)
