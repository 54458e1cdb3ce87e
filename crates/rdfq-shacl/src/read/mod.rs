//! From a shapes graph to the model, with everything that is wrong with it.

mod advanced;
mod parameters;
mod queries;
mod vocabulary;

use crate::model::{Constraint, Remarks, Rule, SH, Shape, Target, sh};
use crate::reification::reifiers;
use crate::sparql::Functions;
use rdfq_core::internal::{Names, Store, TermId, Value, rdf, rdfs};
use rdfq_core::path::{Path, internal::Walk};
use rdfq_core::{Graph, Term, TermKind};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MOST_PATH_PARTS: usize = 200;
const TARGETS: [&str; 6] =
    ["targetNode", "targetClass", "targetSubjectsOf", "targetObjectsOf", "targetWhere", "target"];
const OWL_CLASS: &str = "http://www.w3.org/2002/07/owl#Class";

/// Why a part of a shape cannot be evaluated, in words.
#[derive(Clone, Debug)]
pub(crate) enum Flaw {
    IllFormed(String),
    Unsupported(String),
}

impl<T: Into<String>> From<T> for Flaw {
    fn from(cause: T) -> Self {
        Self::IllFormed(cause.into())
    }
}

impl Flaw {
    fn cause(self) -> String {
        let (Self::IllFormed(cause) | Self::Unsupported(cause)) = self;
        cause
    }
}

type Read<T> = Result<T, Flaw>;

/// All that a shapes graph says.
#[derive(Default)]
pub(crate) struct Contents {
    pub shapes: Vec<Shape>,
    /// Each with the position of its shape.
    pub flaws: Vec<(usize, Flaw)>,
    pub rules: Vec<Rule>,
    pub functions: Functions,
    /// The unknown properties in SHACL's namespace that nodes other than shapes have.
    pub unknown: Vec<String>,
}

struct Reader<'a> {
    graph: &'a Graph,
    names: Names,
    ids: Vec<Term>,
    positions: FxHashMap<Term, usize>,
    classes: BTreeSet<Term>,
    components: BTreeSet<Term>,
    /// By function, whether each parameter is optional, or else why it cannot be called.
    signatures: BTreeMap<String, Result<Vec<bool>, String>>,
    properties_by_class: OnceCell<Arc<BTreeMap<Term, BTreeSet<Term>>>>,
    contents: Contents,
}

pub(crate) fn read(graph: &Graph) -> Contents {
    let (ids, positions, classes, components, signatures, properties_by_class, contents) =
        Default::default();
    let names = Names::new(graph);
    let mut reader = Reader {
        graph,
        names,
        ids,
        positions,
        classes,
        components,
        signatures,
        properties_by_class,
        contents,
    };
    reader.classes =
        reader.instances(&[Term::iri(rdfs::CLASS), Term::iri(OWL_CLASS), sh("ShapeClass")]);
    reader.components = reader.instances(&[sh("ConstraintComponent")]);
    reader.read_functions();
    let mut roots = reader.instances(&[sh("NodeShape"), sh("PropertyShape"), sh("ShapeClass")]);
    roots.extend(TARGETS.iter().flat_map(|name| reader.subjects_of(&sh(name))));
    reader.positions = roots.iter().cloned().zip(0..).collect();
    reader.ids.extend(roots);
    while let Some(id) = reader.ids.get(reader.contents.shapes.len()).cloned() {
        let mut shape = Shape { messages: reader.all(&id, "message"), ..Shape::new(id) };
        reader.fill(&mut shape).unwrap_or_else(|flaw| reader.report(flaw));
        reader.contents.shapes.push(shape);
    }
    Contents { unknown: reader.unknown_properties(), ..reader.contents }
}

