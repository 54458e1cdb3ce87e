//! From a shapes graph to the model, with everything that is wrong with it.

use crate::model::{Constraint, NODE_KINDS, Order, SH, Shape, Target, sh};
use crate::pattern::Pattern;
use rdfq_core::internal::{Names, Store, TermId, Value, rdf, rdfs, xsd};
use rdfq_core::path::{Path, internal::Walk};
use rdfq_core::{Graph, Term, TermKind};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const MOST_PATH_PARTS: usize = 200;
const TARGETS: [&str; 4] = ["targetNode", "targetClass", "targetSubjectsOf", "targetObjectsOf"];
const OWL_CLASS: &str = "http://www.w3.org/2002/07/owl#Class";

/// What was read, or the fault in words.
pub(crate) type Read<T> = Result<T, String>;

pub(crate) struct Reader<'a> {
    pub graph: &'a Graph,
    pub names: Names,
    ids: Vec<Term>,
    positions: FxHashMap<Term, usize>,
    classes: BTreeSet<Term>,
    pub components: BTreeSet<Term>,
}

/// The shapes, and the faults of each by its position.
pub(crate) fn read(graph: &Graph) -> (Vec<Shape>, Vec<(usize, String)>) {
    let (ids, positions, classes, components) = Default::default();
    let mut reader =
        Reader { graph, names: Names::new(graph), ids, positions, classes, components };
    reader.classes = reader.instances(&[Term::iri(rdfs::CLASS), Term::iri(OWL_CLASS)]);
    reader.components = reader.instances(&[sh("ConstraintComponent")]);
    let mut roots = reader.instances(&[sh("NodeShape"), sh("PropertyShape")]);
    for index in TARGETS.iter().filter_map(|name| graph.store().property_named(sh(name).text())) {
        roots.extend(index.by_subject().keys().iter().map(|&id| reader.term(id)));
    }
    reader.positions = roots.iter().cloned().zip(0..).collect();
    reader.ids.extend(roots);
    let (mut shapes, mut faults) = (Vec::new(), Vec::new());
    while let Some(id) = reader.ids.get(shapes.len()).cloned() {
        shapes.push(reader.shape(id, |fault| faults.push((shapes.len(), fault))));
    }
    (shapes, faults)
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

    pub fn all(&self, node: &Term, name: &str) -> Vec<Term> {
        self.graph.objects(node, &sh(name)).collect()
    }

    pub fn one(&self, node: &Term, name: &str) -> Read<Option<Term>> {
        let mut values = self.all(node, name);
        if values.len() > 1 {
            Err(format!("sh:{name} has several values"))
        } else {
            Ok(values.pop())
        }
    }

    pub fn is_set(&self, node: &Term, name: &str) -> Read<bool> {
        match self.one(node, name)? {
            Some(flag) if !matches!(Value::of(flag.as_ref()), Value::Boolean(_)) => {
                Err(format!("sh:{name} must be true or false"))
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
                _ => return Err(format!("{} is not a list", self.names.turtle(head))),
            }
        }
        Ok(members)
    }

    fn refer(&mut self, shape: &Term) -> Read<usize> {
        if shape.kind() == TermKind::Literal {
            return Err(format!("{shape} cannot be a shape"));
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
            return Err(format!("sh:path contains itself, or has over {MOST_PATH_PARTS} parts"));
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

    fn shape(&mut self, id: Term, mut report: impl FnMut(String)) -> Shape {
        let mut shape = Shape {
            targets: Vec::new(),
            path: None,
            constraints: Vec::new(),
            severity: sh("Violation"),
            messages: self.all(&id, "message"),
            is_cut: false,
            is_recursive: false,
            reaches_cycle: false,
            cycle: 0,
            id,
        };
        self.fill(&mut shape, &mut report).unwrap_or_else(report);
        shape
    }

    fn fill(&mut self, shape: &mut Shape, report: &mut impl FnMut(String)) -> Read<()> {
        let id = &shape.id.clone();
        if self.is_set(id, "deactivated")? {
            return Ok(());
        }
        shape.path = self.one(id, "path")?.map(|path| self.path(&path, &mut 0)).transpose()?;
        shape.severity = self.one(id, "severity")?.unwrap_or_else(|| sh("Violation"));
        shape.targets.extend(self.classes.get(id).cloned().map(Target::Class));
        let properties = self.store().id(id).map_or(&[][..], |id| self.store().properties_of(id));
        for property in properties.iter().map(|&id| self.term(id)).collect::<Vec<_>>() {
            let Some(name) = property.text().strip_prefix(SH) else { continue };
            for value in self.all(id, name) {
                self.parameter(shape, name, value).unwrap_or_else(&mut *report);
            }
        }
        let custom = crate::sparql::read(self, shape)?;
        shape.constraints.extend(custom.into_iter().map(|check| Constraint::Sparql(check.into())));
        Ok(())
    }

    fn parameter(&mut self, shape: &mut Shape, name: &str, value: Term) -> Read<()> {
        use Constraint as C;
        let id = &shape.id;
        let shown = self.names.turtle(&value);
        let wrong = |what: &str| format!("sh:{name} must be {what}, not {shown}");
        let of_kind = |kind, what| (value.kind() == kind).then(|| value.clone()).ok_or(wrong(what));
        let iri = || of_kind(TermKind::Iri, "an IRI");
        let range = |order| of_kind(TermKind::Literal, "a literal").map(|v| C::Range(order, v));
        let count = || {
            let is_number = matches!(Value::of(value.as_ref()), Value::Number(_));
            value.text().parse().ok().filter(|_| is_number).ok_or(wrong("a whole number"))
        };
        if ["datatype", "nodeKind", "in", "languageIn"].contains(&name)
            || name.starts_with('m') && name != "message"
        {
            self.one(id, name)?;
        }
        let needs_path = ["minCount", "maxCount", "lessThan", "lessThanOrEquals", "uniqueLang"];
        if shape.path.is_none() && needs_path.contains(&name) {
            return Err(format!("sh:{name} needs a sh:path"));
        }
        let mut target = |target| {
            shape.targets.push(target);
            Ok(())
        };
        let constraint = match name {
            "targetNode" => return target(Target::Node(value)),
            // Published shapes put paths here. They select nothing, which gets a warning.
            "targetSubjectsOf" | "targetObjectsOf" if value.kind() == TermKind::Blank => {
                return Ok(());
            }
            "targetClass" => return target(Target::Class(iri()?)),
            "targetSubjectsOf" => return target(Target::SubjectsOf(iri()?)),
            "targetObjectsOf" => return target(Target::ObjectsOf(iri()?)),
            "class" => C::Class(iri()?),
            "datatype" => C::Datatype(iri()?),
            "nodeKind" => {
                let kind = NODE_KINDS.into_iter().find(|kind| sh(kind) == value);
                C::NodeKind(kind.ok_or(wrong("a node kind"))?)
            }
            "minCount" => C::MinCount(count()?),
            "maxCount" => C::MaxCount(count()?),
            "minLength" => C::MinLength(count()?),
            "maxLength" => C::MaxLength(count()?),
            "minExclusive" => range(Order::Above)?,
            "minInclusive" => range(Order::AtLeast)?,
            "maxInclusive" => range(Order::AtMost)?,
            "maxExclusive" => range(Order::Below)?,
            "pattern" if value.datatype() != Some(xsd::STRING) => return Err(wrong("a string")),
            "pattern" => {
                let flags = self.one(id, "flags")?;
                C::Pattern(Pattern::new(value.text(), flags.as_ref().map_or("", Term::text))?)
            }
            "languageIn" => C::LanguageIn(self.list(&value)?),
            "uniqueLang" if self.is_set(id, name)? => C::UniqueLang,
            "equals" => C::Equals(iri()?),
            "disjoint" => C::Disjoint(iri()?),
            "lessThan" => C::Before(Order::Below, iri()?),
            "lessThanOrEquals" => C::Before(Order::AtMost, iri()?),
            "not" => C::Not(self.refer(&value)?),
            "and" => C::And(self.refer_to_all(&value)?),
            "or" => C::Or(self.refer_to_all(&value)?),
            "xone" => C::Xone(self.refer_to_all(&value)?),
            "node" => C::Node(self.refer(&value)?),
            "property" if self.all(&value, "path").is_empty() => {
                return Err(wrong("a shape with a sh:path"));
            }
            "property" => C::Property(self.refer(&value)?),
            "qualifiedMinCount" | "qualifiedMaxCount" => {
                let Some(own) = self.one(id, "qualifiedValueShape")? else { return Ok(()) };
                let shapes = [vec![own.clone()], self.siblings(id, &own)?].concat();
                let shapes = shapes.iter().map(|shape| self.refer(shape)).collect::<Read<_>>()?;
                C::Qualified { shapes, is_max: name == "qualifiedMaxCount", count: count()? }
            }
            "closed" if self.is_set(id, name)? => {
                let ignored = self.one(id, "ignoredProperties")?;
                let mut allowed = ignored.map_or(Ok(Vec::new()), |list| self.list(&list))?;
                allowed.extend(self.all(id, "property").iter().flat_map(|p| self.all(p, "path")));
                C::Closed(allowed)
            }
            "hasValue" => C::HasValue(value),
            "in" => C::In(self.list(&value)?),
            _ => return Ok(()),
        };
        shape.constraints.push(constraint);
        Ok(())
    }

    fn siblings(&self, shape: &Term, own: &Term) -> Read<Vec<Term>> {
        let is_disjoint = self.is_set(shape, "qualifiedValueShapesDisjoint")?;
        let Some(start) = self.store().id(shape).filter(|_| is_disjoint) else { return Ok(vec![]) };
        let [property, qualified] = ["property", "qualifiedValueShape"].map(|p| Path::from(sh(p)));
        let path =
            Path::Sequence(vec![Path::Inverse(property.clone().into()), property, qualified]);
        let ends = Walk::new(&path, self.store()).ends(&[start], self.store());
        Ok(ends.into_iter().map(|id| self.term(id)).filter(|other| other != own).collect())
    }
}
