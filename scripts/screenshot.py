#!/usr/bin/env python3
"""screenshot.py [PROGRAM [OUT.svg]]

Regenerates the README's picture: runs the real program on the example in tmux, types some keys, and turns
the screen that tmux then holds into SVG."""
import html
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COLUMNS, LINES = 118, 36
# Each step is some keys, by their tmux names, and text that shows that they have had their effect.
STEPS = [
    ([], 'whole trace'),
    (['/decode worker 0', 'Enter', 'Space', '/journal', 'Enter', 'Space', '/frameapp', 'Enter'], "for 'frameapp'"),
    (['Escape'], 'w/s zoom'),
    (['j', 'j', 'j', 't', '1.875s', 'Enter', 'f'], 'Slice: load state'),
]

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 10
FOREGROUND, BACKGROUND = '#d0d0d0', '#16161e'
FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
SHADES = {'░': 0.3, '▒': 0.6}


def capture(program):
    with tempfile.TemporaryDirectory() as folder:
        def tmux(*words):
            return subprocess.run(['tmux', '-u', '-S', f'{folder}/socket', '-f', '/dev/null', *words], check=True,
                                  capture_output=True, encoding='utf-8',
                                  env={'PATH': os.environ['PATH'], 'LANG': 'C.UTF-8', 'HOME': folder}).stdout

        tmux('set', '-g', 'status', 'off', ';', 'new-session', '-d', '-x', str(COLUMNS), '-y', str(LINES),
             'env', 'TERM=tmux-256color', program, ROOT / 'examples/lock-stall.pftrace')
        try:
            for keys, expected in STEPS:
                tmux('send-keys', *keys)
                for _ in range(100):
                    time.sleep(0.2)
                    if expected in tmux('capture-pane', '-p'):
                        break
                else:
                    sys.exit(f'"{expected}" never appeared:\n{tmux("capture-pane", "-p")}')
            return tmux('capture-pane', '-p', '-e', '-N')
        finally:
            tmux('kill-server')


def colour(number):
    """One of xterm's 256, past the first 16."""
    if number >= 232:
        return '#' + f'{8 + 10 * (number - 232):02x}' * 3
    levels = ((number - 16) // place % 6 for place in (36, 6, 1))
    return '#' + ''.join(f'{level and 55 + 40 * level:02x}' for level in levels)


def restyle(style, parameters):
    codes = iter(int(code or 0) for code in parameters.split(';'))
    for code in codes:
        if code == 0:
            style.clear()
        elif code in (38, 48):
            next(codes)
            style[code] = colour(next(codes))
        elif code in (39, 49):
            style.pop(code - 1, None)
        else:
            style[code] = True


def cells_of(screen):
    """Yields line, column, width, character and (foreground, background, bold)."""
    style = {}
    for y, line in enumerate(screen.splitlines()):
        x = 0
        for parameters, character in re.findall(r'\x1b\[([\d;]*)m|(.)', line):
            if not character:
                restyle(style, parameters)
                continue
            colours = [style.get(38, FOREGROUND), style.get(48, BACKGROUND)][::-1 if 7 in style else 1]
            width = 2 if unicodedata.east_asian_width(character) in 'WF' else 1
            yield y, x, width, character, (*colours, 1 in style)
            x += width


def box(x, y, width, height, fill, opacity=1):
    return (f'<rect x="{x * CELL_WIDTH:g}" y="{y * CELL_HEIGHT:g}" width="{width * CELL_WIDTH:g}" '
            f'height="{height * CELL_HEIGHT:g}" fill="{fill}"' + (f' opacity="{opacity}"/>' if opacity < 1 else '/>'))


def shape(character, x, y, count, fill):
    """Blocks and lines are drawn as boxes, since fonts leave gaps between them. None for other characters."""
    if '▁' <= character <= '█':
        height = (ord(character) - ord('▁') + 1) / 8
        return box(x, y + 1 - height, count, height, fill)
    if character in SHADES:
        return box(x, y, count, 1, fill, SHADES[character])
    if character == '─':
        return box(x, y + 0.5, count, 1 / CELL_HEIGHT, fill)
    uprights = {'▏': (0, 1), '│': (4, 1), '┃': (3, 3)}
    if character in uprights:
        left, width = (pixels / CELL_WIDTH for pixels in uprights[character])
        return ''.join(box(x + i + left, y, width, 1, fill) for i in range(count))
    return None


def elements(screen):
    for (y, (foreground, background, bold)), run in itertools.groupby(cells_of(screen), lambda c: (c[0], c[4])):
        run = list(run)
        words = []
        if background != BACKGROUND:
            yield box(run[0][1], y, sum(cell[2] for cell in run), 1, background)
        for character, same in itertools.groupby(run, lambda cell: cell[3]):
            same = list(same)
            x, width = same[0][1], sum(cell[2] for cell in same)
            if drawn := shape(character, x, y, width, foreground):
                yield drawn
            elif character != ' ' and words and sum(words[-1][:2]) == x and same[0][2] == 1 and words[-1][2].isascii():
                words[-1] = (words[-1][0], words[-1][1] + width, words[-1][2] + character * len(same))
            elif character != ' ':
                words.append((x, width, character * len(same)))
        for x, width, word in words:
            weight = ' font-weight="bold"' if bold else ''
            yield (f'<text x="{x * CELL_WIDTH}" y="{(y + 1) * CELL_HEIGHT - 5}" textLength="{width * CELL_WIDTH}" '
                   f'fill="{foreground}"{weight}>{html.escape(word)}</text>')


def main(program=ROOT / 'build/tracetty', out=ROOT / 'docs/timeline.svg'):
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, LINES * CELL_HEIGHT + 2 * MARGIN
    Path(out).write_text('\n'.join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f'<rect width="{width}" height="{height}" rx="6" fill="{BACKGROUND}"/>',
        f'<g transform="translate({MARGIN} {MARGIN})" font-family="{FONTS}" font-size="15" shape-rendering="crispEdges">',
        *elements(capture(Path(program).resolve())),
        '</g></svg>\n']), encoding='utf-8')


if __name__ == '__main__':
    main(*sys.argv[1:])
