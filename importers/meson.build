importers_sources = files('formats.c', 'load.c')
importers_dependencies = [model, protobuf_c, zlib, zstd]
# NAME.proto, in any folder, is included as "importers/NAME.pb-c.h" and imported as "NAME.proto".
importers_protos = []

foreach folder : ['common', 'ftrace_text', 'json', 'perf', 'perfetto', 'redact', 'tracecmd']
  subdir(folder)
endforeach

proto_sources = []
proto_headers = []
foreach proto : importers_protos
  generated = custom_target(
    input: proto,
    output: ['@BASENAME@.pb-c.c', '@BASENAME@.pb-c.h'],
    command: [python, files('../scripts/compile_proto.py'), protoc_c, '@OUTDIR@', '@INPUT@', importers_protos],
  )
  proto_sources += generated[0]
  proto_headers += generated[1]
endforeach

importers = declare_dependency(
  link_with: static_library('importers', importers_sources, proto_sources, proto_headers,
    include_directories: root, implicit_include_directories: false, dependencies: importers_dependencies),
  sources: proto_headers,
  dependencies: importers_dependencies)
