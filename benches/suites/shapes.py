"""Shape discovery, load included, beside sheXer; and how its time grows."""

from harness import Bench, compare
from suites.validate import write_people


def run(bench: Bench) -> None:
    nomisma, mined = bench.unzipped("graphs/nomisma.nt.gz"), bench.scratch / "mined.ttl"
    ours = bench.rdfq("shapes", nomisma, "-o", mined)
    theirs = bench.peer(
        "from shexer.consts import SHACL_TURTLE\nfrom shexer.shaper import Shaper",
        f"Shaper(graph_file_input={str(nomisma)!r}, all_classes_mode=True)"
        f".shex_graph(output_file={str(mined)!r}, output_format=SHACL_TURTLE)",
        repeats=1,
    )
    compare("find the shapes of nomisma", ours, "sheXer", theirs)

    data = bench.scratch / "growing.nt"
    for people in (20_000, 60_000, 200_000):
        write_people(data, people)
        ours = bench.rdfq("shapes", data, "-o", mined)
        each = ours.seconds / people * 1e6
        print(f"find the shapes of {people:,} entities: {ours}; {each:.1f} µs each", flush=True)
