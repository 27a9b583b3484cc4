SELECT name, depth, count(*) AS slices FROM slice WHERE name LIKE 'step 1%' GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 20
