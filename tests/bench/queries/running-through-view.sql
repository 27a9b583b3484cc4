INCLUDE PERFETTO MODULE sched.with_context;
SELECT thread_name, sum(dur) AS running FROM sched_with_thread_process WHERE dur > 0 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;
