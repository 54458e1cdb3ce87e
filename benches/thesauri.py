"""Compares the findings of `rdfq lint` on SKOS thesauri with those of Skosify's checks.

Usage: thesauri.py RDFQ FILE...
"""

import json
import logging
import subprocess
import sys
from collections import defaultdict

import rdflib
from skosify import check, infer  # type: ignore[import-not-found]

# Words in each of Skosify's warnings, and the check of rdfq that answers to it.
WARNINGS = {
    "cycle": "cycle",
    "skos:related": "related-in-hierarchy",
    "edundant": "redundant-broader",
    "more than one prefLabel": "label-clash",
    "as both": "label-clash",
}


class Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.found: dict[str, set[tuple[str, ...]]] = defaultdict(set)

    def emit(self, record: logging.LogRecord) -> None:
        arguments = record.args if isinstance(record.args, tuple) else ()
        for words, name in WARNINGS.items():
            if words in str(record.msg):
                self.found[name].add(tuple(map(str, arguments)))


def skosify(path: str) -> dict[str, set[tuple[str, ...]]]:
    graph = rdflib.Graph().parse(path)
    infer.skos_hierarchical(graph, narrower=True)
    collector = Collector()
    logging.getLogger().handlers = [collector]
    check.hierarchy_cycles(graph)
    check.disjoint_relations(graph)
    check.hierarchical_redundancy(graph)
    check.preflabel_uniqueness(graph)
    check.label_overlap(graph)
    return collector.found


def main() -> None:
    binary, *paths = sys.argv[1:]
    for path in paths:
        command = [binary, "lint", path, "--format", "json"]
        report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
        theirs = skosify(path)
        for name in sorted(set(WARNINGS.values())):
            ours = [it["entity"].strip("<>") for it in report["findings"] if it["kind"] == name]
            named = {term for warning in theirs[name] for term in warning}
            missed = [it for it in theirs[name] if set(ours).isdisjoint(it)]
            extra = [it for it in ours if it not in named]
            print(
                f"{path}\t{name}\trdfq {len(ours)}\tSkosify {len(theirs[name])}"
                f"\tonly rdfq {len(extra)}\tonly Skosify {len(missed)}"
            )


if __name__ == "__main__":
    main()
