-- Every moment at which one of a process's four sizes was sampled, with the latest value of each.
CREATE PERFETTO TABLE _memory_step AS
WITH sample AS (
  SELECT k.upid, c.ts,
         max(c.id) FILTER (WHERE k.name = 'mem.rss.anon') AS anon, max(c.id) FILTER (WHERE k.name = 'mem.rss.file') AS file,
         max(c.id) FILTER (WHERE k.name = 'mem.rss.shmem') AS shmem, max(c.id) FILTER (WHERE k.name = 'mem.swap') AS swap
  FROM process_counter_track k JOIN counter c ON c.track_id = k.id
  WHERE k.name IN ('mem.rss.anon', 'mem.rss.file', 'mem.rss.shmem', 'mem.swap')
  GROUP BY k.upid, c.ts),
latest AS (
  SELECT upid, ts, lead(ts) OVER by_time AS next_ts, max(anon) OVER by_time AS anon, max(file) OVER by_time AS file,
         max(shmem) OVER by_time AS shmem, max(swap) OVER by_time AS swap
  FROM sample WINDOW by_time AS (PARTITION BY upid ORDER BY ts))
SELECT upid, ts, coalesce(next_ts, end_ts + 1, trace_end() + 1) - ts AS dur,
       (SELECT CAST(value AS INT) FROM counter WHERE id = anon) AS anon_rss,
       (SELECT CAST(value AS INT) FROM counter WHERE id = file) AS file_rss,
       (SELECT CAST(value AS INT) FROM counter WHERE id = shmem) AS shmem_rss,
       (SELECT CAST(value AS INT) FROM counter WHERE id = swap) AS swap
FROM latest JOIN process USING (upid);

CREATE VIEW _memory_span AS
SELECT *, rss + coalesce(swap, 0) AS rss_and_swap, anon_rss + coalesce(swap, 0) AS anon_rss_and_swap
FROM (SELECT *, anon_rss + file_rss + coalesce(shmem_rss, 0) AS rss FROM _memory_step);

-- The memory of each process over time
CREATE PERFETTO VIEW memory_rss_and_swap_per_process(
  -- Start of the span
  ts TIMESTAMP,
  -- Its length
  dur DURATION,
  -- The process
  upid LONG,
  -- The kernel's id
  pid LONG,
  -- The process's name
  process_name STRING,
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
AS SELECT ts, dur, upid, pid, name AS process_name, anon_rss, file_rss, shmem_rss, rss, swap, anon_rss_and_swap, rss_and_swap
FROM _memory_span JOIN process USING (upid);
