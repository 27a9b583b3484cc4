"""embed_sql.py OUT.c OUT.h FILE.sql...

Turns SQL files into C strings. FOLDER/NAME.sql becomes FOLDER_NAME_sql. Where a file has lines of the form
"-- statement: PART", what follows each becomes FOLDER_NAME_PART_sql instead."""
import re
import sys
from pathlib import Path


def strings_of(path):
    prefix = re.sub(r'\W', '_', f'{path.parent.name}_{path.stem}')
    parts = re.split(r'^-- statement: (\w+)\n', path.read_text(encoding='utf-8'), flags=re.MULTILINE)
    if len(parts) == 1:
        return [(f'{prefix}_sql', parts[0])]
    return [(f'{prefix}_{name}_sql', text.strip()) for name, text in zip(parts[1::2], parts[2::2])]


def write_if_changed(path, text):
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


source, header, *inputs = map(Path, sys.argv[1:])
strings = [string for path in inputs for string in strings_of(path)]
literal = lambda text: ''.join(chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f'\\{b:03o}' for b in text.encode())
write_if_changed(header, '#pragma once\n' + ''.join(f'extern const char {name}[];\n' for name, _ in strings))
source.write_text(f'#include "{header.name}"\n' + ''.join(f'const char {name}[] = "{literal(text)}";\n' for name, text in strings))
