-- The machine and the recording, in one row
CREATE VIEW recording(
  start_ts,
  -- How long the trace lasts
  dur,
  -- The kind of file
  format,
  -- Such as Linux
  system,
  -- The kernel's release
  release,
  -- Such as x86_64
  architecture,
  -- The build's fingerprint, on Android
  android_build,
  -- How many CPUs the trace knows
  cpus,
  -- How many processes
  processes,
  -- How many threads
  threads,
  -- How many slices
  slices,
  -- How many kernel events
  kernel_events) AS
SELECT start_ts, end_ts - start_ts,
       (SELECT str_value FROM metadata WHERE name = 'trace_type'),
       (SELECT str_value FROM metadata WHERE name = 'system_name'),
       (SELECT str_value FROM metadata WHERE name = 'system_release'),
       (SELECT str_value FROM metadata WHERE name = 'system_machine'),
       -- Some devices record the C library's complaint about a long value in its place.
       (SELECT str_value FROM metadata WHERE name = 'android_build_fingerprint' AND str_value NOT GLOB 'Must use *'),
       (SELECT count(*) FROM cpu),
       (SELECT count(*) FROM process WHERE upid != 0),
       (SELECT count(*) FROM thread WHERE NOT ifnull(is_idle, 0)),
       ifnull((SELECT id + 1 FROM slice ORDER BY id DESC LIMIT 1), 0),
       ifnull((SELECT id + 1 FROM ftrace_event ORDER BY id DESC LIMIT 1), 0)
FROM trace_bounds;

-- The first wake-ups are enough to tell how the rest were recorded. A new thread's first is always there.
CREATE VIEW _wakeup_sample AS
SELECT count(*) AS wakeups, total((SELECT is_uncertain FROM wakeup(id))) AS uncertain_wakeups
FROM (SELECT id FROM thread_state s
      WHERE waker_utid IS NOT NULL AND ts IS NOT (SELECT start_ts FROM thread WHERE utid = s.utid) LIMIT 200);

-- What the trace lost or lacks, the worst first
CREATE VIEW trace_health(
  -- 'lost' by the recorder, 'skipped' on loading, 'missing' from the recording, or 'unread'
  kind,
  -- In plain words
  message) AS
WITH has AS MATERIALIZED (SELECT EXISTS (SELECT 1 FROM sched) AS scheduling, * FROM _wakeup_sample)
SELECT kind, message FROM (
  SELECT 1 + (severity = 'error') AS place, iif(severity = 'error', 'skipped', 'lost') AS kind,
         description || ' (' || format_count(total(value)) || ifnull('; ' || min(detail), '') || ').' AS message
  FROM stats WHERE severity != 'info' AND value > 0 GROUP BY name
  UNION ALL
  SELECT 3, 'missing',
         'There is no scheduling data, so nothing shows when threads ran or what they waited for. ' ||
         'For that, record the kernel events sched_switch and sched_waking too.'
  FROM has WHERE NOT scheduling
  UNION ALL
  SELECT 3, 'missing',
         'There are no wake-ups, so waits cannot be followed to their cause, and most waits for a CPU look ' ||
         'like sleep. Next time record the kernel event sched_waking too.'
  FROM has WHERE scheduling AND wakeups = 0
  UNION ALL
  SELECT 3, 'missing',
         'Wake-ups do not say whether they came from an interrupt, so a thread may be named that was only ' ||
         'interrupted. Next time record irq_handler_entry and _exit, and softirq_entry and _exit, too.'
  FROM has WHERE uncertain_wakeups > 0
  UNION ALL
  SELECT 4, 'unread',
         'The file also holds packets that are not shown: ' ||
         group_concat(ifnull(detail, 'kind ' || idx) || ' (' || format_count(value) || ')', ', ') || '.'
  FROM (SELECT * FROM stats WHERE name = 'packet_kind_not_read' AND value > 0 ORDER BY value DESC)
  HAVING count(*) > 0)
ORDER BY place;

-- The time that shares of CPU are shares of. Scheduling may have been recorded for only the last part of a trace.
CREATE VIEW _busy_span AS
SELECT end_ts - max(start_ts, ifnull((SELECT ts FROM sched WHERE id = 0), start_ts)) AS dur FROM trace_bounds;

