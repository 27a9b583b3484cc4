-- The args of the selection, whose kind is in :kind. An arg that holds a upid or a utid is a link, and has the
-- name of that process or thread beside it.
WITH arg AS MATERIALIZED (
  SELECT key, flat_key, int_value, display_value FROM args
  WHERE arg_set_id = CASE :kind WHEN 'slice' THEN (SELECT arg_set_id FROM slice WHERE id = :id)
                                WHEN 'sample' THEN (SELECT arg_set_id FROM counter WHERE id = :id)
                                WHEN 'thread' THEN (SELECT arg_set_id FROM thread WHERE id = :id)
                                WHEN 'process' THEN (SELECT arg_set_id FROM process WHERE id = :id)
                                WHEN 'track' THEN (SELECT source_arg_set_id FROM _full_track WHERE id = :id) END
  LIMIT 2000),
named AS MATERIALIZED (
  SELECT a.key, iif(n.annotation = 'upid', 'process', 'thread') AS link, a.int_value AS id,
         iif(n.annotation = 'upid', process_label(a.int_value), thread_label(a.int_value)) AS name
  FROM arg a JOIN arg_annotation n ON n.key = a.flat_key
  GROUP BY a.key)
SELECT a.key AS label, ifnull(a.display_value, 'null') || ifnull('  ' || n.name, '') AS value, n.link, n.id, NULL AS ts
FROM arg a LEFT JOIN named n ON n.name IS NOT NULL AND n.key = a.key
