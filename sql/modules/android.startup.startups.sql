INCLUDE PERFETTO MODULE android.process_metadata;
INCLUDE PERFETTO MODULE slices.with_context;

-- Since Android 13 a launch is a slice "launchingActivity#N", and an instant "launchingActivity#N:completed-TYPE:PACKAGE".
CREATE VIEW _numbered_launch AS
SELECT DISTINCT CAST(str_split(launch.name, '#', 1) AS INT) AS startup_id, launch.ts, launch.dur,
       str_split(done.name, ':', 2) AS package,
       regexp_extract(done.name, ':completed-(hot|warm|cold):') AS startup_type
FROM slice launch JOIN (SELECT name FROM slice WHERE dur = 0 AND name GLOB 'launchingActivity#*:completed*:*') done
  ON str_split(done.name, ':', 0) = launch.name
WHERE launch.name GLOB 'launchingActivity#*' AND launch.dur > 0 AND done.name NOT GLOB '*:completed-same-process:*';

-- Before, it is a slice "launching: PACKAGE". Since Android 10 an earlier marker tells when the intent arrived.
CREATE VIEW _named_launch AS
SELECT row_number() OVER (ORDER BY ts) - 1 AS startup_id, ts, ts_end - ts AS dur, package, NULL AS startup_type
FROM (SELECT coalesce((SELECT max(ts) FROM slice
                       WHERE name = 'MetricsLogger:launchObserverNotifyIntentStarted' AND ts <= s.ts), s.ts) AS ts,
             s.ts + s.dur AS ts_end, substr(s.name, length('launching: ') + 1) AS package
      FROM process_slice s
      WHERE s.name GLOB 'launching: *' AND s.dur >= 0 AND coalesce(s.process_name, 'system_server') = 'system_server');

CREATE PERFETTO TABLE _launch AS
SELECT * FROM _numbered_launch
UNION ALL SELECT * FROM _named_launch WHERE NOT EXISTS (SELECT 1 FROM _numbered_launch);

-- The processes that launches took place in
CREATE PERFETTO TABLE android_startup_processes(
  -- The launch
  startup_id LONG,
  -- The process
  upid LONG,
  -- The kernel's id
  pid LONG,
  -- cold, warm or hot
  startup_type STRING)
AS SELECT l.startup_id, p.upid, p.pid,
       coalesce(l.startup_type, CASE WHEN NOT max(s.name = 'activityStart') THEN 'hot'
                                     WHEN max(s.name = 'bindApplication') THEN 'cold' ELSE 'warm' END) AS startup_type
FROM _launch l
JOIN android_process_metadata p
  ON iif(EXISTS (SELECT 1 FROM package_list), p.package_name = l.package, instr(p.process_name, l.package) = 1)
JOIN thread_slice s ON s.upid = p.upid AND s.is_main_thread AND s.ts >= l.ts AND s.ts < l.ts + l.dur
WHERE s.name IN ('bindApplication', 'activityStart', 'activityResume')
GROUP BY l.startup_id, p.upid HAVING max(s.name = 'activityResume');

-- The launches of apps' activities
CREATE PERFETTO VIEW android_startups(
  -- The launch
  startup_id LONG,
  -- When it began
  ts TIMESTAMP,
  -- When it ended
  ts_end TIMESTAMP,
  -- How long it took
  dur DURATION,
  -- The app
  package STRING,
  -- cold, warm or hot
  startup_type STRING)
AS SELECT startup_id, ts, ts + dur AS ts_end, dur, package,
       coalesce(startup_type, (SELECT max(startup_type) FROM android_startup_processes p
                               WHERE p.startup_id = l.startup_id)) AS startup_type
FROM _launch l;

-- The threads of the processes that launches took place in
CREATE PERFETTO VIEW android_startup_threads(
  -- The launch
  startup_id LONG,
  -- When it began
  ts TIMESTAMP,
  -- How long it took
  dur DURATION,
  -- The process
  upid LONG,
  -- The kernel's id
  pid LONG,
  -- The thread
  utid LONG,
  -- The kernel's id for it
  tid LONG,
  -- Its name
  thread_name STRING,
  -- 1 for the process's first thread
  is_main_thread BOOL)
AS SELECT startup_id, ts, dur, upid, pid, utid, tid, name AS thread_name, is_main_thread
FROM _launch JOIN android_startup_processes USING (startup_id) JOIN thread USING (upid);