-- Each thread's time on a CPU
CREATE VIEW cpu_by_thread(
  utid, tid, thread_name, upid,
  -- The time that it ran
  cpu_dur,
  -- That as a fraction of one CPU
  share,
  -- How often it got a CPU
  switches) AS
SELECT t.utid, t.tid, t.name, t.upid, c.dur, 1.0 * c.dur / (SELECT max(known_dur) FROM cpu_by_cpu), c.stays
FROM cpu_time() c CROSS JOIN thread t USING (utid);

-- Each process's time on a CPU. Threads whose process is not known are left out
CREATE VIEW cpu_by_process(
  upid, pid, process_name,
  -- The time that its threads ran
  cpu_dur,
  -- That as a fraction of one CPU
  share,
  -- How many of its threads ran
  threads) AS
SELECT p.upid, p.pid, p.name, CAST(total(cpu_dur) AS INTEGER), total(share), count(*)
FROM cpu_by_thread CROSS JOIN process p USING (upid)
GROUP BY p.upid;

-- A frame timeline's slices are named by serial numbers, so they are left out.
CREATE VIEW _slice_totals AS
SELECT * FROM slice_totals()
WHERE max_track_id NOT IN (SELECT id FROM _full_track WHERE type GLOB 'android_*_frame_timeline');

-- The slowest slice of each name that has five or more, if it took three times their median and 0.1 ms more
CREATE VIEW slice_outlier(
  -- The slices' name
  name,
  -- The slowest
  slice_id,
  ts,
  -- How long it took
  dur,
  -- The median of them all
  median_dur,
  -- How many they are
  count,
  -- How much longer than the median it took
  excess_dur,
  track_id, depth, utid) AS
SELECT t.name, s.id, s.ts, s.dur, t.median_dur, t.count, s.dur - t.median_dur, s.track_id, s.depth, k.utid
FROM _slice_totals t CROSS JOIN slice s ON s.id = t.max_id CROSS JOIN _full_track k ON k.id = s.track_id
WHERE t.count >= 5 AND t.median_dur > 0 AND t.max_dur / 3 >= t.median_dur AND t.max_dur - t.median_dur >= 100000
  -- One name may stand for different things, such as an operation on the CPU and its echo on the GPU.
  AND (NOT t.is_mixed OR
       s.dur / 3 >= (SELECT percentile(dur, 50) FROM slice WHERE name = t.name AND +category IS s.category AND +dur >= 0));

-- Android frames that were late or dropped. Buffer stuffing and wrong predictions alone do not count
CREATE VIEW janky_frame(
  slice_id, ts, dur, upid,
  -- The surface that it was drawn on; NULL for a frame of the whole display
  layer_name,
  -- What went wrong, such as App Deadline Missed
  jank_type,
  -- Whether it was shown on time, late or not at all
  present_type) AS
SELECT id, ts, dur, upid, layer_name, jank_type, present_type
FROM actual_frame_timeline_slice
WHERE jank_type REGEXP 'Deadline Missed|Scheduling|Display HAL|Unknown Jank|Dropped' OR present_type = 'Dropped Frame';

-- Programs that started 20 times or more, at least twice a second, and each time ended within a second
CREATE VIEW process_storm(
  -- The program
  name,
  -- How often it started
  processes,
  -- The first start
  ts,
  -- From then until the last one ended
  dur,
  -- The mean length of a life
  mean_dur,
  -- The process that started the most of them
  parent_upid) AS
WITH by_parent AS (
  SELECT coalesce(p.name, t.name, '(no name)') AS name, p.parent_upid, count(*) AS processes,
         min(p.start_ts) AS first_ts, max(p.end_ts) AS last_ts, total(p.end_ts - p.start_ts) AS lives
  FROM process p LEFT JOIN thread t ON t.upid = p.upid AND t.is_main_thread
  WHERE p.end_ts - p.start_ts < 1000000000
  GROUP BY 1, 2),
ranked AS (
  SELECT *, first_value(parent_upid) OVER (PARTITION BY name ORDER BY processes DESC) AS main_parent
  FROM by_parent)
SELECT name, sum(processes), min(first_ts), max(last_ts) - min(first_ts),
       CAST(total(lives) / sum(processes) AS INTEGER), main_parent
FROM ranked
GROUP BY name
HAVING sum(processes) >= 20 AND sum(processes) >= (max(last_ts) - min(first_ts)) / 500000000;
