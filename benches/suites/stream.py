"""A continuous top-k query on one core: events a second, and memory as the stream grows."""

from harness import Bench, measure


def run(bench: Bench) -> None:
    program = bench.example("rdfq-stream", "throughput")
    for events in (2_000_000, 10_000_000):
        done = measure(["taskset", "--cpu-list", "0", program, events])
        print(f"{events:,} events: {done.output.strip()}, in {done.megabytes:.0f} MB", flush=True)
