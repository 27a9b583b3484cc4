INCLUDE PERFETTO MODULE linux.cpu.utilization.general;
INCLUDE PERFETTO MODULE time.conversion;

CREATE PERFETTO MACRO _cycles_by_process(stays TableOrSubquery, awake Expr) RETURNS TableOrSubquery AS (
  SELECT upid, millicycles, millicycles / 1000000000 AS megacycles, runtime, awake_runtime, min_freq, max_freq,
         millicycles / (clocked_time / 1000) AS avg_freq
  FROM (SELECT upid, sum(dur * freq / 1000) AS millicycles, sum(dur) AS runtime, sum($awake) AS awake_runtime,
               min(freq) AS min_freq, max(freq) AS max_freq, sum(dur) FILTER (WHERE freq IS NOT NULL) AS clocked_time
        FROM $stays WHERE upid IS NOT NULL GROUP BY upid));

-- The CPU time and cycles of each process
CREATE PERFETTO TABLE cpu_cycles_per_process(
  -- The process
  upid LONG,
  -- Thousandths of a CPU cycle; NULL if no frequency is known
  millicycles LONG,
  -- Millions of cycles
  megacycles LONG,
  -- Time on a CPU
  runtime DURATION,
  -- Lowest frequency, in kHz
  min_freq LONG,
  -- Highest frequency
  max_freq LONG,
  -- Mean frequency, by time
  avg_freq LONG)
AS SELECT upid, millicycles, megacycles, runtime, min_freq, max_freq, avg_freq
FROM _cycles_by_process!(_clocked_stay, NULL);

-- The CPU time and cycles of each process in a range of time
CREATE PERFETTO FUNCTION cpu_cycles_per_process_in_interval(
  -- Start of the range
  ts TIMESTAMP,
  -- Its length
  dur DURATION)
RETURNS TABLE(
  -- The process
  upid LONG,
  -- Thousandths of a CPU cycle; NULL if no frequency is known
  millicycles LONG,
  -- Millions of cycles
  megacycles LONG,
  -- Time on a CPU
  runtime DURATION,
  -- The same, less any time that the machine was suspended
  awake_runtime DURATION,
  -- Lowest frequency, in kHz
  min_freq LONG,
  -- Highest frequency
  max_freq LONG,
  -- Mean frequency, by time
  avg_freq LONG)
AS SELECT * FROM _cycles_by_process!(_clocked_stays_between($ts, $ts + $dur), to_monotonic(ts + dur) - to_monotonic(ts));

-- How busy each process was in a range of time
CREATE PERFETTO FUNCTION cpu_process_utilization_in_interval(
  -- Start of the range
  ts TIMESTAMP,
  -- Its length
  dur DURATION)
RETURNS TABLE(
  -- The process
  upid LONG,
  -- Its name
  process_name STRING,
  -- Time on a CPU while the machine was awake
  awake_dur DURATION,
  -- Percent of all CPUs
  awake_utilization DOUBLE,
  -- Percent of one CPU
  awake_unnormalized_utilization DOUBLE)
AS SELECT upid, name AS process_name, awake_runtime AS awake_dur,
       round(percent / (SELECT max(cpu) + 1 FROM cpu), 6) AS awake_utilization,
       round(percent, 6) AS awake_unnormalized_utilization
FROM (SELECT *, 100.0 * awake_runtime / (to_monotonic($ts + $dur) - to_monotonic($ts)) AS percent
      FROM cpu_cycles_per_process_in_interval($ts, $dur))
JOIN process USING (upid);

-- How busy one process was in each period in which it ran
CREATE PERFETTO FUNCTION cpu_process_utilization_per_period(
  -- The length of a period
  interval DURATION,
  -- The process
  upid LONG)
RETURNS TABLE(
  -- Start of the period
  ts TIMESTAMP,
  -- Share of all CPUs, from 0 to 1
  utilization DOUBLE,
  -- Share of one CPU
  unnormalized_utilization DOUBLE)
AS WITH RECURSIVE part(period, first, last) AS (
  SELECT ts / $interval * $interval, ts, ts + dur FROM _busy_stay WHERE upid = $upid AND $interval > 0
  UNION ALL
  SELECT period + $interval, period + $interval, last FROM part WHERE last > period + $interval)
SELECT ts, share / (SELECT max(cpu) + 1 FROM sched) AS utilization, share AS unnormalized_utilization
FROM (SELECT period AS ts, total(min(last, period + $interval) - first) / $interval AS share FROM part GROUP BY period);

-- How busy one process was in each second in which it ran
CREATE PERFETTO FUNCTION cpu_process_utilization_per_second(
  -- The process
  upid LONG)
RETURNS TABLE(
  -- Start of the period
  ts TIMESTAMP,
  -- Share of all CPUs, from 0 to 1
  utilization DOUBLE,
  -- Share of one CPU
  unnormalized_utilization DOUBLE)
AS SELECT * FROM cpu_process_utilization_per_period(1000000000, $upid);
