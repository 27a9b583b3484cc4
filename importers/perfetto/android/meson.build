importers_sources += files('device.c', 'frames.c', 'jank.c', 'logcat.c', 'modules.c', 'power.c')
importers_protos += files('android_device.proto', 'android_frames.proto', 'android_logcat.proto', 'android_power.proto')
