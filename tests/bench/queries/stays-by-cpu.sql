SELECT cpu, count(*) AS stays, max(dur) AS longest FROM sched WHERE utid != 0 GROUP BY cpu ORDER BY cpu
