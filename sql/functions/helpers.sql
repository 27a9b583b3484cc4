-- 1 if one slice encloses another, at any distance
CREATE PERFETTO FUNCTION slice_is_ancestor(
  -- The outer slice
  ancestor_id LONG,
  -- The inner slice
  descendant_id LONG)
RETURNS BOOL AS SELECT EXISTS (SELECT 1 FROM ancestor_slice($descendant_id) WHERE id = $ancestor_id);

-- A time on another clock, by the latest snapshot before it, or else the first. The clock is a number, as in
-- clock_snapshot.clock_id.
CREATE PERFETTO FUNCTION _to_clock(ts TIMESTAMP, clock LONG)
RETURNS LONG AS SELECT $ts + coalesce(
  (SELECT clock_value - ts FROM clock_snapshot WHERE clock_id = $clock AND ts <= $ts ORDER BY ts DESC LIMIT 1),
  (SELECT clock_value - ts FROM clock_snapshot WHERE clock_id = $clock ORDER BY ts LIMIT 1));

-- A time on the monotonic clock, which stands still while the machine is suspended; NULL if the trace cannot tell
CREATE PERFETTO FUNCTION to_monotonic(
  -- A time in the trace
  ts TIMESTAMP)
RETURNS LONG AS SELECT _to_clock($ts, 3);

-- A time as nanoseconds since 1970; NULL if the trace cannot tell
CREATE PERFETTO FUNCTION to_realtime(
  -- A time in the trace
  ts TIMESTAMP)
RETURNS LONG AS SELECT _to_clock($ts, 1);

-- A time as a date in UTC, such as 2024-05-01T12:00:00.123456789; NULL if the trace cannot tell
CREATE PERFETTO FUNCTION abs_time_str(
  -- A time in the trace
  ts TIMESTAMP)
RETURNS STRING AS
SELECT strftime('%Y-%m-%dT%H:%M:%S', ns / 1000000000, 'unixepoch') || printf('.%09d', ns % 1000000000)
FROM (SELECT to_realtime($ts) AS ns);

-- Short for CAST(value AS INT)
CREATE PERFETTO MACRO cast_int(value Expr) RETURNS Expr AS CAST($value AS INT);

-- Short for CAST(value AS REAL)
CREATE PERFETTO MACRO cast_double(value Expr) RETURNS Expr AS CAST($value AS REAL);

-- Short for CAST(value AS TEXT)
CREATE PERFETTO MACRO cast_string(value Expr) RETURNS Expr AS CAST($value AS TEXT);
