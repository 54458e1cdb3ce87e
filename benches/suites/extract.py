"""The pipeline that needs no model, beside splitting the same text into sentences and words."""

import json
from itertools import count
from pathlib import Path

from harness import Bench, compare, fastest, measure


def documents(bench: Bench, megabytes: int) -> Path:
    """Wikipedia's passages over and over, each copy with an id of its own."""
    path = bench.scratch / f"documents-{megabytes}.jsonl"
    if not path.exists():
        lines = bench.unzipped("text/long-tail/documents.jsonl.gz").read_bytes().splitlines()
        texts, numbers = [json.loads(line)["text"] for line in lines], count()
        with (draft := path.with_suffix(".draft")).open("w", encoding="utf-8") as out:
            while out.tell() < megabytes * 1_000_000:
                for text in texts:
                    print(json.dumps({"id": next(numbers), "text": text}), file=out)
        draft.rename(path)
    return path


def pipeline(bench: Bench, text: Path, triples: Path) -> Path:
    """From documents to a file of triples, with the entities linked to a graph of 75,000."""
    graph = bench.unzipped("graphs/fb13-people.nt.gz")
    path = bench.scratch / "extract.toml"
    path.write_text(f"""version = 1
        step = [
            {{ use = "files", paths = "{text.name}" }}, {{ use = "article" }},
            {{ use = "sentences" }}, {{ use = "link", graph = "{graph.name}" }},
            {{ use = "open-triples" }}, {{ use = "triples" }},
            {{ use = "file", path = "{triples.relative_to(bench.scratch)}" }},
        ]""")
    return path


def run(bench: Bench) -> None:
    segment = bench.example("rdfq-extract", "segment")
    small, triples = documents(bench, 100), bench.scratch / "extracted.nt"
    floor = fastest([measure([segment, small]) for _ in range(3)])
    print(floor.output.strip())
    for threads in 1, 2:
        ours = bench.rdfq("extract", pipeline(bench, small, triples), "--threads", threads)
        compare(f"100 MB, {threads} thread(s)", ours, "splitting on one", floor)
    print(ours.output.strip())
    large = bench.rdfq("extract", pipeline(bench, documents(bench, 1000), triples), repeats=1)
    print(f"1 GB: {large}; {large.megabytes / ours.megabytes:.2f} times the memory", flush=True)
    triples.unlink()
