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
SELECT counter.*, track.name, track.unit FROM counter JOIN track ON track.id = counter.track_id;

-- Another name for cpu_freq
CREATE VIEW cpu_available_frequencies AS SELECT id, cpu, freq, ucpu FROM cpu_freq;
