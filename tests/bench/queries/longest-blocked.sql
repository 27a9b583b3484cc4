SELECT t.tid, max(s.dur) AS longest FROM thread_state s JOIN thread t USING (utid)
WHERE s.state = 'D' GROUP BY t.tid ORDER BY 2 DESC, 1 LIMIT 20
