-- The rows of the timeline. The viewer reads the columns by their places.

-- statement: warm_up
-- Builds the summaries of events on one thread, while another builds the tree.
SELECT count(*)
FROM (SELECT 'state' AS name UNION ALL VALUES ('slice'), ('counter')) source
CROSS JOIN timeline_cells(source.name, -1, 0, 0, 1, 1)

-- statement: span
SELECT dur FROM _busy_span

-- statement: cpus
SELECT cpu, max(busy) AS busy
FROM (SELECT cpu, busy FROM timeline_cpu UNION ALL SELECT cpu, NULL FROM _full_track WHERE cpu IS NOT NULL)
GROUP BY cpu

-- statement: processes
-- A process with no name is known by its main thread's. The kernel's own have no rows, only their threads.
WITH member AS (
  SELECT t.upid, max(f.is_kernel) AS is_kernel, max(iif(t.is_main_thread, t.name, NULL)) AS main_name
  FROM timeline_thread f CROSS JOIN thread t ON t.utid = f.utid
  GROUP BY t.upid
)
-- Of a title such as "nginx: worker", only the first word and its colon are recorded as the name.
SELECT p.upid, coalesce(nullif(rtrim(p.name, ':'), ''), m.main_name, 'process') AS name,
       CAST(p.pid AS TEXT) AS pid,
       p.sort_order, p.parent_upid
FROM _full_process p LEFT JOIN member m USING (upid)
WHERE m.is_kernel = 0 OR (m.upid IS NULL AND (p.upid > 0 OR p.upid IN (SELECT upid FROM _full_track)))

-- statement: threads
SELECT t.utid, coalesce(nullif(t.name, ''), 'thread') AS name, CAST(t.tid AS TEXT) AS tid, t.sort_order, t.upid,
       f.is_kernel, f.busy
FROM timeline_thread f CROSS JOIN _full_thread t ON t.utid = f.utid

-- statement: tracks
-- One row for each group of tracks. One with no name is its owner's own, and the deepest of those goes first.
-- Counters that a recorder adds to every process or thread are set aside, under their process, with
-- resident memory first.
WITH grouped AS (SELECT track_group_id AS id, group_concat(id) AS members FROM _full_track GROUP BY track_group_id)
SELECT t.id, coalesce(clocked.name, t.name, iif(t.is_counter, 'counter', 'slices')) AS name,
       coalesce(t.sort_order, iif(t.name = 'mem.rss', 0, NULL)) AS sort_order,
       iif(clocked.utid IS NULL, (SELECT track_group_id FROM _full_track WHERE id = t.parent_id), NULL) AS parent_id,
       iif(clocked.utid IS NULL, t.utid, NULL) AS utid, coalesce(clocked.upid, t.upid) AS upid, t.cpu,
       t.name IS NULL AS is_own, g.members, max(f.lines, f.has_states) AS lines, f.has_states, f.lowest, f.highest,
       iif(counter_meaning(t.type, f.highest) IS NULL, NULL, '') AS scale,
       t.upid IS NOT NULL AND (t.name GLOB 'mem.*' OR t.name = 'oom_score_adj') AS is_memory,
       clocked.utid IS NOT NULL AS is_clock, t.type GLOB 'android_*_frame_timeline' AS is_frames
FROM grouped g CROSS JOIN _full_track t ON t.id = g.id CROSS JOIN timeline_track(t.id) f
LEFT JOIN thread clocked ON clocked.utid = iif(t.is_counter AND t.name = 'thread_time', t.utid, NULL)
ORDER BY f.lines DESC
