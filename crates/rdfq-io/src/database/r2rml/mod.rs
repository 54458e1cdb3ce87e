//! [R2RML](https://www.w3.org/TR/r2rml/): the statements that a mapping makes of a database.

mod parse;

use super::{Dialect, Relation, Session, iri_safe};
use rdfq_core::internal::{Value, rdf};
use rdfq_core::read::internal::NamedTriple;
use rdfq_core::{BoxError, Control, Term, TermKind, Triple};
use std::collections::{HashMap, HashSet};

const RR: &str = "http://www.w3.org/ns/r2rml#";

#[derive(Clone, Debug)]
pub(crate) struct Mapping(Vec<TriplesMap>);

#[derive(Clone, Debug)]
struct TriplesMap {
    name: Term,
    /// A query, or else a table's name.
    source: (String, bool),
    subject: TermMap,
    classes: Vec<Term>,
    graphs: Vec<TermMap>,
    pairs: Vec<Pairs>,
}

#[derive(Clone, Debug)]
struct Pairs {
    properties: Vec<TermMap>,
    values: Vec<TermMap>,
    /// The number of the parent's map, and the child's and the parent's columns.
    links: Vec<(usize, Vec<[String; 2]>)>,
    graphs: Vec<TermMap>,
}

#[derive(Clone, Debug)]
enum TermMap {
    Constant(Term),
    Column(String, Form),
    /// Text and columns in turn.
    Template(Vec<String>, Form),
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Iri,
    Blank,
    Natural,
    Tagged(String),
    Typed(String),
}

struct Rows<'a> {
    relation: &'a Relation,
    base: &'a str,
}

impl Mapping {
    pub fn statements(
        &self,
        session: &mut dyn Session,
        base: &str,
        control: &Control,
    ) -> Result<Vec<NamedTriple>, BoxError> {
        let (mut relations, mut statements) = (HashMap::new(), Vec::new());
        for map in &self.0 {
            if !relations.contains_key(&map.source) {
                let query = map.query(session.dialect());
                let relation = Relation::of(session, &query, control)
                    .map_err(|cause| format!("{}: {cause}", map.name))?;
                if HashSet::<_>::from_iter(&relation.columns).len() < relation.columns.len() {
                    return Err(
                        format!("{}: two columns of its query have one name", map.name).into()
                    );
                }
                relations.insert(&map.source, relation);
            }
        }
        let rows = |map: &TriplesMap| Rows { relation: &relations[&map.source], base };
        for map in &self.0 {
            let parent = |at: usize| (&self.0[at], rows(&self.0[at]));
            map.run(&rows(map), parent, &mut statements)
                .map_err(|cause| format!("{}: {cause}", map.name))?;
        }
        Ok(statements)
    }
}

impl TriplesMap {
    fn query(&self, dialect: Dialect) -> String {
        match &self.source {
            (query, true) => query.trim().trim_end_matches(';').into(),
            (table, _) if dialect == Dialect::MySql => {
                format!("SELECT * FROM {}", table.replace('"', "`"))
            }
            (table, _) => format!("SELECT * FROM {table}"),
        }
    }

    fn run<'a>(
        &self,
        rows: &Rows<'_>,
        parent: impl Fn(usize) -> (&'a Self, Rows<'a>),
        out: &mut Vec<NamedTriple>,
    ) -> Result<(), String> {
        let (subjects, own_graphs) = (rows.terms([&self.subject])?, rows.terms(&self.graphs)?);
        let mut state = |row: usize, properties: &[Term], values: &[Term], graphs: &[Term]| {
            let named = own_graphs[row].iter().chain(graphs).map(|it| {
                Some(it.clone()).filter(|it| it.text().strip_prefix(RR) != Some("defaultGraph"))
            });
            let graphs =
                Some(Vec::from_iter(named)).filter(|it| !it.is_empty()).unwrap_or(vec![None]);
            for (subject, property) in subjects[row]
                .iter()
                .flat_map(|subject| properties.iter().map(move |it| (subject, it)))
            {
                let triples = values
                    .iter()
                    .map(|it| Triple::new(subject.clone(), property.clone(), it.clone()));
                out.extend(triples.flat_map(|it| {
                    graphs.iter().map(move |graph| NamedTriple(it.clone(), graph.clone()))
                }));
            }
        };
        (0..subjects.len()).for_each(|row| state(row, &[Term::iri(rdf::TYPE)], &self.classes, &[]));
        for pairs in &self.pairs {
            let (properties, mut values, graphs) = (
                rows.terms(&pairs.properties)?,
                rows.terms(&pairs.values)?,
                rows.terms(&pairs.graphs)?,
            );
            for (other, joins) in &pairs.links {
                let (other, other_rows) = parent(*other);
                let linked =
                    rows.joined(&other_rows, other_rows.terms([&other.subject])?, joins)?;
                values.iter_mut().zip(linked).for_each(|(values, linked)| values.extend(linked));
            }
            (0..subjects.len())
                .for_each(|row| state(row, &properties[row], &values[row], &graphs[row]));
        }
        Ok(())
    }
}

