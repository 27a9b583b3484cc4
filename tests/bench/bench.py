"""Times whole tracetty processes, beside trace_processor_shell if it is given, and prints Markdown tables."""
import argparse
import csv
import io
import math
import re
import shutil
import statistics
from pathlib import Path

import inputs
from processes import medians, run
from screen import Viewer

ESCAPE, PAGE_DOWN = '\x1b', '\x1b[6~'
NAVIGATION = [*'jjjjlllwwwwww', *'ddaall..,,jjkk' * 2, *'wwwwww', *'dajl.k' * 4, *'ssssss', *'dlj.' * 4, '0']
# With every row unfolded, a page at a time, where nearly every cell is full.
UNFOLDED = [*'0wds', PAGE_DOWN]
LEAST_LAUNCH_SECONDS = 1
TASKS = {'search': ['/', 'f', 'r', 'a', '\r'], 'range totals': ['0', 'j', 'v', *'l' * 20, *'j' * 4], 'overview': ['2']}


def table(*headings):
    print(f'\n| {" | ".join(headings)} |\n|{"---|" * len(headings)}')


def row(*cells):
    print(f'| {" | ".join(cells)} |', flush=True)


def load_command(program, trace):
    return [program, 'query', trace, 'select 1']


def bench_load(options, traces):
    table('trace', 'size', 'load', 'peer', 'faster', 'memory', 'peer', 'share')
    for trace in traces:
        commands = [load_command(options.program, trace.path)]
        if options.peer and trace.peer_reads_it:
            commands.append(load_command(options.peer, trace.path))
        ours, *peers = medians(commands, options.runs)
        peer = peers[0] if peers else None
        row(trace.name, f'{trace.path.stat().st_size / 1e6:,.1f} MB', f'{ours.seconds:.3f} s',
            *((f'{peer.seconds:.3f} s', f'{peer.seconds / ours.seconds:.1f}x') if peer else ('', '')),
            f'{ours.mebibytes:.0f} MiB',
            *((f'{peer.mebibytes:.0f} MiB', f'{ours.mebibytes / peer.mebibytes:.2f}') if peer else ('', '')))


def bench_kernel_tools(options, traces):
    table('trace', 'load', 'tool', 'its time', 'faster')
    for trace in traces:
        tool = {'.dat': ['trace-cmd', 'report'], '.data': ['perf', 'sched', 'latency', '-f']}.get(trace.path.suffix)
        if tool and shutil.which(tool[0]):
            ours, theirs = medians([load_command(options.program, trace.path), [*tool, '-i', trace.path]], options.runs)
            if theirs:
                row(trace.name, f'{ours.seconds:.3f} s', f'`{" ".join(tool)}`', f'{theirs.seconds:.3f} s',
                    f'{theirs.seconds / ours.seconds:.1f}x')


def rows_of(output):
    def cell(text):
        try:
            return f'{float(text):.9g}' if '.' in text else text
        except ValueError:
            return text
    return [['' if text == '[NULL]' else cell(text) for text in line] for line in csv.reader(io.StringIO(output)) if line][1:]


def time_query(options, trace, query):
    result = run([options.program, 'query', '--timing', trace.path, '-f', query], keep_output=True)
    return float(re.findall(r'([\d.]+) ms', result.errors)[-1]), rows_of(result.output)


def time_peer_query(options, trace, query):
    times = options.cache / 'peer-times'
    result = run([options.peer, 'query', '--perf-file', times, '-f', query, trace.path], keep_output=True)
    return int(times.read_text().split(',')[1]) / 1e6, rows_of(result.output)


def bench_queries(options, traces):
    table('query, first run', 'time', 'peer', 'faster', 'same rows')
    ratios = []
    for trace in traces:
        for query in trace.queries:
            ours = [time_query(options, trace, query) for _ in range(options.runs)]
            ms = statistics.median(time for time, _ in ours)
            if not options.peer:
                row(query.stem, f'{ms:.0f} ms', '', '', '')
                continue
            peers = [time_peer_query(options, trace, query) for _ in range(options.runs)]
            peer_ms = statistics.median(time for time, _ in peers)
            ratios.append(peer_ms / ms)
            row(query.stem, f'{ms:.1f} ms', f'{peer_ms:.1f} ms', f'{ratios[-1]:.1f}x', 'yes' if ours[0][1] == peers[0][1] else 'NO')
    if ratios:
        row('geometric mean', '', '', f'{statistics.geometric_mean(ratios):.1f}x', '')


