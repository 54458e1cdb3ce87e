"""rdflib's graphs and datasets."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import rdflib
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.plugins.stores.memory import Memory

from . import _native
from ._data import Accepted, Data, Options, changed_since

_PREFIX = re.compile(r"([A-Za-z]([\w.-]*[\w-])?)?", re.ASCII)
_NAMESPACE = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*')


class RdflibGraph(Data):
    _name = "rdflib graph"

    def __init__(self, graph: Any, options: Options) -> None:
        self._graph: rdflib.Graph = graph
        graphs = {name: part for name, part in parts_of(graph).items() if len(part)}
        triples = [(name, triples_of(part, len(graphs) == 1)) for name, part in graphs.items()]
        self._loaded = _native.read_rdflib(triples, prefixes(graph), options)

    def _fixed(self, report: _native.Report, accepted: Accepted) -> rdflib.Graph:
        removed, added = report.fixed_quads(accepted)
        copy = copied(self._graph)
        graphs = parts_of(copy)
        # What a new value takes its form from: the same one moved, or the one that it replaces.
        models: dict[object, Any] = {}
        for triple, name in removed:
            subject, predicate, value = map(term, triple)
            graph = graphs.get(None if name is None else term(name))
            others = () if graph is None else graph.objects(subject, predicate)
            stated = [it for it in others if it == in_form_of(it, value)]
            if graph is None or not stated:
                raise changed_since(self._name, (subject, predicate, value))
            for it in stated:
                graph.remove((subject, predicate, it))
            models[value] = models[subject, predicate] = stated[0]
        for triple, name in added:
            subject, predicate, value = map(term, triple)
            model = models.get((subject, predicate), models.get(value))
            graph = graphs[None] if name is None else rdflib.Graph(copy.store, term(name))
            graph.add((subject, predicate, in_form_of(model, value)))
        return copy


def parts_of(graph: rdflib.Graph) -> dict[Any, rdflib.Graph]:
    """The graphs by name. The default one's is None."""
    if not isinstance(graph, rdflib.ConjunctiveGraph):
        return {None: graph}
    default = default_name(graph)
    names: list[Any] = [default, *(getattr(it, "identifier", it) for it in graph.store.contexts())]
    return {None if it == default else it: rdflib.Graph(graph.store, it) for it in names}


def default_name(graph: rdflib.ConjunctiveGraph) -> Any:
    if isinstance(graph, rdflib.Dataset):
        return DATASET_DEFAULT_GRAPH_ID
    return graph.default_context.identifier


def triples_of(graph: rdflib.Graph, is_alone: bool) -> Iterable[Any]:
    """Where it can, this reads the usual store's own indexes, which is several times as fast."""
    store: Any = graph.store
    if type(store) is Memory and type(graph) is rdflib.Graph:
        index = getattr(store, "_Memory__spo", None)
        if is_alone and index is not None and len(graph) == len(store):
            others = (it for it in store.contexts() if it.identifier != graph.identifier)
            if not any(map(len, others)):
                return (
                    (s, p, o) for s, facts in index.items() for p, of in facts.items() for o in of
                )
        key = f"{type(graph.identifier).__name__}:{graph.identifier}"
        if triples := getattr(store, "_Memory__contextTriples", {}).get(key):
            return list(triples)
    return graph.triples((None, None, None))


@cache
def own_prefixes() -> frozenset[object]:
    """Those that rdflib binds in every graph, and which so say nothing of this one."""
    return frozenset(rdflib.Graph().namespaces())


def prefixes(graph: rdflib.Graph) -> str:
    """They only shorten names in messages, so one that Turtle cannot write is left out."""
    return "".join(
        f"PREFIX {prefix}: <{namespace}>\n"
        for prefix, namespace in graph.namespaces()
        if (prefix, namespace) not in own_prefixes()
        and _PREFIX.fullmatch(prefix)
        and _NAMESPACE.fullmatch(namespace)
    )


def copied(graph: rdflib.Graph) -> rdflib.Graph:
    copy: rdflib.Graph
    if isinstance(graph, rdflib.Dataset):
        copy = rdflib.Dataset(default_union=graph.default_union)
    elif isinstance(graph, rdflib.ConjunctiveGraph):
        copy = rdflib.ConjunctiveGraph(identifier=default_name(graph))
    else:
        copy = rdflib.Graph(identifier=graph.identifier, base=graph.base)
    copy.namespace_manager = rdflib.namespace.NamespaceManager(copy, "none")
    for prefix, namespace in graph.namespaces():
        copy.bind(prefix, namespace, replace=True)
    for part in parts_of(graph).values():
        target = rdflib.Graph(copy.store, part.identifier)
        copy.store.add_graph(target)
        copy.store.addN((s, p, o, target) for s, p, o in part.triples((None, None, None)))
    return copy


def term(parts: tuple[str, str, str | None, str | None]) -> Any:
    kind, text, language, datatype = parts
    if kind == "Literal":
        return rdflib.Literal(text, language, datatype, normalize=False)
    return rdflib.URIRef(text) if kind == "URIRef" else rdflib.BNode(text)


def in_form_of(model: object, value: Any) -> Any:
    """rdfq drops a stated `xsd:string` and the capitals of a language tag, which rdflib keeps."""
    if isinstance(model, rdflib.Literal) and isinstance(value, rdflib.Literal):
        if model.language and model.language.lower() == value.language:
            return rdflib.Literal(str(value), model.language)
        if model.datatype == rdflib.XSD.string and not (value.language or value.datatype):
            return rdflib.Literal(str(value), datatype=model.datatype, normalize=False)
    return value
