-- Without scheduling data there are none, which saves looking.
CREATE VIEW _kernel_thread AS
SELECT utid FROM (SELECT 1 FROM sched LIMIT 1) CROSS JOIN timeline_thread WHERE is_kernel;

-- The slowest outliers in programs. One that lies inside another is part of that one's story, and a system call
-- whose job is to wait is not slow.
CREATE VIEW _notable_outlier AS
WITH candidate AS MATERIALIZED (
  SELECT * FROM slice_outlier
  WHERE utid IS NOT NULL AND excess_dur >= 1000000 AND +utid NOT IN _kernel_thread
    AND NOT (name GLOB 'sys_*' AND name REGEXP 'poll|select|futex|wait|sleep|accept|recv|read|pause|suspend')
  ORDER BY excess_dur DESC LIMIT 40)
SELECT * FROM candidate c
WHERE NOT EXISTS (SELECT 1 FROM candidate o
                  WHERE o.track_id = c.track_id AND o.depth < c.depth AND c.ts BETWEEN o.ts AND o.ts + o.dur)
ORDER BY excess_dur DESC LIMIT 2;

-- The longest wait of each kind among programs. Many kernel threads wait for work in state D by design.
CREATE VIEW _notable_wait AS
SELECT w.kind, w.utid, max(w.max_dur) AS dur, w.max_id, w.count, w.total_dur,
       (SELECT ts FROM thread_state WHERE id = w.max_id) AS ts
FROM thread_waits w
WHERE w.max_dur >= 5000000 AND +w.utid NOT IN _kernel_thread
GROUP BY w.kind;

-- Tasks that held up one of Chrome's main threads for longer than a person fails to notice.
CREATE VIEW _long_task AS
SELECT s.id, s.ts, s.dur, k.utid
FROM thread t CROSS JOIN _full_track k ON k.utid = t.utid CROSS JOIN slice s ON s.track_id = k.id
WHERE t.name IN ('CrRendererMain', 'CrBrowserMain') AND s.dur >= 50000000
  AND s.name IN ('RunTask', 'ThreadControllerImpl::RunTask', 'MessageLoop::RunTask');

-- The few things that matter most, each with the place where it happened
CREATE VIEW finding(
  -- 1 for the one that matters most
  rank,
  -- 'jank', 'long_task', 'saturation', 'outlier', 'delay', 'blocked', 'storm', 'hog' or 'self_time'
  kind,
  -- What happened, in a sentence
  headline,
  -- Why, as far as the trace tells
  explanation,
  -- When it began
  ts,
  -- How long it lasted
  dur,
  -- The slice that it is about, if any
  slice_id,
  -- The state
  thread_state_id,
  -- The thread
  utid,
  -- The process
  upid) AS
WITH machine AS MATERIALIZED (
  SELECT total(busy_dur) / total(known_dur) AS share, count(*) AS cpus FROM cpu_by_cpu HAVING count(*) > 0),
busiest AS MATERIALIZED (SELECT * FROM cpu_by_thread ORDER BY cpu_dur DESC LIMIT 1),
task AS MATERIALIZED (SELECT count(*) AS tasks, max(dur) AS dur, id, ts, utid FROM _long_task HAVING count(*) > 0),
-- One that is part of the longest task, or holds it, has been told already.
outlier AS MATERIALIZED (
  SELECT * FROM _notable_outlier o
  WHERE NOT EXISTS (SELECT 1 FROM task t WHERE t.utid = o.utid AND t.ts < o.ts + o.dur AND o.ts < t.ts + t.dur)),
