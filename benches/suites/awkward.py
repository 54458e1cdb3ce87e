"""Data that is wide, deep or lopsided, at two sizes, beside a parse of a million triples."""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import Argument, Bench, Run
from suites.validate import write_people

PREFIXES = """@prefix : <urn:x:> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."""
GIVEN = {
    "one_hub": ("--shapes", "ttl", ":S sh:targetClass :Box ; sh:path :holds ; sh:maxCount 1 ."),
    "long_path": (
        "--shapes",
        "ttl",
        ":S sh:targetSubjectsOf :up ; sh:path [ sh:zeroOrMorePath :up ] ; sh:hasValue :n0 .",
    ),
    "broken_rule": ("--rules", "dc", "DENY a.team = b.team AND a.town != b.town"),
}
Lines = Iterator[str]


def one_sequence(size: int) -> Lines:
    member = "http://www.w3.org/1999/02/22-rdf-syntax-ns#_"
    return (f":list <{member}{at + 1}> :item{at} ." for at in range(size))


def one_row(size: int) -> Lines:
    yield ",".join(f"k{at}" for at in range(size))
    yield ",".join(map(str, range(size)))


def many_columns(size: int) -> Lines:
    choose = random.Random(1).choice
    kinds = [list(map(str, range(900))), [f"G{at}" for at in range(16)], ["on", "off"]]
    yield ",".join(f"k{at}" for at in range(size))
    for _ in range(1000):
        yield ",".join(choose(kinds[at % 3]) for at in range(size))


def tangled_classes(size: int) -> Lines:
    draw, layer = random.Random(1).randrange, size // 15
    for at in range(size):
        yield f":thing{at} a :K{at} ; rdfs:label 'Thing {at}' ."
        above = (at // layer - 1) * layer
        if above >= 0:
            yield f":K{at} rdfs:subClassOf :K{above + draw(layer)}, :K{above + draw(layer)} ."


def one_hub(size: int) -> Lines:
    yield from (f":box{at} a :Box ; :holds :own{at} ." for at in range(1000))
    yield from (f":box0 :holds :item{at} ." for at in range(size))


def long_path(size: int) -> Lines:
    return (f":n{at + 1} :up :n{at} ." for at in range(size))


def broken_rule(size: int) -> Lines:
    draw = random.Random(1).randrange
    yield "id,team,town"
    yield from (f"{at},T{draw(40)},W{draw(500)}" for at in range(size))


CASES: list[tuple[Callable[[int], Lines], str, int, str]] = [
    (one_sequence, "ttl", 1000, "audit"),
    (one_row, "csv", 500, "audit"),
    (many_columns, "csv", 50, "audit"),
    (tangled_classes, "ttl", 1500, "audit"),
    (one_hub, "ttl", 5000, "audit"),
    (long_path, "ttl", 1000, "validate"),
    (broken_rule, "csv", 10_000, "audit"),
]


def written(path: Path, lines: Lines) -> Path:
    head = [PREFIXES] if path.suffix == ".ttl" else []
    path.write_text("\n".join([*head, *lines, ""]))
    return path


def described(job: Run) -> str:
    return f"{job}{'' if json.loads(job.output)['complete'] else ', incomplete'}"


def run(bench: Bench) -> None:
    write_people(million := bench.scratch / "awkward-million.nt", 100_000)
    parse = bench.bare_parse(million)
    print(f"pyoxigraph's parse of a million triples: {parse}", flush=True)
    for lines, ending, size, command in CASES:
        name = lines.__name__
        options: list[Argument] = ["--format=json"]
        if name in GIVEN:
            flag, kind, text = GIVEN[name]
            options += [flag, written(bench.scratch / f"{name}-given.{kind}", iter([text]))]
        files = (written(bench.scratch / f"{name}.{ending}", lines(it)) for it in (size, 10 * size))
        small, large = (bench.rdfq(command, file, *options, repeats=1) for file in files)
        print(
            f"{command} {name} {size:,}: {described(small)}; ten times that: {described(large)}; "
            f"{large.cpu_seconds / parse.cpu_seconds:.2f} parses",
            flush=True,
        )
