-- The time that Android allowed for each frame
CREATE VIEW expected_frame_timeline_slice(
  id, ts, dur, track_id, category, name, depth, parent_id, arg_set_id,
  -- The frame of the whole display that it is part of
  display_frame_token,
  -- The app's own frame; NULL for the display's
  surface_frame_token,
  upid,
  -- The surface that it was drawn on
  layer_name)
AS SELECT
  s.id, s.ts, s.dur, s.track_id, s.category, s.name, s.depth, s.parent_id, s.arg_set_id,
  extract_arg(s.arg_set_id, 'Display frame token'),
  extract_arg(s.arg_set_id, 'Surface frame token'),
  t.upid,
  extract_arg(s.arg_set_id, 'Layer name')
FROM _full_track t JOIN slice s ON s.track_id = t.id
WHERE t.type = 'android_expected_frame_timeline';

-- The time that each frame took on Android, and whether it was janky
CREATE VIEW actual_frame_timeline_slice(
  id, ts, dur, track_id, category, name, depth, parent_id, arg_set_id,
  -- The frame of the whole display that it is part of
  display_frame_token,
  -- The app's own frame; NULL for the display's
  surface_frame_token,
  upid,
  -- The surface that it was drawn on
  layer_name,
  -- Whether it was shown on time, early, late, or dropped
  present_type,
  -- 1 if its work was done before the deadline
  on_time_finish,
  -- 1 if the GPU composed it
  gpu_composition,
  -- Why it was janky, or 'None'
  jank_type,
  -- How badly
  jank_severity_type,
  -- Whether its deadline was still known
  prediction_type,
  -- Whose fault the jank was, in short
  jank_tag,
  -- The same by a newer rule
  jank_tag_experimental,
  -- How badly, as a number
  jank_score,
  -- Buffers taken before they were ready
  latched_unsignaled_count,
  -- Those of them that could have been avoided
  addressable_unsignaled_latch_count,
  -- Whether its buffer was ready when it was taken
  latched_fence_state)
AS SELECT
  s.id, s.ts, s.dur, s.track_id, s.category, s.name, s.depth, s.parent_id, s.arg_set_id,
  extract_arg(s.arg_set_id, 'Display frame token'),
  extract_arg(s.arg_set_id, 'Surface frame token'),
  t.upid,
  extract_arg(s.arg_set_id, 'Layer name'),
  extract_arg(s.arg_set_id, 'Present type'),
  extract_arg(s.arg_set_id, 'On time finish'),
  extract_arg(s.arg_set_id, 'GPU composition'),
  extract_arg(s.arg_set_id, 'Jank type'),
  extract_arg(s.arg_set_id, 'Jank severity type'),
  extract_arg(s.arg_set_id, 'Prediction type'),
  extract_arg(s.arg_set_id, 'Jank tag'),
  extract_arg(s.arg_set_id, 'Jank tag (experimental)'),
  extract_arg(s.arg_set_id, 'Jank Severity Score'),
  extract_arg(s.arg_set_id, 'Latched unsignaled count'),
  extract_arg(s.arg_set_id, 'Addressable unsignaled latch count'),
  extract_arg(s.arg_set_id, 'Latched fence state')
FROM _full_track t JOIN slice s ON s.track_id = t.id
WHERE t.type = 'android_actual_frame_timeline';
