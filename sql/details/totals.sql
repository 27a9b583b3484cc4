-- Totals over the time from :from to :to. :utids, :cpus and :track_ids are JSON arrays of what the range covers.

-- statement: contents
-- Which kinds of total there is anything to show for.
SELECT (:cpus != '[]' OR :utids != '[]') AND EXISTS (SELECT 1 FROM sched) AS has_cpu,
       :utids != '[]' AND EXISTS (SELECT 1 FROM thread_state) AS has_states,
       EXISTS (SELECT 1 FROM json_each(:track_ids) j CROSS JOIN _full_track t ON t.id = j.value WHERE NOT t.is_counter) AS has_slices,
       EXISTS (SELECT 1 FROM json_each(:track_ids) j CROSS JOIN _full_track t ON t.id = j.value WHERE t.is_counter) AS has_counters

-- statement: threads
SELECT thread_label(utid) AS thread, process_label(t.upid) AS process, c.dur AS cpu_dur,
       1.0 * c.dur / (:to - :from) AS share, c.stays, utid
FROM cpu_time(:from, :to, :cpus, :utids) c CROSS JOIN thread t USING (utid)
ORDER BY cpu_dur DESC, utid

-- statement: processes
SELECT ifnull(process_label(t.upid), '(not known)') AS process, CAST(total(c.dur) AS INTEGER) AS cpu_dur,
       total(c.dur) / (:to - :from) AS share, count(*) AS threads, t.upid
FROM cpu_time(:from, :to, :cpus, :utids) c CROSS JOIN thread t USING (utid)
GROUP BY t.upid ORDER BY cpu_dur DESC, t.upid

-- statement: states
WITH spent AS MATERIALIZED (
  SELECT j.value AS utid, c.busy, c.runnable, c.blocked, c.sleeping
  FROM json_each(:utids) j CROSS JOIN timeline_cells('state', j.value, 0, :from, max(:to - :from, 1), 1) c)
SELECT thread_label(utid) AS thread, busy AS running_dur, runnable AS runnable_dur, blocked AS blocked_dur,
       sleeping AS sleeping_dur, utid
FROM spent
UNION ALL
SELECT 'all ' || format_count(count(*)) || ' threads', total(busy), total(runnable), total(blocked), total(sleeping), NULL
FROM spent HAVING count(*) > 1
ORDER BY running_dur DESC, utid

-- statement: slices
SELECT name, count, total_dur, self_dur, median_dur, max_dur, max_id AS slice_id
FROM slice_totals(:from, :to, :track_ids) ORDER BY total_dur DESC, name

-- statement: counters
SELECT coalesce(t.name, t.type) AS counter,
       coalesce(thread_label(t.utid), process_label(t.upid), 'CPU ' || t.cpu) AS owner,
       c.min_value, c.mean_value, c.max_value, c.last_value - c.first_value AS change, c.samples, c.max_id AS counter_id
FROM json_each(:track_ids) j CROSS JOIN _full_track t ON t.id = j.value CROSS JOIN counter_totals(t.id, :from, :to) c
-- Where the numbers stand for states, they have no mean.
WHERE t.is_counter AND counter_meaning(t.type, c.max_value) IS NULL

-- statement: keys
-- The keys to group by, from the first slices of the range. An arg that names a process or a thread gives the key
-- of that name too.
WITH found AS MATERIALIZED (
  SELECT a.key, a.flat_key, count(*) AS slices, min(a.display_value) AS example, min(s.arg_set_id) AS arg_set_id
  FROM (SELECT arg_set_id FROM slice
        WHERE track_id IN (SELECT value FROM json_each(:track_ids)) AND ts < :to AND (dur < 0 OR ts + dur >= :from)
          AND arg_set_id IS NOT NULL LIMIT 5000) s
  CROSS JOIN args a ON a.arg_set_id = s.arg_set_id
  GROUP BY a.key),
names AS (
  SELECT substr(f.key, 1, length(f.key) - 4) || iif(n.annotation = 'upid', 'process_name', 'thread_name') AS key,
         f.slices, f.arg_set_id
  FROM found f JOIN arg_annotation n ON n.key = f.flat_key WHERE f.key GLOB '*' || n.annotation)
SELECT key, slices, example FROM found
UNION ALL
SELECT key, slices, extract_arg(arg_set_id, key) FROM names
ORDER BY slices DESC, key

-- statement: by_arg
SELECT extract_arg(s.arg_set_id, :key) AS value, count(*) AS count, total(b.dur) AS total_dur,
       total(b.self_dur) AS self_dur, max(b.dur) AS max_dur, b.id AS slice_id
FROM slices_between(:from, :to, :track_ids) b CROSS JOIN slice s ON s.id = b.id
WHERE value IS NOT NULL
GROUP BY 1 ORDER BY total_dur DESC, 1
