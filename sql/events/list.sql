-- The Events screen.
SELECT e.ts, e.place, e.kind, e.cpu,
       coalesce(t.name, owner.name, track.name) AS thread, t.tid, e.name, e.dur, e.details,
       s.id AS slice_id, iif(t.is_idle, NULL, e.utid) AS utid
FROM events_around(:ts, :place, :count, :count, :filter) e
LEFT JOIN thread t ON t.utid = e.utid
LEFT JOIN slice s ON s.id = iif(e.kind = 'slice', e.id, NULL)
LEFT JOIN _full_track track ON track.id = s.track_id
LEFT JOIN process owner ON owner.upid = track.upid
ORDER BY e.ts, e.place
