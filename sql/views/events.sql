-- Another name for ftrace_event
CREATE VIEW raw AS SELECT * FROM ftrace_event;

-- Another name for sched
CREATE VIEW sched_slice AS SELECT id, ts, dur, cpu, utid, end_state, priority, ucpu FROM sched;

-- Another name for slice
CREATE VIEW slices AS SELECT * FROM slice;

-- Slices that take no time
CREATE VIEW instant AS SELECT ts, track_id, name, arg_set_id FROM slice WHERE dur = 0;

-- Counter samples with their track's name
CREATE VIEW counters AS
SELECT counter.*, track.name, track.unit FROM counter JOIN _full_track track ON track.id = counter.track_id;

-- Another name for cpu_freq
CREATE VIEW cpu_available_frequencies AS SELECT id, cpu, freq, ucpu FROM cpu_freq;

-- One row: the machine that was traced
CREATE VIEW machine AS
SELECT 0 AS id, 0 AS raw_id, NULL AS name,
       max(iif(name = 'system_name', str_value, NULL)) AS sysname,
       max(iif(name = 'system_release', str_value, NULL)) AS release,
       max(iif(name = 'system_version', str_value, NULL)) AS version,
       max(iif(name = 'system_machine', str_value, NULL)) AS arch,
       max(iif(name = 'system_num_cpus', int_value, NULL)) AS num_cpus,
       max(iif(name = 'android_build_fingerprint', str_value, NULL)) AS android_build_fingerprint,
       max(iif(name = 'android_device_manufacturer', str_value, NULL)) AS android_device_manufacturer,
       max(iif(name = 'android_sdk_version', int_value, NULL)) AS android_sdk_version,
       max(iif(name = 'system_ram_bytes', int_value, NULL)) AS system_ram_bytes,
       max(iif(name = 'system_ram_gb', int_value, NULL)) AS system_ram_gb
FROM metadata;
