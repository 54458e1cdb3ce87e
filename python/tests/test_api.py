"""The package's public names are those of api/python.txt, which RDFQ_UPDATE=1 rewrites."""

import inspect
import os
from pathlib import Path

import rdfq

LISTING = Path(__file__).parents[2] / "api" / "python.txt"


def call(name, function):
    bare = [
        it.replace(annotation=it.empty) for it in inspect.signature(function).parameters.values()
    ]
    return f"{name}{inspect.Signature(bare)}"


def entries(name, item):
    if not inspect.isclass(item):
        yield call(name, item)
        return
    yield f"class {name}({', '.join(it.__name__ for it in item.__bases__)})"
    # Users make no other class themselves.
    if item is rdfq.Monitor:
        yield call(f"{name}.__init__", item.__init__)
    for key in sorted({*vars(item), *inspect.get_annotations(item)}):
        if not key.startswith("_"):
            member = vars(item).get(key)
            yield call(f"{name}.{key}", member) if inspect.isfunction(member) else f"{name}.{key}"


def test_the_listing_is_the_public_api():
    lines = [line for name in rdfq.__all__ for line in entries(name, getattr(rdfq, name))]
    if os.environ.get("RDFQ_UPDATE"):
        LISTING.write_text("\n".join(lines) + "\n")
    assert lines == LISTING.read_text().splitlines()
