-- The line at the top of the viewer.
WITH warning AS (SELECT name, description FROM stats WHERE severity != 'info' AND value > 0)
SELECT (SELECT count(*) FROM timeline_cpu) AS cpus,
       (SELECT count(*) FROM thread WHERE is_idle IS NOT 1) AS threads,
       (SELECT count(DISTINCT name) FROM warning) AS warnings,
       (SELECT description FROM warning ORDER BY name NOT GLOB '*cut*' AND name NOT GLOB '*truncat*' LIMIT 1) AS first_warning,
       (SELECT trace_start() - int_value FROM metadata WHERE name = 'whole_trace_start_ns') AS window_offset
