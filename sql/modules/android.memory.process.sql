INCLUDE PERFETTO MODULE counters.intervals;
INCLUDE PERFETTO MODULE linux.memory.process;
INCLUDE PERFETTO MODULE slices.with_context;

CREATE PERFETTO TABLE _oom_update AS
SELECT s.id AS oom_adj_id, s.ts AS oom_adj_ts, s.dur AS oom_adj_dur, s.track_id AS oom_adj_track_id,
       s.thread_name AS oom_adj_thread_name, str_split(s.name, '_', 1) AS oom_adj_reason,
       (SELECT name FROM slice WHERE id = s.parent_id AND dur >= 0) AS oom_adj_trigger
FROM thread_slice s WHERE s.process_name = 'system_server' AND s.name GLOB 'updateOomAdj_*';

CREATE INDEX _oom_update_by_time ON _oom_update(oom_adj_ts);

CREATE VIEW _oom_span AS
SELECT step.ts, step.dur, k.upid, CAST(step.value AS INT) AS score, cause.*
FROM counter_leading_intervals!((
  SELECT * FROM counter WHERE track_id IN (SELECT id FROM process_counter_track WHERE name = 'oom_score_adj'))) step
JOIN _full_track k ON k.id = step.track_id
LEFT JOIN _oom_update cause
  ON cause.rowid = (SELECT rowid FROM _oom_update WHERE oom_adj_ts < step.ts ORDER BY oom_adj_ts DESC LIMIT 1);

CREATE VIRTUAL TABLE _oom_and_memory USING SPAN_OUTER_JOIN(_oom_span PARTITIONED upid, _memory_span PARTITIONED upid);

-- The memory of each process over time, with how soon Android would kill it
CREATE PERFETTO TABLE memory_oom_score_with_rss_and_swap_per_process(
  -- Start of the span
  ts TIMESTAMP,
  -- Its length
  dur DURATION,
  -- Its oom_score_adj: the higher, the sooner
  score LONG,
  -- The score in words, such as foreground or cached
  bucket STRING,
  -- The process
  upid LONG,
  -- The process's name
  process_name STRING,
  -- The kernel's id
  pid LONG,
  -- The updateOomAdj slice of system_server that came last before the change
  oom_adj_id LONG,
  -- That slice's start
  oom_adj_ts TIMESTAMP,
  -- Its length
  oom_adj_dur DURATION,
  -- Its track
  oom_adj_track_id LONG,
  -- Its thread's name
  oom_adj_thread_name STRING,
  -- The reason that its name gives
  oom_adj_reason STRING,
  -- The name of the slice around it
  oom_adj_trigger STRING,
  -- Anonymous memory, in bytes
  anon_rss LONG,
  -- Memory that maps files
  file_rss LONG,
  -- Shared memory
  shmem_rss LONG,
  -- Those three together
  rss LONG,
  -- Memory that is swapped out
  swap LONG,
  -- anon_rss plus swap
  anon_rss_and_swap LONG,
  -- rss plus swap
  rss_and_swap LONG)
AS SELECT ts, dur, score,
       CASE WHEN score < 0 THEN 'system' WHEN score < 100 THEN 'foreground' WHEN score < 200 THEN 'bfgs'
            WHEN score = 200 THEN 'foreground_service' WHEN score < 250 THEN 'job' WHEN score < 900 THEN 'background'
            WHEN score >= 900 THEN 'cached' END AS bucket,
       upid, name AS process_name, pid,
       oom_adj_id, oom_adj_ts, oom_adj_dur, oom_adj_track_id, oom_adj_thread_name, oom_adj_reason, oom_adj_trigger,
       anon_rss, file_rss, shmem_rss, rss, swap, anon_rss_and_swap, rss_and_swap
FROM _oom_and_memory JOIN process USING (upid);
