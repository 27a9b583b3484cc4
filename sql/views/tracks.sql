-- Tracks of slices that belong to a thread
CREATE VIEW thread_track AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, utid
FROM _full_track WHERE is_counter = 0 AND utid IS NOT NULL;

-- Tracks of slices that belong to a process
CREATE VIEW process_track AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, upid
FROM _full_track WHERE is_counter = 0 AND upid IS NOT NULL;

-- Tracks of slices that belong to a CPU
CREATE VIEW cpu_track AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, cpu
FROM _full_track WHERE is_counter = 0 AND cpu IS NOT NULL;

-- Tracks of counter samples
CREATE VIEW counter_track AS
SELECT id, name, parent_id, type, dimension_arg_set_id, source_arg_set_id, machine_id, unit, description
FROM _full_track WHERE is_counter = 1;

-- Counter tracks that belong to a thread
CREATE VIEW thread_counter_track AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, unit, description, utid
FROM _full_track WHERE is_counter = 1 AND utid IS NOT NULL;

-- Counter tracks that belong to a process
CREATE VIEW process_counter_track AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, unit, description, upid
FROM _full_track WHERE is_counter = 1 AND upid IS NOT NULL;

-- Counter tracks that belong to a CPU
CREATE VIEW cpu_counter_track AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, unit, description, cpu
FROM _full_track WHERE is_counter = 1 AND cpu IS NOT NULL;