impl Rows<'_> {
    /// A name in quotes must match exactly.
    fn position(&self, name: &str) -> Result<usize, String> {
        let found = match name.strip_prefix(['"', '`']).and_then(|it| it.strip_suffix(['"', '`'])) {
            Some(exact) => {
                self.relation.columns.iter().position(|it| *it == exact.replace("\"\"", "\""))
            }
            None => self.relation.position(name),
        };
        found.ok_or_else(|| {
            format!("there is no column {name}, only {}", self.relation.columns.join(", "))
        })
    }

    /// For each row, what some maps make of it.
    fn terms<'m>(
        &self,
        maps: impl IntoIterator<Item = &'m TermMap>,
    ) -> Result<Vec<Vec<Term>>, String> {
        let mut terms = vec![Vec::new(); self.relation.rows.len()];
        for map in maps {
            let names = match map {
                TermMap::Constant(_) => Vec::new(),
                TermMap::Column(name, _) => vec![name],
                TermMap::Template(pieces, _) => pieces.iter().skip(1).step_by(2).collect(),
            };
            let positions =
                names.into_iter().map(|it| self.position(it)).collect::<Result<Vec<_>, _>>()?;
            for (terms, row) in terms.iter_mut().zip(&self.relation.rows) {
                match map {
                    TermMap::Constant(term) => terms.push(term.clone()),
                    TermMap::Column(_, form) => row[positions[0]]
                        .iter()
                        .try_for_each(|it| self.formed(it, form).map(|it| terms.push(it)))?,
                    TermMap::Template(pieces, form) => {
                        let value = |at: usize| {
                            row[positions[at / 2]].first().map(|it| {
                                if *form == Form::Iri {
                                    iri_safe(it.text())
                                } else {
                                    it.text().into()
                                }
                            })
                        };
                        let text: Option<String> = pieces
                            .iter()
                            .enumerate()
                            .map(|(at, it)| if at % 2 == 0 { Some(it.clone()) } else { value(at) })
                            .collect();
                        terms.extend(
                            text.map(|it| self.formed(&Term::string(&it), form)).transpose()?,
                        );
                    }
                }
            }
        }
        Ok(terms)
    }

    fn formed(&self, value: &Term, form: &Form) -> Result<Term, String> {
        let (text, is_iri) =
            (value.text(), |it: &String| rdfq_core::oxrdf::NamedNodeRef::new(it).is_ok());
        let term = match form {
            Form::Iri => Term::iri(
                &[text.into(), [self.base, text].concat()]
                    .into_iter()
                    .find(is_iri)
                    .ok_or_else(|| format!("{value} makes no valid IRI"))?,
            ),
            Form::Blank => Term::blank(&format!(
                "v{}",
                String::from_iter(text.bytes().map(|it| format!("{it:02x}")))
            )),
            Form::Natural => value.clone(),
            Form::Tagged(language) => Term::tagged(text, language),
            Form::Typed(datatype) => Term::typed(text, datatype),
        };
        let is_ill_typed =
            term.kind() == TermKind::Literal && Value::of(term.as_ref()) == Value::IllTyped;
        if is_ill_typed { Err(format!("{term} is not a value of its datatype")) } else { Ok(term) }
    }

    /// For each row, the `subjects` of the rows of `other` that agree with it. With no joins, that is the same row.
    fn joined(
        &self,
        other: &Self,
        subjects: Vec<Vec<Term>>,
        joins: &[[String; 2]],
    ) -> Result<Vec<Vec<Term>>, String> {
        if joins.is_empty() {
            return Ok(subjects);
        }
        let keys = |rows: &Self, side: usize| {
            let positions =
                joins.iter().map(|it| rows.position(&it[side])).collect::<Result<Vec<_>, _>>()?;
            let key = |row: &Vec<Vec<Term>>| {
                positions
                    .iter()
                    .map(|&at| Some(row[at].first()?.text().to_owned()))
                    .collect::<Option<Vec<_>>>()
            };
            Ok::<_, String>(Vec::from_iter(rows.relation.rows.iter().map(key)))
        };
        let mut by_key = HashMap::<_, Vec<_>>::new();
        keys(other, 1)?
            .into_iter()
            .zip(subjects)
            .filter(|it| it.0.is_some())
            .for_each(|(key, it)| by_key.entry(key).or_default().extend(it));
        Ok(keys(self, 0)?.iter().map(|key| by_key.get(key).cloned().unwrap_or_default()).collect())
    }
}
