-- What the SQL screen asks on its own account.

-- statement: catalogue
-- Every name that a query can use, the main tables first. Each table or function is followed by its columns and arguments.
WITH object AS MATERIALIZED (
  SELECT *, CASE
    WHEN name IN ('args', 'counter', 'ftrace_event', 'process', 'sched', 'slice', 'thread', 'thread_state') THEN -1
    ELSE iif(kind IN ('table', 'view'), 0, 1) + iif(module IS NULL, 0, 2)
  END AS part
  FROM sql_object
), entry(part, owner, position, name, kind, type, description, module) AS (
  SELECT part, name, -1, name, kind, NULL, description, module FROM object
  UNION ALL
  SELECT o.part, o.name, c.position + iif(c.is_argument, 0, 10000), c.name,
         iif(c.is_argument, 'argument', 'column'), c.type, c.description, o.module
  FROM sql_column c JOIN object o ON o.name = c.object
  UNION ALL
  SELECT DISTINCT 4, name, -1, name, 'built-in', NULL, 'A function of SQLite', NULL
  FROM pragma_function_list WHERE builtin AND name GLOB '[a-z]*'
  UNION ALL
  SELECT 5, value, -1, value, 'keyword', NULL, NULL, NULL
  FROM json_each('["and", "as", "asc", "between", "by", "case", "cast", "create", "cross", "desc", "distinct",
    "drop", "else", "end", "except", "exists", "explain", "filter", "from", "function", "glob", "group",
    "having", "in", "include", "intersect", "is", "join", "left", "like", "limit", "materialized", "module",
    "not", "null", "offset", "on", "or", "order", "over", "partition", "perfetto", "recursive", "regexp",
    "replace", "returns", "select", "table", "then", "union", "using", "values", "view", "when", "where",
    "with"]')
)
SELECT name, kind, owner, type, description, module FROM entry ORDER BY part, owner, position

-- statement: thread_names
SELECT coalesce(name || ' ', 'tid ') || tid FROM thread ORDER BY utid

-- statement: process_names
SELECT coalesce(coalesce(p.name, main.name) || ' ', 'pid ') || p.pid
FROM process p
LEFT JOIN (SELECT upid, min(name) AS name FROM thread WHERE is_main_thread GROUP BY upid) main USING (upid)
ORDER BY p.upid

-- statement: slice_of_id
-- A column called just "id" is a slice's if that slice has the row's time, or failing a time, its name.
SELECT id AS slice_id FROM slice WHERE id = :id AND iif(:ts IS NULL, name = :name, ts = :ts)
