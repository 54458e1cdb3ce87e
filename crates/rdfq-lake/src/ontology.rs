//! The part of RDFS and OWL that a schema can say, restated in its format.

use crate::syntax::written;
use rdfq_core::internal::{local_name, rdf, rdfs, xsd};
use rdfq_core::{Graph, Term, TermKind, Triple};
use std::collections::BTreeSet;

const OWL: &str = "http://www.w3.org/2002/07/owl#";
/// What identifies the instances of a class that has no key.
const IDENTIFIER: &str = "id";
const BEYOND_A_SCHEMA: [&str; 8] = [
    "equivalentClass",
    "unionOf",
    "intersectionOf",
    "complementOf",
    "oneOf",
    "inverseOf",
    "propertyChainAxiom",
    "members",
];

/// The statements, and the axioms that have none.
pub(crate) fn restate(graph: &Graph) -> (String, Vec<String>) {
    let mut ontology = Ontology { graph, lines: Vec::new(), left: Vec::new() };
    let classes = ontology.classes();
    classes.iter().for_each(|class| ontology.entity(class));
    ontology.hierarchy();
    classes.iter().for_each(|class| ontology.keys(class));
    ontology.relationships(&classes);
    classes.iter().for_each(|class| ontology.restrictions(class));
    for axiom in BEYOND_A_SCHEMA
        .into_iter()
        .filter(|axiom| !ontology.pairs(&owl(axiom)).is_empty())
        .collect::<Vec<_>>()
    {
        ontology.left.push(format!("owl:{axiom}: a schema has no such constraint"));
    }
    (ontology.lines.join("\n"), ontology.left)
}

fn owl(local: &str) -> String {
    format!("{OWL}{local}")
}

fn name(term: &Term) -> String {
    written(local_name(term.text()))
}

struct Ontology<'a> {
    graph: &'a Graph,

    lines: Vec<String>,
    left: Vec<String>,
}

