-- Slices on threads, with their thread and process
CREATE VIEW thread_slice AS
SELECT s.id, s.ts, s.dur, s.category, s.name, s.track_id, k.name AS track_name,
       t.name AS thread_name, t.utid, t.tid, t.is_main_thread, p.name AS process_name, p.upid, p.pid,
       s.depth, s.parent_id, s.arg_set_id, s.thread_ts, s.thread_dur
FROM slice s
JOIN thread_track k ON k.id = s.track_id
JOIN thread t ON t.utid = k.utid
LEFT JOIN process p ON p.upid = t.upid;

-- Slices that belong to a process as a whole, with that process
CREATE VIEW process_slice AS
SELECT s.id, s.ts, s.dur, s.category, s.name, s.track_id, k.name AS track_name,
       p.name AS process_name, p.upid, p.pid, s.depth, s.parent_id, s.arg_set_id, s.thread_ts, s.thread_dur
FROM slice s
JOIN process_track k ON k.id = s.track_id
JOIN process p ON p.upid = k.upid;

-- The slices of both thread_slice and process_slice
CREATE VIEW thread_or_process_slice AS
SELECT s.id, s.ts, s.dur, s.category, s.name, s.track_id, k.name AS track_name,
       t.name AS thread_name, t.utid, t.tid, p.name AS process_name, p.upid, p.pid,
       s.depth, s.parent_id, s.arg_set_id
FROM slice s
JOIN _full_track k ON k.id = s.track_id
LEFT JOIN thread t ON t.utid = k.utid
LEFT JOIN process p ON p.upid = coalesce(k.upid, t.upid)
WHERE coalesce(k.utid, k.upid) IS NOT NULL;
