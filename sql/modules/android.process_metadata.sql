-- 1 for the idle task, kthreadd, and their children
CREATE PERFETTO FUNCTION android_is_kernel_task(
  -- The process
  upid LONG)
RETURNS BOOL AS SELECT EXISTS (
  SELECT 1 FROM process p LEFT JOIN process parent ON parent.upid = p.parent_upid
  WHERE p.upid = $upid AND (0 IN (p.pid, parent.pid) OR parent.name = 'kthreadd'));

-- App ids from 20000 to 39999 are the SDK sandboxes of the apps from 10000 to 19999.
CREATE VIEW _app_process AS
SELECT *, (SELECT count(*) FROM package_list WHERE uid = owner) AS packages
FROM (SELECT *, iif(android_appid BETWEEN 20000 AND 39999, 10000 + android_appid % 10000, android_appid) AS owner
      FROM process);

-- A uid with one package is that package. Where packages share a uid, or the process is an isolated one with a
-- uid of its own, the package is the longest that its name starts with.
CREATE VIEW _process_package AS
SELECT p.upid, l.package_name, l.version_code, l.debuggable, max(length(l.package_name))
FROM _app_process p JOIN package_list l
  ON (l.uid = p.owner AND p.packages = 1)
  OR ((l.uid = p.owner OR p.owner BETWEEN 90000 AND 99999) AND instr(p.name, l.package_name) = 1)
GROUP BY p.upid;

-- Each process with its Android package
CREATE PERFETTO TABLE android_process_metadata(
  -- The process
  upid LONG,
  -- The kernel's id
  pid LONG,
  -- The process's name
  process_name STRING,
  -- Its uid without the Android user
  uid LONG,
  -- The Android user
  user_id LONG,
  -- NULL: the list of users is not read
  user_type STRING,
  -- 1 if several packages have its uid, else NULL
  shared_uid BOOL,
  -- Its package
  package_name STRING,
  -- The package's version
  version_code LONG,
  -- 1 for a debug build
  debuggable BOOL,
  -- As android_is_kernel_task()
  is_kernel_task BOOL)
AS SELECT upid, pid,
       -- The kernel keeps 15 bytes of a name.
       iif(length(name) = 15 AND (substr(cmdline, -15) = name OR cmdline IN ('zygote', 'zygote64', '<pre-initialized>')),
           cmdline, name) AS process_name,
       android_appid AS uid, android_user_id AS user_id, NULL AS user_type, nullif(packages > 1, 0) AS shared_uid,
       package_name, version_code, debuggable, android_is_kernel_task(upid) AS is_kernel_task
FROM _app_process LEFT JOIN _process_package USING (upid);
