"""The traces that are timed: real recordings where they are at hand, and generated ones. Each is made when first used."""
import lzma
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / 'shared'
OWN_QUERIES = sorted((Path(__file__).parent / 'queries').glob('*.sql'))
SUFFIXES = {'kernel-proto': '.pftrace', 'kernel-text': '.txt', 'tracecmd': '.dat', 'perf': '.data',
            'track-events': '.pftrace', 'json': '.json'}
USUAL_SHAPE = {'cpus': 16, 'threads': 1000, 'depth': 8, 'names': 500, 'args': 2}
# The numbers of events that make a little over a gigabyte.
GIGABYTE_EVENTS = {'kernel-proto': 66_000_000, 'kernel-text': 7_500_000, 'tracecmd': 23_000_000, 'perf': 10_000_000,
                   'track-events': 25_000_000, 'json': 19_000_000}


class Trace:
    def __init__(self, name, path, write=None, queries=()):
        self.name, self.place, self.write, self.queries = name, path, write, queries
        self.peer_reads_it = path.suffix not in ('.dat', '.data')

    @property
    def path(self):
        if not self.place.exists():
            partial = self.place.with_suffix('.partial')
            with partial.open('wb') as out:
                self.write(out)
            partial.rename(self.place)
        return self.place


def generated(options, name, generator, events, queries=(), **shape):
    settings = [f'{key}={value}' for key, value in {'events': events, **USUAL_SHAPE, **shape}.items()]
    command = [options.build / 'tests/generate', generator, *settings]
    return Trace(name, options.cache / f'{"-".join([generator, *settings])}{SUFFIXES[generator]}',
                 lambda out: subprocess.run(command, stdout=out, check=True), queries)


def recorded(options, packed, queries=()):
    return Trace(packed.stem, options.cache / packed.stem, lambda out: shutil.copyfileobj(lzma.open(packed), out), queries)


def recordings(options):
    example = Trace('lock-stall.pftrace', ROOT / 'examples/lock-stall.pftrace')
    if not (SHARED / 'bench').is_dir():
        return [*(generated(options, name, name, events // 10, OWN_QUERIES if name == 'kernel-proto' else ())
                  for name, events in GIGABYTE_EVENTS.items()), example]
    queries = lambda pattern: sorted((SHARED / 'bench/queries').glob(pattern))
    return [
        recorded(options, SHARED / 'bench/traces/linux-server-4min.pftrace.xz', queries('linux-*')),
        recorded(options, SHARED / 'bench/traces/chromium-1min.pftrace.xz', queries('chromium-*')),
        recorded(options, SHARED / 'bench/traces/linux-server.txt.xz'),
        recorded(options, SHARED / 'bench/traces/chromium.json.xz'),
        example,
        Trace('trace-cmd-v7.dat', SHARED / 'conformance/traces/kernel/trace-cmd-v7.dat'),
        recorded(options, SHARED / 'conformance/traces/kernel/perf-sched.data.xz'),
    ]


def shapes(options):
    return [
        generated(options, '256 CPUs', 'kernel-proto', 5_000_000, OWN_QUERIES, cpus=256, threads=5000),
        generated(options, '100,000 threads', 'kernel-proto', 5_000_000, threads=100_000),
        generated(options, 'stacks 1,000 deep', 'track-events', 2_000_000, depth=1000, threads=50, args=0),
        generated(options, 'a million names', 'track-events', 5_000_000, names=1_000_000, args=0),
        generated(options, 'heavy args', 'track-events', 400_000, args=60),
        generated(options, 'shuffled JSON', 'json', 2_000_000, shuffled=1),
    ]


def gigabytes(options):
    return [generated(options, f'1 GB {name}', name, events) for name, events in GIGABYTE_EVENTS.items()]


def tenfold_pairs(options):
    return [(generated(options, name, name, events // 10), generated(options, name, name, events))
            for name, events in GIGABYTE_EVENTS.items() if options.match in name]


SETS = {'recordings': recordings, 'shapes': shapes, 'gigabytes': gigabytes}
