"""One function for each job. `data` is whatever `read` takes or gives, and is never changed."""

import os
from collections.abc import Iterable
from typing import Literal

from . import _native
from ._data import Data, Options
from ._errors import OptionError
from ._reading import names, read, read_any
from ._results import Duplicates, Profile, Report, Rules, Shapes, Validation

RuleSource = str | os.PathLike[str] | Rules | None


def audit(
    data: object,
    *,
    shapes: object = None,
    rules: RuleSource = None,
    ontology: object = None,
    discover: bool = False,
    tolerance: float | None = None,
    min_score: float | None = None,
    protect: str | Iterable[str] = (),
    seed: int = 0,
    time_limit: float | None = None,
) -> Report:
    """Finds the rules that the data follows, the facts that break them, and fixes.

    Rules and shapes are discovered unless some are given, or beside those with `discover`.
    `shapes` and `ontology` are paths or graphs, and `rules` is a path; the results of `shapes()`
    and `rules()` serve too. No fix changes a column or property named in `protect`. After
    `time_limit` seconds, the report has what was found so far, and is incomplete.
    """
    source = read(data)
    options, warnings = constraints(shapes, rules, ontology)
    options |= {
        "discover": discover,
        "tolerance": tolerance,
        "min_score": min_score,
        "protect": names("protect", protect),
        "seed": seed,
        "time_limit": time_limit,
    }
    outcome, report = _native.audit(source._loaded, options)
    return Report(outcome, source, source._warnings(with_faults=False) + warnings, report)


def validate(
    data: object,
    *,
    shapes: object,
    ontology: object = None,
    infer: Literal["rdfs", "rules"] | Iterable[str] = (),
    time_limit: float | None = None,
) -> Validation:
    """Checks data against SHACL shapes: a path, a graph or the result of `shapes()`."""
    source = read(data)
    options, warnings = constraints(shapes, None, ontology)
    options |= {"infer": names("infer", infer), "time_limit": time_limit}
    outcome = _native.validate(source._loaded, options)
    return Validation(outcome, source, said_of(source) + warnings)


def shapes(
    data: object,
    *,
    tolerance: float | None = None,
    min_support: int | None = None,
    depth: int = 1,
    closed: bool = False,
    top: int | None = None,
    time_limit: float | None = None,
) -> Shapes:
    """Discovers SHACL shapes, each of which may fail on a share `tolerance` of its entities."""
    source = read(data)
    options = {
        "tolerance": tolerance,
        "min_support": min_support,
        "depth": depth,
        "closed": closed,
        "top": top,
        "time_limit": time_limit,
    }
    return Shapes(_native.shapes(source._loaded, options), source, said_of(source))


def rules(
    data: object,
    *,
    tolerance: float | None = None,
    min_support: int | None = None,
    top: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Rules:
    """Discovers denial constraints, each of which a share `tolerance` of its entities may break."""
    source = read(data)
    options = {
        "tolerance": tolerance,
        "min_support": min_support,
        "top": top,
        "seed": seed,
        "time_limit": time_limit,
    }
    return Rules(_native.rules(source._loaded, options), source, said_of(source))


def duplicates(data: object, *, time_limit: float | None = None) -> Duplicates:
    """Finds the rows and entities that are recorded more than once."""
    source = read(data)
    outcome = _native.duplicates(source._loaded, {"time_limit": time_limit})
    return Duplicates(outcome, source, said_of(source))


def profile(
    data: object,
    *,
    find: str | Iterable[str] = (),
    tolerance: float = 0.0,
    max_columns: int | None = None,
    max_candidates: int | None = None,
    time_limit: float | None = None,
) -> Profile:
    """Finds `ucc`, `fd`, `ind`, `od` and `stats`, or what `find` names, such as `md` or `mvd`."""
    source = read(data)
    options = {
        "find": names("find", find),
        "tolerance": tolerance,
        "max_columns": max_columns,
        "max_candidates": max_candidates,
        "time_limit": time_limit,
    }
    return Profile(_native.profile(source._loaded, options), source, said_of(source))


def said_of(data: Data) -> list[str]:
    return data._warnings(with_faults=True)


def constraints(shapes: object, rules: RuleSource, ontology: object) -> tuple[Options, list[str]]:
    """The native options for these, and what the reader had to say of them."""
    options: Options = {}
    warnings = []
    if isinstance(shapes, Shapes):
        options["shapes"] = _native.read_text("shapes", "turtle", shapes.to_turtle().encode(), {})
        shapes = None
    for name, given in (("shapes", shapes), ("ontology", ontology)):
        if given is not None:
            graph = read_any(given, {})
            if graph._loaded.has_tables():
                raise OptionError(f"invalid {name}: expected RDF, and {graph._name} is a table")
            options[name] = graph._loaded
            warnings += said_of(graph)
    if isinstance(rules, Rules):
        options["rules_text"] = rules.to_dc()
    elif isinstance(rules, str | os.PathLike):
        options["rules_path"] = rules
    elif rules is not None:
        raise OptionError("invalid rules: expected a path, or the result of rdfq.rules")
    return options, warnings
