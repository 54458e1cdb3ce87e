//! From a mapping's graph to its maps.

use super::{Form, Mapping, Pairs, RR, TermMap, TriplesMap};
use rdfq_core::{Error, Graph, Term, TermKind};
use std::collections::BTreeSet;

struct Parser<'a> {
    graph: &'a Graph,
    maps: Vec<Term>,
}

impl Mapping {
    pub fn parse(graph: &Graph) -> Result<Self, Error> {
        let is_of_map = |it: &Term| {
            matches!(
                it.text().strip_prefix(RR),
                Some("logicalTable" | "subjectMap" | "subject" | "predicateObjectMap")
            )
        };
        let maps = BTreeSet::from_iter(
            graph.triples().filter(|it| is_of_map(it.property())).map(|it| it.subject().clone()),
        );
        let parser = Parser { graph, maps: Vec::from_iter(maps) };
        if parser.maps.is_empty() {
            return Err(Error::invalid_input("the mapping", "it has no triples map of R2RML"));
        }
        let read = |map: &Term| {
            parser
                .triples_map(map)
                .map_err(|cause| Error::invalid_input(format!("the mapping {map}"), cause))
        };
        Ok(Self(parser.maps.iter().map(read).collect::<Result<_, _>>()?))
    }
}

impl Parser<'_> {
    fn all(&self, node: &Term, name: &str) -> Vec<Term> {
        self.graph.objects(node, &Term::iri(&format!("{RR}{name}"))).collect()
    }

    fn one(&self, node: &Term, name: &str) -> Result<Option<Term>, String> {
        let mut values = self.all(node, name);
        if values.len() > 1 { Err(format!("rr:{name} is given twice")) } else { Ok(values.pop()) }
    }

    fn required(&self, node: &Term, name: &str) -> Result<Term, String> {
        self.one(node, name)?.ok_or_else(|| format!("rr:{name} is missing"))
    }

    fn source(&self, map: &Term) -> Result<(String, bool), String> {
        let table = self.required(map, "logicalTable")?;
        match (self.one(&table, "sqlQuery")?, self.one(&table, "tableName")?) {
            (Some(query), None) => Ok((query.text().into(), true)),
            (None, Some(name)) => Ok((name.text().into(), false)),
            _ => Err("a logical table has either rr:tableName or rr:sqlQuery".into()),
        }
    }

    fn triples_map(&self, map: &Term) -> Result<TriplesMap, String> {
        let [subject] = self
            .term_maps(map, "subject")?
            .try_into()
            .map_err(|_| "it must have exactly one subject map")?;
        let (mut classes, mut graphs) = (Vec::new(), Vec::new());
        for node in self.all(map, "subjectMap") {
            (classes, graphs) = (self.all(&node, "class"), self.term_maps(&node, "graph")?);
        }
        let pairs = self
            .all(map, "predicateObjectMap")
            .iter()
            .map(|it| self.pairs(map, it))
            .collect::<Result<_, _>>()?;
        Ok(TriplesMap {
            name: map.clone(),
            source: self.source(map)?,
            subject,
            classes,
            graphs,
            pairs,
        })
    }

    fn pairs(&self, map: &Term, node: &Term) -> Result<Pairs, String> {
        let mut links = Vec::new();
        for value in self.all(node, "objectMap") {
            let Some(parent) = self.one(&value, "parentTriplesMap")? else { continue };
            let join = |it: &Term| {
                Ok([
                    self.required(it, "child")?.text().into(),
                    self.required(it, "parent")?.text().into(),
                ])
            };
            let joins = self
                .all(&value, "joinCondition")
                .iter()
                .map(join)
                .collect::<Result<Vec<_>, String>>()?;
            let number = self
                .maps
                .binary_search(&parent)
                .map_err(|_| format!("{parent} is no triples map"))?;
            if joins.is_empty() && self.source(map)? != self.source(&parent)? {
                return Err(format!(
                    "the link to {parent}, which has another table, needs an rr:joinCondition"
                ));
            }
            links.push((number, joins));
        }
        let [properties, values, graphs] =
            ["predicate", "object", "graph"].map(|it| self.term_maps(node, it));
        let pairs = Pairs { properties: properties?, values: values?, links, graphs: graphs? };
        let is_whole = !pairs.properties.is_empty() && pairs.values.len() + pairs.links.len() > 0;
        if is_whole {
            Ok(pairs)
        } else {
            Err("a predicate-object map lacks its predicate or its object".into())
        }
    }

    /// Those under `rr:ROLEMap`, and the constants under `rr:ROLE`.
    fn term_maps(&self, node: &Term, role: &str) -> Result<Vec<TermMap>, String> {
        let own = self
            .all(node, &format!("{role}Map"))
            .into_iter()
            .filter(|it| self.all(it, "parentTriplesMap").is_empty());
        let constants = self.all(node, role).into_iter().map(|it| Ok(TermMap::Constant(it)));
        let maps = own
            .map(|it| self.term_map(&it, role))
            .chain(constants)
            .collect::<Result<Vec<_>, _>>()?;
        let fits = |map: &TermMap| match map {
            _ if role == "object" => true,
            TermMap::Constant(term) => term.kind() == TermKind::Iri,
            TermMap::Column(_, form) | TermMap::Template(_, form) => {
                *form == Form::Iri || (*form == Form::Blank && role == "subject")
            }
        };
        if maps.iter().all(fits) {
            Ok(maps)
        } else {
            Err(format!("a {role} map gives a sort of term that cannot be a {role}"))
        }
    }

    fn term_map(&self, node: &Term, role: &str) -> Result<TermMap, String> {
        let (column, language, datatype) =
            (self.one(node, "column")?, self.one(node, "language")?, self.one(node, "datatype")?);
        let is_literal =
            role == "object" && (column.is_some() || language.is_some() || datatype.is_some());
        let stated = self.one(node, "termType")?;
        let kind = stated.as_ref().map_or(if is_literal { "Literal" } else { "IRI" }, |it| {
            it.text().trim_start_matches(RR)
        });
        let is_tag = |tag: &str| {
            rdfq_core::oxrdf::Literal::new_language_tagged_literal("", tag).is_ok()
                && tag.split('-').next().is_some_and(|it| it.len() <= 3)
        };
        let form = match (kind, language, datatype) {
            ("IRI", None, None) => Form::Iri,
            ("BlankNode", None, None) => Form::Blank,
            ("Literal", None, None) => Form::Natural,
            ("Literal", Some(tag), None) if is_tag(tag.text()) => Form::Tagged(tag.text().into()),
            ("Literal", Some(tag), None) => return Err(format!("{tag} is no language tag")),
            ("Literal", None, Some(datatype)) => Form::Typed(datatype.text().into()),
            _ => {
                return Err(
                    "its rr:termType, rr:language and rr:datatype do not go together".into()
                );
            }
        };
        match (self.one(node, "constant")?, column, self.one(node, "template")?) {
            (Some(constant), None, None) => Ok(TermMap::Constant(constant)),
            (None, Some(column), None) => Ok(TermMap::Column(column.text().into(), form)),
            (None, None, Some(template)) => Ok(TermMap::Template(pieces(template.text())?, form)),
            _ => Err("a term map has exactly one of rr:constant, rr:column and rr:template".into()),
        }
    }
}

fn pieces(template: &str) -> Result<Vec<String>, String> {
    let (mut pieces, mut piece, mut rest) = (Vec::new(), String::new(), template.chars());
    let unpaired = || format!("the braces of {template:?} do not pair up");
    while let Some(c) = rest.next() {
        match (c, pieces.len() % 2) {
            ('\\', _) => piece.extend(rest.next()),
            ('{', 0) | ('}', 1) => pieces.push(std::mem::take(&mut piece)),
            ('{' | '}', _) => return Err(unpaired()),
            _ => piece.push(c),
        }
    }
    pieces.push(piece);
    if pieces.len() % 2 == 1 { Ok(pieces) } else { Err(unpaired()) }
}
