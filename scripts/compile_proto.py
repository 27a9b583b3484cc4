"""compile_proto.py PROTOC_C OUT_DIR PROTO ALL_PROTOS...

Compiles one schema into OUT_DIR itself, with the folder of every schema on the import path."""
import os
import sys

protoc_c, out_dir, proto, *others = sys.argv[1:]
folders = dict.fromkeys(os.path.dirname(path) for path in [proto, *others])
os.execvp(protoc_c, [protoc_c, f'--c_out={out_dir}', *(f'-I{folder}' for folder in folders), proto])
