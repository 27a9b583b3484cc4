INCLUDE PERFETTO MODULE linux.cpu.frequency;

CREATE VIEW _busy_stay AS
SELECT s.ts, s.dur, s.cpu, s.utid, t.upid FROM sched s JOIN thread t USING (utid)
WHERE s.dur >= 0 AND NOT coalesce(t.is_idle, 0);

CREATE VIEW _frequency_step AS SELECT ts, dur, cpu, freq FROM cpu_frequency_counters;

-- What ran, cut wherever its CPU's frequency changed. Nanoseconds times kHz, over 1000, is millicycles.
CREATE VIRTUAL TABLE _clocked_stay USING SPAN_LEFT_JOIN(_busy_stay PARTITIONED cpu, _frequency_step PARTITIONED cpu);

CREATE PERFETTO FUNCTION _clocked_stays_between(first TIMESTAMP, last TIMESTAMP)
RETURNS TABLE(ts TIMESTAMP, dur DURATION, utid LONG, upid LONG, freq LONG) AS
SELECT max(ts, $first) AS ts, min(ts + dur, $last) - max(ts, $first) AS dur, utid, upid, freq
FROM _clocked_stay WHERE ts < $last AND ts + dur > $first;
