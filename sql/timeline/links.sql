-- Steps from the selection along wake-ups and flows. Each gives at most one row: where to go, with the
-- columns that name a place, and a note for the user. A row that names no place is only a note.

-- statement: moment
-- The state that the selection's thread is in at the cursor. If the selection is a slice that is running
-- then, its longest wait matters more.
WITH own AS (
  SELECT utid FROM sched WHERE :kind = 'sched' AND id = :id
  UNION ALL SELECT t.utid FROM slice s JOIN _full_track t ON t.id = s.track_id WHERE :kind = 'slice' AND s.id = :id
  UNION ALL SELECT :id WHERE :kind = 'thread'
)
SELECT id AS thread_state_id
FROM (
  SELECT :id AS id, 0 AS rank, 0 AS dur WHERE :kind = 'thread_state'
  UNION ALL
  SELECT c.id, 2 * (c.busy > 0), c.dur FROM own CROSS JOIN timeline_cells('state', own.utid, 0, :cursor, 1, 1) c
  UNION ALL
  SELECT s.id, 1, s.dur FROM own CROSS JOIN thread_state s
  WHERE :kind = 'slice' AND s.utid = own.utid AND s.ts BETWEEN :ts AND :ts + :dur - 1
    AND s.state NOT IN ('Running', 'R', 'R+')
)
ORDER BY rank, dur DESC
LIMIT 1

-- statement: flow_back
SELECT slice_out AS slice_id FROM flow WHERE slice_in = :id ORDER BY id LIMIT 1

-- statement: flow_on
SELECT slice_in AS slice_id FROM flow WHERE slice_out = :id ORDER BY id LIMIT 1

-- statement: waker
-- A wake-up is recorded on the runnable state that it starts: the one before a run, or after a sleep.
WITH wake AS (
  SELECT w.*
  FROM thread_state s
  CROSS JOIN thread_state w ON w.id = iif(s.waker_utid IS NOT NULL OR s.state IN ('R', 'R+'), s.id,
    (SELECT id FROM timeline_next('state', s.utid, 0, s.ts, s.id, iif(s.state = 'Running', -1, 1))))
  WHERE s.id = :id AND w.waker_utid IS NOT NULL
)
SELECT iif(t.is_idle, NULL, w.waker_id) AS thread_state_id, iif(t.is_idle, NULL, t.utid) AS utid,
       iif(t.is_idle, NULL, w.ts) AS ts,
       CASE WHEN t.is_idle THEN 'Woken by an interrupt, on a CPU that was idle'
            WHEN w.irq_context THEN 'Woken by an interrupt; this thread only happened to be running'
       END AS note
FROM wake w CROSS JOIN thread t ON t.utid = w.waker_utid

-- statement: woken
-- The first thread that the selection woke from the cursor on, or else the last one before it.
SELECT w.id AS thread_state_id
FROM thread_state s
CROSS JOIN thread_state w ON w.ts BETWEEN :ts AND :ts + :dur AND +w.waker_utid = s.utid
WHERE s.id = :id
ORDER BY w.ts < :cursor, abs(w.ts - :cursor)
LIMIT 1
