INCLUDE PERFETTO MODULE counters.intervals;

-- Each CPU's frequency over time
CREATE PERFETTO TABLE cpu_frequency_counters(
  -- The counter sample
  id LONG,
  -- Its track
  track_id LONG,
  -- When the frequency was set
  ts TIMESTAMP,
  -- How long it held
  dur DURATION,
  -- In kHz
  freq LONG,
  -- Same as cpu
  ucpu LONG,
  -- The CPU
  cpu LONG)
AS SELECT step.id, step.track_id, step.ts, step.dur, CAST(step.value AS INT) AS freq, k.cpu AS ucpu, k.cpu
FROM counter_leading_intervals!((
  SELECT * FROM counter WHERE track_id IN (SELECT id FROM cpu_counter_track WHERE name = 'cpufreq'))) step
JOIN _full_track k ON k.id = step.track_id;
