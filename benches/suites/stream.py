"""A continuous top-k query on one core: events a second, and memory as the stream grows."""

import subprocess

from harness import Bench, measure


def run(bench: Bench) -> None:
    build = ["cargo", "build", "--release", "--quiet", "-p", "rdfq-stream", "--example=throughput"]
    subprocess.run(build, check=True)
    program = bench.binary.parent / "examples" / "throughput"
    for events in (2_000_000, 10_000_000):
        done = measure(["taskset", "--cpu-list", "0", program, events])
        print(f"{events:,} events: {done.output.strip()}, in {done.megabytes:.0f} MB", flush=True)
