"""SHACL with SPARQL and rules beside pyshifty, and exported rules in other engines.

These compare CPU time, since some of the peers use one thread and some use all.
"""

import json
import resource
import subprocess
import sys
from collections import Counter
from pathlib import Path

from harness import Argument, Bench

KEY = "DENY a.id = b.id AND a.city != b.city"
RESULTS = """
SH = rdflib.SH
def name(node):
    return node if isinstance(node, rdflib.URIRef) else "-"
for result in report.objects(None, SH.result):
    print(*(name(report.value(result, p)) for p in (SH.focusNode, SH.sourceConstraintComponent)))
"""


def rdfq(bench: Bench, *arguments: Argument) -> tuple[float, str]:
    """The least CPU time of three runs, and the output."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    runs = []
    for _ in range(3):
        start = used()
        done = subprocess.run(
            [bench.binary, *map(str, arguments), "--quiet"], stdout=subprocess.PIPE, check=False
        )
        if done.returncode == 2:
            raise subprocess.CalledProcessError(2, done.args)
        runs.append((used() - start, done.stdout.decode()))
    return min(runs)


def peer(setup: str, work: str, after: str = "") -> tuple[float, list[str]]:
    """The CPU time of `work`, and the lines that are printed."""
    timed = f"_start = time.process_time()\n{work}\n_used = time.process_time() - _start"
    code = f"import time\n{setup}\n{timed}\n{after}\nprint(_used)"
    *lines, seconds = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    return float(seconds), lines


def against_shifty(bench: Bench, job: str, data: list[Path], shapes: Path, infer: bool) -> None:
    options = ["--format=json", *(["--infer=rules"] if infer else [])]
    ours, document = rdfq(bench, "validate", *data, "--shapes", shapes, *options)
    found = Counter(
        f"{it['entity'][1:-1] if it['entity'][0] == '<' else '-'} {it['component']}"
        for it in json.loads(document)["results"]
    )
    work = f"_, report, _ = shifty.validate({data}, {shapes!r}, infer={infer}, graph_mode='data')"
    theirs, lines = peer("import rdflib, shifty\nfrom pathlib import PosixPath", work, RESULTS)
    agreement = "the same" if found == Counter(lines) else "OTHER"
    print(
        f"{job}: rdfq {ours:.2f} CPU-s, {found.total()} results; pyshifty {theirs:.2f} CPU-s, "
        f"{len(lines)} results; {agreement} nodes and components; {theirs / ours:.1f} times faster",
        flush=True,
    )


def keyed(bench: Bench, entities: int, key: str) -> tuple[Path, Path]:
    """A graph in which one entity in fifty has its neighbour's key, and the rule against that."""
    data, rules = bench.scratch / "keyed.ttl", bench.scratch / "keyed.dc"
    lines = (
        f"<t:e{n}> <t:id> {key.format(n + (n % 50 == 0))} ; <t:city> 'C{n % 7}' .\n"
        for n in range(entities)
    )
    data.write_text("".join(lines))
    rules.write_text(KEY)
    return data, rules


def exported(bench: Bench, entities: int, form: str) -> None:
    times = []
    for kind, key in [("text", "'K{}'"), ("numeric", "{}")]:
        data, rules = keyed(bench, entities, key)
        export = bench.scratch / f"keyed-export.{'rq' if form == 'sparql' else 'ttl'}"
        export.write_text(rdfq(bench, "rules", data, "--rules", rules, "--format", form)[1])
        if form == "sparql":
            setup = f"import pyoxigraph\nstore = pyoxigraph.Store()\nstore.load(path='{data}')"
            work = f"print(len(list(store.query(open('{export}').read()))))"
        else:
            setup = "import pyshacl, rdflib"
            work = (
                f"report = pyshacl.validate('{data}', shacl_graph='{export}')[1]\n"
                "print(len(list(report.objects(None, rdflib.SH.result))))"
            )
        seconds, [found] = min(peer(setup, work) for _ in range(3 if form == "sparql" else 1))
        times.append(seconds)
        print(f"{form}, {kind} key, {entities} entities: {seconds:.2f} CPU-s, {found} violations")
    print(f"  the numeric key takes {times[1] / times[0]:.1f} times as long", flush=True)


def run(bench: Bench) -> None:
    s223 = bench.unzipped("shapes/s223/223p.ttl.gz")
    g36 = bench.unzipped("shapes/s223/g36-with-ontology.ttl.gz")
    against_shifty(bench, "223P", [g36], s223, infer=False)
    rice, brick = (bench.corpus / "shapes/brick" / it for it in ("rice_brick.ttl", "Brick-1.4.ttl"))
    against_shifty(bench, "Brick with its rules", [rice, brick], brick, infer=True)
    exported(bench, 20_000, "sparql")
    exported(bench, 100, "shacl")