def percentile(times, share):
    return sorted(times)[math.ceil(len(times) * share) - 1]


def open_viewer(options, trace):
    return Viewer([options.program, trace.path], columns=200, lines=50)


def time_launch(options, trace):
    """The medians of the load and of the first timeline. A few runs of some milliseconds each are mostly noise."""
    loads, firsts = [], []
    while len(loads) < options.runs or sum(loads) < LEAST_LAUNCH_SECONDS:
        loads.append(run(load_command(options.program, trace.path)).seconds)
        with open_viewer(options, trace) as viewer:
            firsts.append(viewer.wait().finished)
    return statistics.median(loads), statistics.median(firsts)


def bench_keys(options, traces):
    table('trace', 'first timeline', 'of load', 'key, median', 'key, 99%', 'unfolded, 99%',
          *(f'{task}: reply, done' for task in TASKS))
    for trace in traces:
        load, first = time_launch(options, trace)
        with open_viewer(options, trace) as viewer:
            viewer.wait()
            keys = [viewer.press(key).finished * 1e3 for key in NAVIGATION * 5]
            tasks = [[viewer.press(key) for key in task] for task in TASKS.values()]
            for key in ['1', ESCAPE, 'g', 'E']:
                viewer.press(key)
            unfolded = [viewer.press(key).finished * 1e3 for key in UNFOLDED * 40]
        row(trace.name, f'{first:.3f} s', f'{first / load:.2f}x', f'{statistics.median(keys):.1f} ms',
            *(f'{percentile(times, 0.99):.1f} ms' for times in (keys, unfolded)),
            *(f'{max(k.answered for k in task) * 1e3:.0f}, {max(k.finished for k in task) * 1e3:.0f} ms' for task in tasks))


def bench_commands(options, traces):
    table('trace', 'load', '`summary`, beyond it', '`why`, beyond it', '`export`, beyond it', 'a 1 s window', 'its memory')
    for trace in traces:
        load, summary, why, export, window = medians([
            load_command(options.program, trace.path),
            [options.program, 'summary', trace.path],
            [options.program, 'why', trace.path, '--slice', 'frame'],
            [options.program, 'export', trace.path, options.cache / 'export.db', '--force'],
            [*load_command(options.program, trace.path), '--from', '1s', '--to', '2s'],
        ], options.runs)
        (options.cache / 'export.db').unlink(missing_ok=True)
        row(trace.name, f'{load.seconds:.2f} s', *(f'{r.seconds - load.seconds:.2f} s' if r else '' for r in (summary, why, export)),
            *((f'{window.seconds:.2f} s', f'{window.mebibytes:.0f} MiB') if window else ('', '')))


def bench_scaling(options, _):
    table('format', 'time for ten times the input', 'memory')
    for small, large in inputs.tenfold_pairs(options):
        one, ten = medians([load_command(options.program, trace.path) for trace in (small, large)], options.runs)
        row(large.name, f'{ten.seconds / one.seconds:.1f}x', f'{ten.mebibytes / one.mebibytes:.1f}x')


PARTS = {'load': bench_load, 'tools': bench_kernel_tools, 'queries': bench_queries, 'keys': bench_keys,
         'commands': bench_commands, 'scaling': bench_scaling}


def main():
    parser = argparse.ArgumentParser(prog='./dev bench', description=__doc__)
    parser.add_argument('--build', type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument('--peer', help='the path of trace_processor_shell')
    parser.add_argument('--part', action='append', choices=PARTS, help='only this part; may be repeated')
    parser.add_argument('--set', action='append', choices=inputs.SETS, help='only these inputs; may be repeated')
    parser.add_argument('--match', default='', help='only the inputs whose name holds this')
    parser.add_argument('--runs', type=int, default=3, help='each figure is the median of this many')
    options = parser.parse_args()
    options.program = options.build / 'tracetty'
    options.cache = options.build / 'bench-traces'
    options.cache.mkdir(exist_ok=True)
    traces = [trace for name in options.set or inputs.SETS for trace in inputs.SETS[name](options) if options.match in trace.name]
    for part in options.part or PARTS:
        PARTS[part](options, traces)


if __name__ == '__main__':
    main()
