"""Each job on two Spark executors beside one process, with what its tasks cost and shuffle.

After `benches/run`, start it by `spark/with-spark --release python benches/scale.py`.
"""

import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import rdfq_spark
from harness import Argument, Bench
from pyspark.sql import SparkSession
from suites.extract import documents, pipeline
from suites.validate import EX, SHAPES, write_people

PEOPLE = 100_000
RULES = f"""PREFIX : <{EX}>
    DENY a.:email = b.:email
    DENY a.:employer = b.:employer AND a.:born < b.:born AND a.:hired > b.:hired"""
SETTINGS = {
    "spark.master": "local-cluster[2,1,4096]",
    "spark.executor.memory": "4g",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.master.rest.enabled": "false",
    "spark.sql.shuffle.partitions": "8",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
}


@dataclass
class Cost:
    """What Spark's event log says of one job."""

    shuffled: int = 0
    stages: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    """The seconds of each task."""


def costs(log: Path) -> dict[str, Cost]:
    found: dict[str, Cost] = defaultdict(Cost)
    job = ""
    for event in map(json.loads, log.read_bytes().splitlines()):
        if event["Event"] == "SparkListenerJobStart":
            job = event["Properties"].get("rdfq.job", job)
        elif event["Event"] == "SparkListenerTaskEnd":
            metrics = event["Task Metrics"]
            found[job].shuffled += metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
            found[job].stages[event["Stage ID"]].append(metrics["Executor Run Time"] / 1000)
    return found


def main(bench: Bench, folder: Path) -> None:
    data, shapes, rules = (bench.scratch / f"scale.{end}" for end in ("nt", "ttl", "dc"))
    write_people(data, PEOPLE)
    shapes.write_text(SHAPES)
    rules.write_text(RULES)
    steps = pipeline(bench, documents(bench, 100), folder / "extracted.nt")

    def graph() -> rdfq_spark.Graph:
        return rdfq_spark.read_triples(spark, str(data))

    jobs: dict[str, tuple[list[Argument], Callable[[], object]]] = {
        "views": ([data], lambda: rdfq_spark.views(graph())),
        "validate": ([data, "--shapes", shapes], lambda: rdfq_spark.validate(graph(), shapes)),
        "check": ([data, "--rules", rules], lambda: rdfq_spark.check(graph(), rules)),
        "rules": (
            [data, "--all", "--predicates=same"],
            lambda: rdfq_spark.discover_rules(graph(), predicates=["same"]),
        ),
        "extract": ([steps], lambda: rdfq_spark.extract(spark, steps, overwrite=True)),
    }
    alone = {name: bench.rdfq(name, *arguments) for name, (arguments, _) in jobs.items()}

    start = time.perf_counter()
    builder = SparkSession.builder.config(map={**SETTINGS, "spark.eventLog.dir": str(folder)})
    spark: SparkSession = builder.getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    rdfq_spark.views(graph())
    print(f"starting Spark and a first job: {time.perf_counter() - start:.1f} s", flush=True)
    seconds = {}
    for name, (_, job) in jobs.items():
        spark.catalog.clearCache()
        spark.sparkContext.setLocalProperty("rdfq.job", name)
        start = time.perf_counter()
        job()
        seconds[name] = time.perf_counter() - start
    spark.stop()

    spent = costs(next(folder.glob("app-*")))
    for name, cost in ((name, spent[name]) for name in jobs):
        work, most = sum(map(sum, cost.stages.values())), max(cost.stages.values(), key=sum)
        print(
            f"{name}: {seconds[name]:.1f} s; one process {alone[name]}; "
            f"{seconds[name] / alone[name].seconds:.1f} times as long; {work:.1f} s in tasks; "
            f"{cost.shuffled / 1e6:.1f} MB shuffled; the tasks of its longest stage took {most}"
        )


if __name__ == "__main__":
    bench = Bench.from_environment()
    with tempfile.TemporaryDirectory(dir=bench.scratch) as scratch:
        main(bench, Path(scratch))