found(place, kind, headline, explanation, ts, dur, slice_id, thread_state_id, utid, upid) AS (
  SELECT 1, 'jank',
         format_count(frames) || ' of ' ||
           format_count((SELECT count(*) FROM actual_frame_timeline_slice a WHERE a.upid = j.upid)) ||
           ' frames of ' || process_label(upid) || iif(frames = 1, ' was', ' were') || ' janky.',
         'The longest took ' || format_duration(dur) || ', at ' || format_time(ts, 1000000) || ': ' || jank_type || '.' ||
           -- An app's threads explain only the jank that is the app's own.
           ifnull((SELECT ' ' || story FROM why_slice(j.slice_id)
                   WHERE depth = 0 AND utid IS NOT NULL AND (j.jank_type GLOB '*App Deadline*' OR j.layer_name IS NULL)), ''),
         ts, dur, slice_id, NULL, NULL, upid
  FROM (SELECT upid, count(*) AS frames, max(dur) AS dur, ts, slice_id, jank_type, layer_name FROM janky_frame
        GROUP BY upid ORDER BY sum(dur) DESC LIMIT 1) j
  UNION ALL
  SELECT 1, 'long_task',
         iif(tasks = 1, 'One task on a main thread took over 50 ms: ',
             format_count(tasks) || ' tasks on main threads took over 50 ms. The longest took ') ||
           format_duration(dur) || ' on ' || thread_label(utid) || ' at ' || format_time(ts, 1000000) || '.',
         (SELECT story FROM why_slice(t.id) WHERE depth = 0),
         ts, dur, id, NULL, utid, NULL
  FROM task t
  UNION ALL
  SELECT 2, 'saturation',
         iif(cpus = 1, 'The CPU was ', 'The ' || cpus || ' CPUs were ') || format_percent(m.share, 1) || ' busy.',
         'The busiest thread was ' || thread_label(b.utid) || ', with ' || format_percent(b.share, 1) || ' of one CPU.',
         NULL, NULL, NULL, NULL, b.utid, NULL
  FROM machine m, busiest b WHERE m.share >= 0.85 AND b.cpu_dur >= 10000000
  UNION ALL
  SELECT 3, 'outlier',
         _quoted(name) || ' took ' || format_duration(dur) || ' on ' || thread_label(utid) || ' at ' ||
           format_time(ts, 1000000) || '; the median of ' || format_count(count) || ' is ' ||
           format_duration(median_dur) || '.',
         (SELECT story FROM why_slice(o.slice_id) WHERE depth = 0),
         ts, dur, slice_id, NULL, utid, NULL
  FROM outlier o
  UNION ALL
  SELECT iif(kind = 'runnable', 4, 5), iif(kind = 'runnable', 'delay', 'blocked'),
         iif(kind = 'runnable', 'The longest wait for a CPU', 'The longest uninterruptible wait') ||
           ' of any program was ' || format_duration(dur) || ', at ' || format_time(ts, 1000000) || '.',
         (SELECT story FROM why_thread(w.utid, w.ts, w.ts + w.dur) WHERE depth = 0) ||
           iif(total_dur >= 10 * dur,
               ' In all, ' || thread_label(utid) || ' had ' || format_count(count) || ' such waits, for ' ||
                 format_duration(total_dur) || '.', '') ||
           iif(EXISTS (SELECT 1 FROM stats WHERE name = 'mismatched_sched_switch_tids' AND value > 0),
               ' The trace lacks some context switches, so the wait may have ended sooner.', ''),
         ts, dur, NULL, max_id, utid, NULL
  FROM _notable_wait w
  -- A wait that makes up most of an outlier has been told already.
  WHERE NOT EXISTS (SELECT 1 FROM outlier o
                    WHERE o.utid = w.utid AND w.ts BETWEEN o.ts AND o.ts + o.dur AND w.dur > o.dur / 2)
  UNION ALL
  SELECT 6, 'storm',
         _quoted(name) || ' was started ' || format_count(processes) || ' times in ' || format_duration(dur) || '.',
         'Each lived for ' || format_duration(mean_dur) || ' on average.' ||
           ifnull(' The commonest parent is ' || process_label(parent_upid) || '.', ''),
         ts, dur, NULL, NULL, NULL, parent_upid
  FROM (SELECT * FROM process_storm ORDER BY processes DESC LIMIT 1)
  UNION ALL
  SELECT 7, 'hog',
         thread_label(b.utid) || ' ran for ' || format_percent(b.share, 1) || ' of the time.',
         'One thread can use only one CPU, so it may be the limit.', NULL, NULL, NULL, NULL, b.utid, NULL
  FROM machine m, busiest b WHERE b.share >= 0.8 AND m.share < 0.85 AND b.cpu_dur >= 10000000
  UNION ALL
  SELECT 8, 'self_time',
         _quoted(t.name) || ' has the most time of its own: ' || format_duration(t.self_dur) ||
           iif(t.count = 1, '.', ' in ' || format_count(t.count) || ' slices.'),
         iif(t.count = 1, NULL, 'The longest took ' || format_duration(s.dur) || ', at ' || format_time(s.ts, 1000000) || '.'),
         s.ts, s.dur, s.id, NULL, NULL, NULL
  FROM (SELECT t.* FROM (SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sched)) CROSS JOIN _slice_totals t
        WHERE self_dur > 0 AND max_track_id IN (SELECT id FROM _full_track WHERE utid IS NOT NULL)
        -- A lone slice as long as the trace only marks the recording.
        ORDER BY count = 1 AND self_dur >= 0.9 * (SELECT trace_dur()), self_dur DESC LIMIT 1) t
  CROSS JOIN slice s ON s.id = t.max_id)
SELECT row_number() OVER (ORDER BY place, dur DESC) AS rank, kind, headline, explanation, ts, dur, slice_id,
       thread_state_id, utid, upid
FROM found;
