//! The properties to fill, from shapes or an ontology.

use crate::english::Sort;
use rdfq_core::internal::{local_name, rdf, rdfs};
use rdfq_core::{Graph, Term, TermKind};
use std::collections::BTreeSet;

const SH: &str = "http://www.w3.org/ns/shacl#";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
const SUBJECT: &str = "{}";

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub property: Term,
    question: String,
    pub domain: Class,
    pub range: Range,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Class {
    /// Known only if the schema allows just one.
    pub term: Option<Term>,
    /// Empty if any name will do.
    sorts: Vec<Sort>,
}

#[derive(Clone, Debug)]
pub(super) enum Range {
    Entity(Class),
    Date,
    Number,
    Text,
}

impl Slot {
    pub fn question(&self, subject: &str) -> String {
        self.question.replace(SUBJECT, subject)
    }
}

impl Class {
    pub fn allows(&self, sort: Option<Sort>) -> bool {
        self.sorts.is_empty() || sort.is_none_or(|it| self.sorts.contains(&it))
    }
}

struct Schema<'a>(&'a Graph);

/// Each property shape whose path is one property, and each other property that has a domain or a range.
pub(super) fn slots(graph: &Graph) -> Vec<Slot> {
    let schema = Schema(graph);
    let mut slots = Vec::new();
    for (shape, property) in
        schema.pairs(SH, "path").filter(|(_, path)| path.kind() == TermKind::Iri)
    {
        let owners = schema.pairs(SH, "property").filter(|(_, it)| *it == shape).map(|it| it.0);
        let domain = owners.flat_map(|owner| schema.values(&owner, SH, "targetClass")).collect();
        let choices = schema.values(&shape, SH, "or").into_iter().flat_map(|it| schema.items(it));
        let shapes = Vec::from_iter(choices.chain([shape.clone()]));
        let range = shapes
            .iter()
            .flat_map(|it| ["class", "datatype"].map(|name| schema.values(it, SH, name)))
            .flatten()
            .collect();
        let texts = ["name", "description"].map(|name| schema.values(&shape, SH, name));
        slots.push(schema.slot(property, texts, domain, range));
    }
    let declared = BTreeSet::from_iter(
        schema.pairs(RDFS, "domain").chain(schema.pairs(RDFS, "range")).map(|it| it.0),
    );
    for property in declared {
        if slots.iter().all(|it| it.property != property) {
            slots.push(schema.slot(property, Default::default(), Vec::new(), Vec::new()));
        }
    }
    slots.sort_by(|one, other| one.property.cmp(&other.property));
    slots
}

impl Schema<'_> {
    fn pairs(&self, namespace: &str, name: &str) -> impl Iterator<Item = (Term, Term)> + use<> {
        let store = self.0.store();
        let groups = store
            .property_named(&format!("{namespace}{name}"))
            .into_iter()
            .flat_map(|it| it.by_subject().groups());
        let pairs = groups.flat_map(|(subject, objects)| {
            objects
                .iter()
                .map(move |&object| (store.term(subject).to_term(), store.term(object).to_term()))
        });
        Vec::from_iter(pairs).into_iter()
    }

    fn values(&self, subject: &Term, namespace: &str, name: &str) -> Vec<Term> {
        self.0.objects(subject, &Term::iri(&format!("{namespace}{name}"))).collect()
    }

    fn items(&self, list: Term) -> Vec<Term> {
        let cells =
            std::iter::successors(Some(list), |it| self.values(it, rdf::NAMESPACE, "rest").pop());
        cells.take(self.0.len()).flat_map(|it| self.values(&it, rdf::NAMESPACE, "first")).collect()
    }

    /// What a shape leaves open is taken from the property's own declaration.
    fn slot(
        &self,
        property: Term,
        [names, notes]: [Vec<Term>; 2],
        domain: Vec<Term>,
        range: Vec<Term>,
    ) -> Slot {
        let declared = |given: Vec<Term>, name| {
            if given.is_empty() { self.values(&property, RDFS, name) } else { given }
        };
        let english = |texts: Vec<Term>| {
            texts.into_iter().filter(|it| it.language().is_none_or(|tag| tag.starts_with("en")))
        };
        let asked = english(declared(notes, "comment")).find(|it| it.text().contains(SUBJECT));
        let name = english(declared(names, "label"))
            .next()
            .map_or_else(|| spaced(local_name(property.text())), |it| it.text().into());
        let question = asked
            .map_or_else(|| format!("What is the {name} of {SUBJECT}?"), |it| it.text().into());
        let range = declared(range, "range");
        let datatype = range.iter().find_map(|it| {
            it.text().strip_prefix(XSD).or((it.text() == format!("{RDFS}Literal")).then_some(""))
        });
        let range = match datatype {
            None => Range::Entity(self.class(range)),
            Some("date" | "dateTime" | "gYear" | "gYearMonth") => Range::Date,
            Some(name)
                if ["decimal", "double", "float", "int", "long"].contains(&name)
                    || name.ends_with("nteger") =>
            {
                Range::Number
            }
            Some(_) => Range::Text,
        };
        Slot { question, domain: self.class(declared(domain, "domain")), range, property }
    }

    fn class(&self, classes: Vec<Term>) -> Class {
        let sorts =
            classes.iter().map(|it| self.sort(it)).collect::<Option<_>>().unwrap_or_default();
        Class { term: classes.first().filter(|_| classes.len() == 1).cloned(), sorts }
    }

    /// By the name of the class, or of one above it.
    fn sort(&self, class: &Term) -> Option<Sort> {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![class.clone()]);
        while let Some(class) = waiting.pop() {
            match local_name(class.text()) {
                "Person" | "Human" => return Some(Sort::Person),
                "Organization" | "Organisation" | "Company" | "Corporation" => {
                    return Some(Sort::Organisation);
                }
                "Place" | "Location" | "City" | "Country" => return Some(Sort::Place),
                "CreativeWork" | "Work" | "Event" | "Product" => return Some(Sort::Thing),
                _ if seen.insert(class.clone()) => {
                    waiting.extend(self.0.objects(&class, &Term::iri(rdfs::SUB_CLASS_OF)))
                }
                _ => {}
            }
        }
        None
    }
}

/// "birthPlace" and "birth_place" as "birth place".
pub(crate) fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        words.extend(
            (letter.is_uppercase() && !words.is_empty() && !words.ends_with(' ')).then_some(' '),
        );
        words.extend(if matches!(letter, '_' | '-') { ' ' } else { letter }.to_lowercase());
    }
    words
}
