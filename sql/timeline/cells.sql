-- What fills one line of the timeline. The viewer reads the columns by their places.

-- statement: load
SELECT cell, width, busy
FROM timeline_cells(:source, :key, :line, :start, :step, :cells)

-- statement: states
SELECT cell, width, busy AS running, runnable, blocked, sleeping
FROM timeline_cells('state', :key, 0, :start, :step, :cells)

-- statement: stays
SELECT c.cell, c.width, c.id AS sched_id, c.ts, c.dur, c.busy,
       coalesce(t.name || ' ', '') || t.tid AS name
FROM timeline_cells('cpu', :key, 0, :start, :step, :cells) c
LEFT JOIN sched s ON s.id = iif(c.dur >= :step, c.id, -1)
LEFT JOIN thread t ON t.utid = coalesce(s.utid, -1)

-- statement: slices
-- A slice that is a mere speck in its cell gives it neither a name nor a colour.
SELECT c.cell, c.width, c.id AS slice_id, c.ts, c.dur, c.busy, s.name
FROM timeline_cells('slice', :key, :line, :start, :step, :cells) c
LEFT JOIN slice s ON s.id = iif(c.dur > :step / 16 OR c.busy = 0, c.id, -1)

-- statement: frames
SELECT c.cell, c.width, c.id AS slice_id, c.ts, c.dur, c.busy, s.name,
       EXISTS (SELECT 1 FROM janky_frame WHERE slice_id = c.id) AS is_janky
FROM timeline_cells('slice', :key, :line, :start, :step, :cells) c
CROSS JOIN slice s ON s.id = c.id

-- statement: reported
SELECT c.cell, c.width, c.id AS state_id, c.ts, c.dur, c.busy, s.value AS name
FROM timeline_cells('reported', :key, 0, :start, :step, :cells) c
CROSS JOIN state s ON s.id = c.id

-- statement: kept
SELECT cell, width, id, ts, dur, busy
FROM timeline_cells('kept', :key, :line, :start, :step, :cells)

-- statement: samples
SELECT c.cell, c.width, c.id AS counter_id, s.value,
       counter_meaning((SELECT type FROM _full_track WHERE id = :key), s.value) AS meaning
FROM timeline_cells('counter', :key, 0, :start, :step, :cells) c
CROSS JOIN counter s ON s.id = c.id
