-- Counter samples as spans that last until their track's next one, or the trace's end, with the columns id, ts,
-- dur, track_id, value, next_value and delta_value. Of a run of equal values it keeps the first two, and the last
-- if another value follows.
CREATE PERFETTO MACRO counter_leading_intervals(
  -- Rows with id, ts, track_id and value
  counter_table TableOrSubquery)
RETURNS TableOrSubquery AS (
  SELECT id, ts, lead(ts, 1, trace_end()) OVER by_time - ts AS dur, track_id, value,
         lead(value) OVER by_time AS next_value, value - lag(value) OVER by_time AS delta_value
  FROM (SELECT id, ts, track_id, CAST(value AS REAL) AS value,
               value IS lag(value) OVER by_time AND value IS lag(value, 2) OVER by_time
                 AND value IS lead(value, 1, value) OVER by_time AS repeats
        FROM $counter_table
        WINDOW by_time AS (PARTITION BY track_id ORDER BY ts, id))
  WHERE NOT repeats
  WINDOW by_time AS (PARTITION BY track_id ORDER BY ts, id));
