INCLUDE PERFETTO MODULE linux.cpu.utilization.general;
INCLUDE PERFETTO MODULE slices.with_context;

CREATE VIEW _lasting_slice AS SELECT id, ts, dur, utid FROM thread_slice WHERE dur > 0;
CREATE VIRTUAL TABLE _clocked_slice USING SPAN_JOIN(_lasting_slice PARTITIONED utid, _clocked_stay PARTITIONED utid);

-- The CPU cycles of each slice on a thread in a range of time. They are known only for a slice that ran
-- throughout, at known frequencies.
CREATE PERFETTO FUNCTION cpu_cycles_per_thread_slice_in_interval(
  -- Start of the range
  ts TIMESTAMP,
  -- Its length
  dur DURATION)
RETURNS TABLE(
  -- The slice
  id LONG,
  -- Its name
  name STRING,
  -- Its thread
  utid LONG,
  -- The thread's name
  thread_name STRING,
  -- The process
  upid LONG,
  -- The process's name
  process_name STRING,
  -- Thousandths of a CPU cycle
  millicycles LONG,
  -- Millions of cycles
  megacycles LONG)
AS WITH part AS (
  SELECT id, freq, min(ts + dur, $ts + $dur) - max(ts, $ts) AS dur FROM _clocked_slice
  WHERE freq IS NOT NULL AND ts < $ts + $dur AND ts + dur > $ts),
used AS (SELECT id, sum(dur) AS dur, sum(dur * freq / 1000) AS millicycles FROM part GROUP BY id)
SELECT s.id, s.name, s.utid, s.thread_name, s.upid, s.process_name, millicycles, millicycles / 1000000000 AS megacycles
FROM thread_slice s
LEFT JOIN used ON used.id = s.id AND used.dur = min(s.ts + s.dur, $ts + $dur) - max(s.ts, $ts)
WHERE s.dur > 0 AND s.ts < $ts + $dur AND s.ts + s.dur > $ts;

-- The CPU cycles of each slice on a thread. They are known only for a slice that ran throughout, at known
-- frequencies.
CREATE PERFETTO TABLE cpu_cycles_per_thread_slice(
  -- The slice
  id LONG,
  -- Its name
  name STRING,
  -- Its thread
  utid LONG,
  -- The thread's name
  thread_name STRING,
  -- The process
  upid LONG,
  -- The process's name
  process_name STRING,
  -- Thousandths of a CPU cycle
  millicycles LONG,
  -- Millions of cycles
  megacycles LONG)
AS SELECT s.id, s.name, s.utid, s.thread_name, s.upid, s.process_name, millicycles, millicycles / 1000000000 AS megacycles
FROM thread_slice s
LEFT JOIN (SELECT id, sum(dur) AS dur, sum(dur * freq / 1000) AS millicycles
           FROM _clocked_slice WHERE freq IS NOT NULL GROUP BY id) used USING (id, dur);
