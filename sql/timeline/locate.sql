-- When an event is, whose row it is on, and on which line of that.
SELECT s.ts, iif(s.dur < 0, max(trace_end() - s.ts, 0), s.dur) AS dur, t.track_group_id AS owner,
       f.first_line + s.depth AS line
FROM slice s CROSS JOIN _full_track t ON t.id = s.track_id CROSS JOIN timeline_track(t.id) f
WHERE :kind = 'slice' AND s.id = :id
UNION ALL
SELECT d.ts, d.dur, s.utid, 0
FROM thread_state s CROSS JOIN timeline_span('state', s.id) d
WHERE :kind = 'thread_state' AND s.id = :id
UNION ALL
SELECT d.ts, d.dur, s.cpu, 0
FROM sched s CROSS JOIN timeline_span('cpu', s.id) d
WHERE :kind = 'sched' AND s.id = :id
UNION ALL
SELECT ts, 0, track_id, 0 FROM counter WHERE :kind = 'counter' AND id = :id