impl Ontology<'_> {
    fn pairs(&self, property: &str) -> Vec<(Term, Term)> {
        let store = self.graph.store();
        let stated =
            store.property_named(property).into_iter().flat_map(|it| it.by_subject().pairs());
        let term = |id| store.term(id).to_term();
        stated.map(|(subject, object)| (term(subject), term(object))).collect()
    }

    fn value(&self, subject: &Term, property: &str) -> Option<Term> {
        self.graph.objects(subject, &Term::iri(property)).next()
    }

    fn has_type(&self, subject: &Term, class: &str) -> bool {
        self.graph.contains(&Triple::new(subject.clone(), Term::iri(rdf::TYPE), Term::iri(class)))
    }

    fn range(&self, property: &Term) -> Option<Term> {
        self.value(property, &format!("{}range", rdfs::NAMESPACE))
    }

    /// Each property with the class that it is of.
    fn properties(&self) -> Vec<(Term, Term)> {
        self.pairs(&format!("{}domain", rdfs::NAMESPACE))
    }

    fn is_link(&self, property: &Term) -> bool {
        self.has_type(property, &owl("ObjectProperty"))
            || self.range(property).is_some_and(|range| is_class(&range))
    }

    fn named_pairs(&self, property: &str) -> Vec<(Term, Term)> {
        self.pairs(property)
            .into_iter()
            .filter(|(one, other)| is_class(one) && is_class(other))
            .collect()
    }

    fn classes(&self) -> BTreeSet<Term> {
        let is_declared =
            |(_, of): &(Term, Term)| [rdfs::CLASS, &owl("Class")].contains(&of.text());
        let declared =
            self.pairs(rdf::TYPE).into_iter().filter(is_declared).map(|(class, _)| class);
        let related =
            [rdfs::SUB_CLASS_OF, &owl("disjointWith")].map(|axiom| self.named_pairs(axiom));
        let related = related.into_iter().flatten().flat_map(|(one, other)| [one, other]);
        let used = self
            .properties()
            .into_iter()
            .flat_map(|(property, class)| self.range(&property).into_iter().chain([class]));
        declared.chain(related).chain(used).filter(is_class).collect()
    }

    fn needs_identifier(&self, class: &Term) -> bool {
        self.value(class, &owl("hasKey")).is_none()
            && !self
                .graph
                .objects(class, &Term::iri(rdfs::SUB_CLASS_OF))
                .any(|above| is_class(&above))
    }

    fn attributes(&self, class: &Term) -> Vec<Term> {
        let own = self
            .properties()
            .into_iter()
            .filter(|(property, of)| of == class && !self.is_link(property));
        own.map(|(property, _)| property).collect()
    }

    fn entity(&mut self, class: &Term) {
        let own = self.attributes(class);
        let declared =
            |property: &Term| format!("{} {}", name(property), domain(self.range(property)));
        let mut attributes: Vec<_> = own.iter().map(declared).collect();
        if self.needs_identifier(class) && own.iter().all(|property| name(property) != IDENTIFIER) {
            attributes.insert(0, IDENTIFIER.into());
        }
        let listed = if attributes.is_empty() {
            String::new()
        } else {
            format!("({})", attributes.join(", "))
        };
        self.lines.push(format!("ENTITY {} {listed}", name(class)));
    }

    fn hierarchy(&mut self) {
        for (kind, axiom) in [("subset", rdfs::SUB_CLASS_OF), ("disjoint", &owl("disjointWith"))] {
            for (one, other) in self.named_pairs(axiom) {
                self.lines.push(format!("{kind}({}, {})", name(&one), name(&other)));
            }
        }
    }

    fn keys(&mut self, class: &Term) {
        if self.needs_identifier(class) {
            self.lines.push(format!("unique({IDENTIFIER}, {})", name(class)));
        }
        for list in self.graph.objects(class, &Term::iri(&owl("hasKey"))) {
            // A list that runs in a circle must end too.
            let cells = std::iter::successors(Some(list), |cell| self.value(cell, rdf::REST))
                .take(self.graph.len());
            let key: Vec<_> = cells.filter_map(|cell| self.value(&cell, rdf::FIRST)).collect();
            let line = format!(
                "unique(({}), {})",
                Vec::from_iter(key.iter().map(name)).join(", "),
                name(class)
            );
            match key.iter().find(|property| self.is_link(property)) {
                Some(link) => self.left.push(format!("{line}: {} is no attribute", name(link))),
                None => self.lines.push(line),
            }
        }
    }

    /// The two entities of a property that is a relationship.
    fn ends(&self, property: &Term) -> Option<[Term; 2]> {
        let from = self.value(property, &format!("{}domain", rdfs::NAMESPACE))?;
        Some([from, self.range(property)?]).filter(|ends| ends.iter().all(is_class))
    }

    fn relationships(&mut self, classes: &BTreeSet<Term>) {
        let links: BTreeSet<_> =
            self.properties().into_iter().map(|(property, _)| property).collect();
        for link in links
            .iter()
            .filter(|link| self.is_link(link) && !classes.contains(link))
            .collect::<Vec<_>>()
        {
            let Some([from, to]) = self.ends(link).map(|ends| ends.map(|end| name(&end))) else {
                self.left.push(format!(
                    "{}: it needs a named class as its domain and its range",
                    name(link)
                ));
                continue;
            };
            self.lines
                .push(format!("RELATIONSHIP {} ({from} AS subject, {to} AS object)", name(link)));
            for (class, role) in [
                ("FunctionalProperty", format!("{from} AS subject")),
                ("InverseFunctionalProperty", format!("{to} AS object")),
            ] {
                if self.has_type(link, &owl(class)) {
                    self.lines.push(format!("card({role}, {}, 0, 1)", name(link)));
                }
            }
        }
    }

    fn restrictions(&mut self, class: &Term) {
        for restriction in self.graph.objects(class, &Term::iri(rdfs::SUB_CLASS_OF)) {
            let Some(property) = self.value(&restriction, &owl("onProperty")) else { continue };
            let number = |kind| self.value(&restriction, &owl(kind))?.text().parse::<usize>().ok();
            let [min, max] = ["minCardinality", "maxCardinality"]
                .map(|kind| number(kind).or(number("cardinality")));
            let (of_class, of_property) = (name(class), name(&property));
            let is_attribute = self.properties().iter().any(|(known, _)| *known == property)
                && !self.is_link(&property);
            match (min, max) {
                (Some(_), _) | (_, Some(_)) if self.ends(&property).is_some() => {
                    let max = max.map_or("n".into(), |max| max.to_string());
                    self.lines.push(format!(
                        "card({of_class} AS subject, {of_property}, {}, {max})",
                        min.unwrap_or(0)
                    ));
                }
                (Some(1), None | Some(1)) if is_attribute => {
                    self.lines.push(format!("notnull({of_property}, {of_class})"))
                }
                // An attribute has at most one value anyway.
                (None | Some(0), Some(1)) if is_attribute => {}
                _ => self.left.push(format!(
                    "a restriction of {of_class} on {of_property}: a schema has no such constraint"
                )),
            }
        }
    }
}

fn is_class(term: &Term) -> bool {
    let is_built_in = [xsd::NAMESPACE, rdf::NAMESPACE, rdfs::NAMESPACE, OWL]
        .iter()
        .any(|it| term.text().starts_with(it));
    term.kind() == TermKind::Iri && !is_built_in
}

fn domain(range: Option<Term>) -> &'static str {
    match range.as_ref().and_then(|range| range.text().strip_prefix(xsd::NAMESPACE)) {
        Some("int" | "long" | "short" | "integer" | "nonNegativeInteger" | "positiveInteger") => {
            "integer"
        }
        Some("decimal") => "decimal",
        Some("boolean") => "boolean",
        Some("date") => "date",
        Some("dateTime") => "datetime",
        _ => "text",
    }
}
