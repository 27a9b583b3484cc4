INCLUDE PERFETTO MODULE counters.intervals;

-- The power rails that were measured
CREATE PERFETTO VIEW android_power_rails_metadata(
  -- The rail's track name
  power_rail_name STRING,
  -- What the hardware calls it
  raw_power_rail_name STRING,
  -- Its common name, if it has one
  friendly_name STRING,
  -- Its counter track
  track_id LONG,
  -- The part of the device that it feeds
  subsystem_name STRING,
  -- NULL: a trace holds one machine
  machine_id LONG)
AS SELECT name AS power_rail_name, extract_arg(source_arg_set_id, 'raw_name') AS raw_power_rail_name,
       regexp_extract(name, '^power\.rails\.(.*)') AS friendly_name, id AS track_id,
       extract_arg(source_arg_set_id, 'subsystem_name') AS subsystem_name, machine_id
FROM counter_track WHERE type = 'power_rails';

-- The energy used on each power rail over time
CREATE PERFETTO TABLE android_power_rails_counters(
  -- The counter sample
  id LONG,
  -- Start of the span
  ts TIMESTAMP,
  -- Its length
  dur DURATION,
  -- The rail's track name
  power_rail_name STRING,
  -- What the hardware calls it
  raw_power_rail_name STRING,
  -- At the start, in microwatt-seconds
  energy_since_boot DOUBLE,
  -- At the end
  energy_since_boot_at_end DOUBLE,
  -- Over the span, in milliwatts
  average_power DOUBLE,
  -- Energy used since the sample before
  energy_delta DOUBLE,
  -- The counter track
  track_id LONG,
  -- Same as energy_since_boot
  value DOUBLE)
AS SELECT id, ts, dur, power_rail_name, raw_power_rail_name, value AS energy_since_boot,
       next_value AS energy_since_boot_at_end, (next_value - value) / dur * 1e6 AS average_power,
       delta_value AS energy_delta, track_id, value
FROM counter_leading_intervals!((
  SELECT * FROM counter WHERE track_id IN (SELECT track_id FROM android_power_rails_metadata)))
JOIN android_power_rails_metadata USING (track_id);
