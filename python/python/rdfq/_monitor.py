"""The findings of a graph that keeps changing."""

from collections.abc import Iterable

from . import _native
from ._data import Data
from ._errors import InputError, warn
from ._jobs import RuleSource, constraints, said_of
from ._reading import is_of, names, read, read_any
from ._records import Finding, Records
from ._results import Effect, Result


class Monitor:
    """Audits the data once, and then says what each change does, in time that follows the change.

    It takes the options of `audit`. It has its own copy of the data, so the original never changes.
    """

    def __init__(
        self,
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
    ) -> None:
        self._data = read(data)
        options, warnings = constraints(shapes, rules, ontology)
        options.update(discover=discover, tolerance=tolerance, min_score=min_score)
        options.update(protect=names("protect", protect), seed=seed, time_limit=time_limit)
        self._monitor = _native.Monitor(self._data._loaded, options)
        warn(said_of(self._data) + warnings + self._monitor.warnings)

    def apply(self, patch: str | None = None, *, add: object = (), remove: object = ()) -> Effect:
        """Makes a change, which is kept unless it is undone.

        `patch` is the text of an RDF Patch. `add` and `remove` are graphs, or lists of rdflib's or
        pyoxigraph's triples.
        """
        options = {"patch": patch, "add": _triples(add), "remove": _triples(remove)}
        return Effect(self._monitor.apply(options), self._data)

    def undo(self) -> None:
        """Drops the last change. A second call does nothing."""
        self._monitor.undo()

    @property
    def findings(self) -> Records[Finding]:
        """All the findings that stand."""
        return Result(self._monitor.findings(), self._data)._findings("findings")


def _triples(given: object) -> _native.Data | None:
    if isinstance(given, list | tuple | set):
        if not given:
            return None
        if all(is_of(it, "pyoxigraph", "Triple", "Quad") for it in given):
            from pyoxigraph import Dataset, Quad

            given = Dataset(Quad(it.subject, it.predicate, it.object) for it in given)
        elif all(
            isinstance(it, tuple) and it and is_of(it[0], "rdflib.term", "Node") for it in given
        ):
            return _native.read_rdflib([(None, given)], "", {})
        else:
            raise InputError("a change must list rdflib's triples, or else pyoxigraph's")
    graph: Data = read_any(given, {})
    if graph._loaded.has_tables():
        raise InputError(
            f"{graph._name}: a change is made of triples; name a table's rows in a patch"
        )
    return graph._loaded
