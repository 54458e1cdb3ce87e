"""The audit of ten million triples in one process, and on two executors of which one is killed.

After `benches/run`, start it by `spark/with-spark --release python benches/spark_audit.py`.
"""

import json
import random
import re
import sys
import threading
import time
from collections import Counter
from pathlib import Path
from typing import Any

import psutil  # type: ignore[import-untyped]
import rdfq_spark
from harness import Bench
from pyspark.sql import SparkSession
from scale import SETTINGS
from suites.load import multiply
from suites.validate import EX, TYPE, XSD

CAPS = {
    "spark.eventLog.enabled": "false",
    "spark.executor.memory": "450m",
    # The limit is on address space, of which Arrow's and the C library's pools reserve much.
    "spark.executor.pyspark.memory": "750m",
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    "spark.executorEnv.MALLOC_ARENA_MAX": "1",
    "spark.shuffle.io.maxRetries": "0",
}
PARTS = 24


def museum(bench: Bench, path: Path) -> None:
    multiply(bench.unzipped("graphs/npg-smithsonian.nt.gz"), path, 8)


def staff(_: Bench, path: Path) -> None:
    """People in teams of twenty. One in 5,000 has each of four faults, none of which lint sees."""
    chance, towns = random.Random(1), ["Accra", "Bergen", "Cusco", "Delhi", "Evora", "Fukui"]
    with path.open("w") as out:
        for n in range(1_250_000):
            fault, born = chance.randrange(5000), chance.randrange(1950, 2000)
            hired = born + (-2 if fault == 0 else chance.randrange(18, 26))
            facts = [
                ("team", f"<{EX}team{n // 20}>"),
                ("office", f"<{EX}{towns[(n // 20 + (fault == 1)) % 6]}>"),
                ("born", f'"{born}-{chance.randrange(1, 13):02}-{n % 28 + 1:02}"^^<{XSD}date>'),
                ("hired", f'"{hired}-{chance.randrange(1, 13):02}-01"^^<{XSD}date>'),
                ("badgeId", f'"B{chance.randrange(n + 1) if fault == 3 else n:07}"'),
                ("knows", f"<{EX}p{chance.randrange(1_250_000)}>"),
                *(
                    ("status", it)
                    for it in chance.sample(['"active"', '"retired"'], 1 + (fault == 2))
                ),
            ]
            out.write(f"<{EX}p{n}> {TYPE} <{EX}Person> .\n")
            out.writelines(f"<{EX}p{n}> <{EX}{name}> {value} .\n" for name, value in facts)


def executors() -> list[Any]:
    javas = [it for it in psutil.Process().children(recursive=True) if it.name() == "java"]
    live = [it for it in javas if it.status() != psutil.STATUS_ZOMBIE]
    return [it for it in live if "CoarseGrainedExecutorBackend" in " ".join(it.cmdline())]


class Watch(threading.Thread):
    """Notes the most memory that an executor and its workers take, and kills one."""

    def __init__(self, kill_after: float) -> None:
        super().__init__()
        self.kill_at: float | None = time.monotonic() + kill_after
        self.megabytes, self.over = 0.0, threading.Event()

    def run(self) -> None:
        while not self.over.wait(1):
            try:
                for executor in executors():
                    family = [executor, *executor.children(recursive=True)]
                    self.megabytes = max(
                        self.megabytes, sum(it.memory_full_info().pss for it in family) / 1e6
                    )
                    if self.kill_at is not None and time.monotonic() > self.kill_at:
                        executor.kill()
                        self.kill_at = None
            except psutil.Error:
                continue


def likely(report: dict[str, Any]) -> dict[str, str]:
    return {it["id"]: it["kind"] for it in report["findings"] if it["score"] >= 0.5}


def race(bench: Bench, spark: SparkSession, name: str, data: Path) -> None:
    alone = bench.rdfq("audit", data, "--format=json", repeats=1)
    watch, start = Watch(kill_after=1.5 * alone.seconds), time.perf_counter()
    watch.start()
    try:
        audited = rdfq_spark.audit(rdfq_spark.read_triples(spark, str(data)), parts=PARTS)
    finally:
        watch.over.set()
    seconds = time.perf_counter() - start
    if watch.kill_at is not None:
        raise RuntimeError("no executor was killed")
    whole, found = likely(json.loads(alone.output)), likely(audited.document)
    left_out = re.findall(r"[\w-]+", audited.summary.partition("does not look for")[2])
    expected = Counter(kind for kind in whole.values() if kind not in left_out)
    hits = Counter(kind for id, kind in whole.items() if id in found and kind in expected)
    added = Counter(kind for id, kind in found.items() if id not in whole)
    print(
        f"{name}: one process {alone}; Spark {seconds:.0f} s, "
        f"{seconds / alone.seconds:.1f} times as long, {watch.megabytes:.0f} MB in an executor; "
        f"{hits.total():,} of {expected.total():,} found: "
        f"{', '.join(f'{kind} {hits[kind]} of {count}' for kind, count in expected.items())}; "
        f"added {dict(added)}; {len(whole) - expected.total():,} of kinds that are left out",
        flush=True,
    )


def main(bench: Bench, names: list[str]) -> None:
    spark = SparkSession.builder.config(map={**SETTINGS, **CAPS}).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    data = bench.scratch / "spark-audit.nt"
    for write in museum, staff:
        if write.__name__ in names or not names:
            write(bench, data)
            race(bench, spark, write.__name__, data)
            data.unlink()
    spark.stop()


if __name__ == "__main__":
    main(Bench.from_environment(), sys.argv[1:])
