INCLUDE PERFETTO MODULE slices.with_context;

-- What a new process was started for is the first component that it creates after binding its application.
CREATE VIEW _app_step AS
SELECT id, ts, dur, track_id, name, upid, pid, process_name,
       CASE str_split(name, ':', 0) WHEN 'performCreate' THEN 'activity' WHEN 'serviceCreate' THEN 'service'
                                    WHEN 'broadcastReceiveComp' THEN 'broadcast' END AS reason,
       lead(id) OVER (PARTITION BY track_id ORDER BY ts) AS next_id
FROM thread_slice WHERE name REGEXP '^(bindApplication$|(performCreate|serviceCreate|broadcastReceiveComp):)';

CREATE PERFETTO TABLE _process_request AS
SELECT ts, dur, trim(substr(name, length('Start proc:') + 1)) AS process_name
FROM thread_slice WHERE process_name = 'system_server' AND name GLOB 'Start proc:*';

-- The cold starts of apps' processes
CREATE PERFETTO TABLE android_app_process_starts(
  -- The bindApplication slice
  start_id LONG,
  -- The slice of the first component; NULL for a provider
  id LONG,
  -- That slice's track
  track_id LONG,
  -- The process's name
  process_name STRING,
  -- The kernel's id
  pid LONG,
  -- The process
  upid LONG,
  -- The component
  intent STRING,
  -- activity, service, broadcast or provider
  reason STRING,
  -- When system_server asked for the process
  proc_start_ts TIMESTAMP,
  -- How long asking took
  proc_start_dur DURATION,
  -- When bindApplication began
  bind_app_ts TIMESTAMP,
  -- How long it took
  bind_app_dur DURATION,
  -- When the component's slice began
  intent_ts TIMESTAMP,
  -- How long it took
  intent_dur DURATION,
  -- From the request to the end of the last of these
  total_dur DURATION)
AS WITH step AS MATERIALIZED (SELECT * FROM _app_step)
SELECT bind.id AS start_id, first.id, first.track_id, bind.process_name, bind.pid, bind.upid,
       iif(first.reason = 'service', regexp_extract(first.name, '^[^=]*=[^=]*=([^ =]*)'),
           substr(first.name, instr(first.name, ':') + 1)) AS intent,
       coalesce(first.reason, 'provider') AS reason, request.ts AS proc_start_ts, request.dur AS proc_start_dur,
       bind.ts AS bind_app_ts, bind.dur AS bind_app_dur, first.ts AS intent_ts, first.dur AS intent_dur,
       coalesce(first.ts + first.dur, bind.ts + bind.dur) - request.ts AS total_dur
FROM step bind
LEFT JOIN step first ON first.id = bind.next_id AND first.reason IS NOT NULL
JOIN _process_request request ON request.rowid = (
  SELECT rowid FROM _process_request WHERE process_name = bind.process_name AND ts < bind.ts ORDER BY ts DESC LIMIT 1)
WHERE bind.reason IS NULL;