impl Reader<'_> {
    fn store(&self) -> &Store {
        self.graph.store()
    }

    fn term(&self, id: TermId) -> Term {
        self.store().term(id).to_term()
    }

    fn instances(&self, classes: &[Term]) -> BTreeSet<Term> {
        let classes: Vec<_> = classes.iter().filter_map(|class| self.store().id(class)).collect();
        let walk = Walk::reversed(&crate::plan::path_to_classes(), self.store());
        walk.ends(&classes, self.store()).into_iter().map(|id| self.term(id)).collect()
    }

    fn all(&self, node: &Term, name: &str) -> Vec<Term> {
        self.graph.objects(node, &sh(name)).collect()
    }

    fn one(&self, node: &Term, name: &str) -> Read<Option<Term>> {
        let mut values = self.all(node, name);
        if values.len() > 1 {
            Err(format!("sh:{name} has several values").into())
        } else {
            Ok(values.pop())
        }
    }

    fn is_set(&self, node: &Term, name: &str) -> Read<bool> {
        match self.one(node, name)? {
            Some(flag) if !matches!(Value::of(flag.as_ref()), Value::Boolean(_)) => {
                Err(format!("sh:{name} must be true or false").into())
            }
            flag => Ok(flag.is_some_and(|flag| flag.text() == "true")),
        }
    }

    fn list(&self, head: &Term) -> Read<Vec<Term>> {
        let (mut members, mut cell) = (Vec::new(), head.clone());
        while cell != Term::iri(rdf::NIL) {
            let parts = [rdf::FIRST, rdf::REST]
                .map(|part| self.graph.objects(&cell, &Term::iri(part)).collect::<Vec<_>>());
            match (&parts[0][..], &parts[1][..]) {
                ([first], [rest]) if members.len() < self.store().term_count() => {
                    members.push(first.clone());
                    cell = rest.clone();
                }
                _ => return Err(format!("{} is not a list", self.names.turtle(head)).into()),
            }
        }
        Ok(members)
    }

    fn refer(&mut self, shape: &Term) -> Read<usize> {
        if shape.kind() == TermKind::Literal {
            return Err(format!("{shape} cannot be a shape").into());
        }
        Ok(*self.positions.entry(shape.clone()).or_insert_with(|| {
            self.ids.push(shape.clone());
            self.ids.len() - 1
        }))
    }

    fn refer_to_all(&mut self, list: &Term) -> Read<Vec<usize>> {
        self.list(list)?.iter().map(|shape| self.refer(shape)).collect()
    }

    fn path(&self, node: &Term, parts: &mut usize) -> Read<Path> {
        *parts += 1;
        if *parts > MOST_PATH_PARTS {
            return Err(
                format!("sh:path contains itself, or has over {MOST_PATH_PARTS} parts").into()
            );
        }
        if node.kind() == TermKind::Iri {
            return Ok(node.clone().into());
        }
        if let Ok(steps) = self.list(node) {
            return steps
                .iter()
                .map(|p| self.path(p, parts))
                .collect::<Read<_>>()
                .map(Path::Sequence);
        }
        if let Some(list) = self.one(node, "alternativePath")? {
            let paths = self.list(&list)?.into_iter().map(|path| self.path(&path, parts));
            return paths.collect::<Read<_>>().map(Path::Alternative);
        }
        for (name, wrap) in [
            ("inversePath", Path::Inverse as fn(_) -> _),
            ("zeroOrMorePath", Path::ZeroOrMore),
            ("oneOrMorePath", Path::OneOrMore),
            ("zeroOrOnePath", Path::ZeroOrOne),
        ] {
            if let Some(inner) = self.one(node, name)? {
                return Ok(wrap(Box::new(self.path(&inner, parts)?)));
            }
        }
        Err("sh:path is not a path".into())
    }

    fn subjects_of(&self, property: &Term) -> BTreeSet<Term> {
        let index = self.store().property_named(property.text());
        index.iter().flat_map(|it| it.by_subject().keys()).map(|&id| self.term(id)).collect()
    }

    fn subjects(&self, property: &Term, object: &Term) -> Vec<Term> {
        let ids = self.store().id(property).zip(self.store().id(object));
        let subjects =
            ids.map_or(&[][..], |(property, object)| self.store().subjects(property, object));
        subjects.iter().map(|&id| self.term(id)).collect()
    }

    fn properties(&self, node: &Term) -> Vec<Term> {
        let ids = self.store().id(node).map_or(&[][..], |id| self.store().properties_of(id));
        ids.iter().map(|&id| self.term(id)).collect()
    }

    fn is_list(&self, node: &Term) -> bool {
        node.text() == rdf::NIL || self.graph.objects(node, &Term::iri(rdf::FIRST)).next().is_some()
    }

    /// Notes a flaw of the shape that is being read.
    fn report(&mut self, flaw: Flaw) {
        self.contents.flaws.push((self.contents.shapes.len(), flaw));
    }

    fn fill(&mut self, shape: &mut Shape) -> Read<()> {
        let id = &shape.id.clone();
        if self.is_set(id, "deactivated")? {
            return Ok(());
        }
        shape.path = self.one(id, "path")?.map(|path| self.path(&path, &mut 0)).transpose()?;
        shape.severity = self.one(id, "severity")?.unwrap_or_else(|| sh("Violation"));
        shape.targets.extend(self.classes.get(id).cloned().map(Target::Class));
        for property in self.properties(id) {
            let Some(name) = property.text().strip_prefix(SH) else { continue };
            for value in self.all(id, name) {
                self.statement(shape, name, value).unwrap_or_else(|flaw| self.report(flaw));
            }
        }
        if shape.computed.is_none() && !self.all(id, "values").is_empty() {
            // Without some of its values, the rest would be judged wrongly.
            shape.constraints.fill(Constraint::LeftOut);
            return Ok(());
        }
        for component in self.components.clone() {
            self.custom(shape, &component).unwrap_or_else(|flaw| self.report(flaw));
        }
        Ok(())
    }

    /// One triple of a shape, with what the triple's annotations say of its constraint.
    fn statement(&mut self, shape: &mut Shape, name: &str, value: Term) -> Read<()> {
        let ids = reifiers(self.store(), [&shape.id, &sh(name), &value]);
        let mut speakers: Vec<_> = ids.iter().map(|&id| self.term(id)).collect();
        let mut remarks = Remarks::default();
        remarks.messages.extend(speakers.iter().flat_map(|it| self.all(it, "message")));
        match name {
            "sparql" => speakers.push(value.clone()),
            "expression" => remarks.messages.extend(self.all(&value, "message")),
            _ => {}
        }
        for speaker in &speakers {
            if self.is_set(speaker, "deactivated")? {
                return Ok(());
            }
            remarks.severity = remarks.severity.or(self.one(speaker, "severity")?);
        }
        if let Some(constraint) = self.parameter(shape, name, value)? {
            let position = shape.constraints.len();
            if remarks.severity.is_some() || !remarks.messages.is_empty() {
                shape.remarks.insert(position, remarks);
            }
            if let Constraint::Values(_) = constraint {
                shape.computed = Some(position);
            }
            shape.constraints.push(constraint);
        }
        Ok(())
    }
}
