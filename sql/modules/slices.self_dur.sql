-- The time of each slice outside its children
CREATE VIEW slice_self_dur(
  id,
  -- Its length less theirs; -1 if it never ended
  self_dur)
AS SELECT id, iif(dur < 0, -1, dur - (SELECT coalesce(sum(dur), 0) FROM slice WHERE parent_id = s.id AND dur > 0))
FROM slice s;
