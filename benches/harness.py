"""Times whole processes, so that rdfq and a peer are measured the same way."""

import gzip
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

Argument = str | Path | int | float


@dataclass(frozen=True)
class Run:
    """The wall and CPU time, peak memory and standard output of a process."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} of CPU, {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Bench:
    """Where the binary and the data are."""

    binary: Path
    corpus: Path
    scratch: Path

    @staticmethod
    def from_environment() -> "Bench":
        target = Path(__file__).resolve().parents[1] / "target"
        (scratch := target / "bench-data").mkdir(parents=True, exist_ok=True)
        binary = os.environ.get("RDFQ_BINARY", target / "release" / "rdfq")
        return Bench(Path(binary), Path(os.environ["RDFQ_CORPUS"]), scratch)

    def unzipped(self, name: str) -> Path:
        """A plain copy of a gzipped file of the corpus."""
        plain = self.scratch / name.removesuffix(".gz").replace("/", "-")
        if not plain.exists():
            draft = plain.with_suffix(".draft")
            with gzip.open(self.corpus / name) as packed, draft.open("wb") as out:
                shutil.copyfileobj(packed, out)
            draft.rename(plain)
        return plain

    def rdfq(self, *arguments: Argument, repeats: int = 3) -> Run:
        """The fastest of several runs of rdfq. Finding violations is no failure."""
        command = [self.binary, *arguments, "--quiet"]
        return fastest([measure(command, allowed=(0, 1)) for _ in range(repeats)])

    def example(self, package: str, name: str) -> Path:
        """Builds an example program of one of the crates."""
        # With the command's features, so that the crates are not built a second time.
        chosen = ["-p", "rdfq-cli", "-p", package, f"--example={name}"]
        subprocess.run(["cargo", "build", "--release", "--quiet", *chosen], check=True)
        return self.binary.parent / "examples" / name

    def peer(self, setup: str, work: str, repeats: int = 3) -> Run:
        """The fastest of several runs of Python code. Start-up and `setup` are not timed."""
        code = (
            f"{setup}\nimport time\n_start, _cpu = time.perf_counter(), time.process_time()\n"
            f"{work}\nprint(time.perf_counter() - _start, time.process_time() - _cpu)"
        )
        runs = []
        for _ in range(repeats):
            run = measure([sys.executable, "-c", code])
            output, _, times = run.output.rstrip().rpartition("\n")
            seconds, cpu_seconds = map(float, times.split())
            runs.append(replace(run, seconds=seconds, cpu_seconds=cpu_seconds, output=output))
        return fastest(runs)

    def bare_parse(self, graph: Path) -> Run:
        """pyoxigraph reading a file and keeping nothing."""
        work = f"sum(1 for _ in pyoxigraph.parse(path={str(graph)!r}))"
        return self.peer("import pyoxigraph", work)


def measure(command: Sequence[Argument], allowed: Sequence[int] = (0,)) -> Run:
    # GNU time, because a child of this process would start with our own peak memory as its own.
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "--quiet", "--format=%M %U %S", f"--output={usage.name}"]
        timed += map(str, command)
        start = time.perf_counter()
        done = subprocess.run(timed, stdout=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode not in allowed:
            raise subprocess.CalledProcessError(done.returncode, timed)
        kilobytes, user, system = map(float, usage.read().split())
        return Run(seconds, user + system, kilobytes * 1024 / 1e6, done.stdout)


def fastest(runs: Sequence[Run]) -> Run:
    return min(runs, key=lambda run: run.seconds)


def compare(job: str, ours: Run, peer: str, theirs: Run) -> None:
    """Prints both runs and the ratio of their times."""
    ratio = ours.seconds / theirs.seconds
    speed = f"{1 / ratio:.1f} times faster" if ratio < 1 else f"{ratio:.1f} times as long"
    cpu = f"{ours.cpu_seconds / max(theirs.cpu_seconds, 0.01):.2f} of its CPU time"
    print(f"{job}: rdfq {ours}; {peer} {theirs}; {speed}, in {cpu}", flush=True)
