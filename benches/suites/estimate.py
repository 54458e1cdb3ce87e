"""Estimates a second with the lexical embedder, once the graph is loaded and the corpus indexed."""

from harness import Bench


def run(bench: Bench) -> None:
    names = bench.corpus / "text/long-tail/names.txt"
    graph = bench.unzipped("graphs/fb13-people.nt.gz")
    corpus = bench.unzipped("text/long-tail/documents.jsonl.gz")
    count = len(names.read_bytes().splitlines())
    for threads in 1, 2:
        command = ["estimate", f"--kb={graph}", f"--corpus={corpus}", "--property=nationality"]
        command.append(f"--threads={threads}")
        indexing = bench.rdfq(*command, "--name=Nobody Mentioned")
        whole = bench.rdfq(*command, "--names", names)
        rate = count / (whole.seconds - indexing.seconds)
        print(f"{threads} thread(s): indexing {indexing}; with {count} names {whole}", end="; ")
        print(f"{rate:.0f} estimates a second", flush=True)
