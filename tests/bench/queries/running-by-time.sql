SELECT (ts - trace_start()) / 10000000 AS bucket, sum(dur) FROM sched WHERE utid != 0 GROUP BY 1 ORDER BY 1;
