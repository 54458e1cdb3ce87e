"""Shape discovery, load included, beside sheXer; and how it grows with the data."""

from harness import Bench, compare
from suites.validate import write_people


def run(bench: Bench) -> None:
    nomisma = bench.unzipped("graphs/nomisma.nt.gz")
    theirs = bench.peer(
        "from shexer.shaper import Shaper\nfrom shexer.consts import SHACL_TURTLE",
        f"Shaper(graph_file_input={str(nomisma)!r}, all_classes_mode=True).shex_graph("
        f"output_file={str(bench.scratch / 'shexer.ttl')!r}, output_format=SHACL_TURTLE)",
        repeats=1,
    )
    compare("shapes of nomisma", bench.rdfq("shapes", nomisma), "sheXer", theirs)

    for people in (20_000, 200_000):
        data = bench.scratch / f"people-{people}.nt"
        write_people(data, people)
        print(f"shapes of {people:,} entities: rdfq {bench.rdfq('shapes', data)}", flush=True)
