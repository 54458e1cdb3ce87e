"""Runs the named suites, or all of those in `suites/`."""

import importlib
import sys
from pathlib import Path

from harness import Bench


def main() -> None:
    here = Path(__file__).resolve().parent
    known = sorted(path.stem for path in (here / "suites").glob("*.py"))
    chosen = sys.argv[1:] or known
    if unknown := set(chosen) - set(known):
        sys.exit(f"no suite {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    bench = Bench.from_environment()
    for name in chosen:
        print(f"\n## {name}", flush=True)
        importlib.import_module(f"suites.{name}").run(bench)


if __name__ == "__main__":
    main()
