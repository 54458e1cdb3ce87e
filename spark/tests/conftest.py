"""A cluster of two executor processes, and the same jobs in one process to compare with."""

import gzip
import json
import os
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from pyspark.sql import SparkSession

SETTINGS = {
    "spark.master": "local-cluster[2,1,1024]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.master.rest.enabled": "false",
    "spark.sql.shuffle.partitions": "4",
    "spark.sql.files.maxPartitionBytes": "1m",
    "spark.shuffle.io.maxRetries": "0",
    "spark.deploy.maxExecutorRetries": "-1",
    # The executors live too briefly to gain from the optimising compiler.
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
}


@pytest.fixture(scope="session")
def spark():
    session = SparkSession.builder.config(map=SETTINGS).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    yield session
    session.stop()


@pytest.fixture(scope="session")
def corpus():
    path = Path(os.environ.get("RDFQ_CORPUS", "/nonexistent"))
    if not path.is_dir():
        pytest.skip("RDFQ_CORPUS names no folder")
    return path


def rdfq(*arguments, format="json"):
    command = [os.environ["RDFQ"], *map(str, arguments), "--quiet"]
    command += ["--format", format] if format else []
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout) if format == "json" else done.stdout


def plain(path, folder, lines=None):
    """Spark cannot split a gzipped file between tasks."""
    copy = folder / path.stem
    copy.write_bytes(b"".join(gzip.open(path).readlines()[:lines]))
    return str(copy)


def executors():
    ours = psutil.Process().children(recursive=True)
    javas = [it for it in ours if it.is_running() and it.name() == "java"]
    live = [it for it in javas if it.status() != psutil.STATUS_ZOMBIE]
    return [it for it in live if "CoarseGrainedExecutorBackend" in " ".join(it.cmdline())]


@pytest.fixture
def mishap(spark):
    """A context in which an executor dies while a stage is half done."""
    tracker, killed, over = spark.sparkContext.statusTracker(), [], threading.Event()

    def kill_midway():
        while not over.wait(0.01):
            stages = filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))
            if any(it.numCompletedTasks >= 2 and it.numActiveTasks >= 2 for it in stages):
                killed.append(executors()[0])
                killed[0].kill()
                return

    @contextmanager
    def context():
        deadline = time.monotonic() + 120
        while len(executors()) < 2 and time.monotonic() < deadline:
            time.sleep(0.2)
        killer = threading.Thread(target=kill_midway)
        killer.start()
        try:
            yield
        finally:
            over.set()
            killer.join()
        assert killed, "the job ended before an executor could be killed"

    yield context
    spark.catalog.clearCache()
