importers_sources += files(
  'actions.c', 'binding.c', 'compact.c', 'companions.c', 'event.c', 'event_store.c', 'families.c', 'kernel.c', 'marker_text.c',
  'sched.c', 'syscall_names.c', 'task_state.c', 'thread_states.c',
  'events/binder.c', 'events/drivers.c', 'events/flash.c', 'events/functions.c', 'events/gpu.c',
  'events/interrupts.c', 'events/markers.c',
  'events/memory.c', 'events/network.c', 'events/power.c', 'events/scheduler.c', 'events/storage.c',
  'events/syscalls.c')
