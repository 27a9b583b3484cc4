INCLUDE PERFETTO MODULE slices.with_context;

-- ART names the slice "monitor contention with owner THREAD (TID) at METHOD(FILE:LINE) waiters=N blocking from
-- METHOD(FILE:LINE)", where a method is "TYPE NAME(TYPES)".
CREATE VIEW _contention AS
SELECT *, regexp_extract(name, 'with owner (.*?) \(\d+\)') AS owner_name,
       CAST(regexp_extract(name, ' \((\d+)\)') AS INT) AS owner_tid,
       regexp_extract(name, '\) at (.*?\))\(') AS holder, regexp_extract(name, '\) at .*?\)\((.*?)\)') AS holder_src,
       regexp_extract(name, 'blocking from (.*?\))\(') AS waiter,
       regexp_extract(name, 'blocking from .*?\)\((.*?)\)') AS waiter_src,
       CAST(regexp_extract(name, 'waiters=(\d+)') AS INT) AS waiter_count
FROM thread_slice WHERE name GLOB 'monitor contention*' AND dur >= 0;

-- Waits for Java locks
CREATE PERFETTO TABLE android_monitor_contention(
  -- The method that held the lock
  blocking_method STRING,
  -- The method that waited
  blocked_method STRING,
  -- blocking_method without its types
  short_blocking_method STRING,
  -- blocked_method without its types
  short_blocked_method STRING,
  -- File and line of the holder
  blocking_src STRING,
  -- File and line of the waiter
  blocked_src STRING,
  -- Threads that were waiting already
  waiter_count LONG,
  -- The thread that waited
  blocked_utid LONG,
  -- Its name
  blocked_thread_name STRING,
  -- The thread that held the lock
  blocking_utid LONG,
  -- Its name
  blocking_thread_name STRING,
  -- Its tid, as the slice gives it
  blocking_tid LONG,
  -- The process
  upid LONG,
  -- The process's name
  process_name STRING,
  -- The slice
  id LONG,
  -- When the wait began
  ts TIMESTAMP,
  -- How long it lasted
  dur DURATION,
  -- The same, less any time that the machine was suspended
  monotonic_dur DURATION,
  -- The slice's track
  track_id LONG,
  -- 1 if a main thread waited
  is_blocked_thread_main BOOL,
  -- The waiter's tid
  blocked_thread_tid LONG,
  -- 1 if a main thread held the lock
  is_blocking_thread_main BOOL,
  -- The holder's tid, if it is a known thread
  blocking_thread_tid LONG,
  -- The binder reply that the wait was part of
  binder_reply_id LONG,
  -- That reply's start
  binder_reply_ts TIMESTAMP,
  -- That reply's thread
  binder_reply_tid LONG,
  -- The kernel's id
  pid LONG,
  -- NAME, if a slice NAME_lock_acquire comes just before
  lock_name STRING)
AS SELECT holder AS blocking_method, waiter AS blocked_method,
       regexp_extract(holder, ' ([^ (]*)\(') AS short_blocking_method,
       regexp_extract(waiter, ' ([^ (]*)\(') AS short_blocked_method,
       holder_src AS blocking_src, waiter_src AS blocked_src, waiter_count,
       c.utid AS blocked_utid, c.thread_name AS blocked_thread_name,
       owner.utid AS blocking_utid, owner_name AS blocking_thread_name, owner_tid AS blocking_tid,
       c.upid, c.process_name, c.id, c.ts, c.dur,
       min(coalesce(to_monotonic(c.ts + c.dur) - to_monotonic(c.ts), c.dur), c.dur) AS monotonic_dur, c.track_id,
       c.is_main_thread AS is_blocked_thread_main, c.tid AS blocked_thread_tid,
       owner.is_main_thread AS is_blocking_thread_main, owner.tid AS blocking_thread_tid,
       reply.id AS binder_reply_id, reply.ts AS binder_reply_ts, iif(reply.id IS NULL, NULL, c.tid) AS binder_reply_tid,
       c.pid,
       (SELECT regexp_extract(name, '^(.*)_lock_acquire$') FROM slice
        WHERE track_id = c.track_id AND id < c.id ORDER BY id DESC LIMIT 1) AS lock_name
FROM _contention c
LEFT JOIN thread owner ON owner.utid = (SELECT min(utid) FROM thread WHERE tid = c.owner_tid AND upid = c.upid)
LEFT JOIN slice reply ON reply.id = (SELECT min(id) FROM ancestor_slice(c.id) WHERE name = 'binder reply')
WHERE holder IS NOT NULL AND waiter IS NOT NULL
  -- A wait holds nothing but the runtime's own slice for it; anything else means that an end marker was lost.
  AND NOT EXISTS (SELECT 1 FROM descendant_slice(c.id) WHERE depth > c.depth + 1 OR name NOT GLOB 'Lock contention*');
