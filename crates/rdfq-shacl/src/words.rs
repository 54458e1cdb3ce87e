//! Shapes and their failures in plain sentences.

use crate::Shapes;
use crate::model::{Comparison, Constraint, Order, Shape, Target};
use rdfq_core::internal::{Names, Provenance, Value, count, list, rdf, table};
use rdfq_core::{Graph, Term, TermKind, path::Path};

/// Longer lists end in a count.
const MOST_LISTED: usize = 6;
/// Shapes nested deeper than this are named, not spelled out.
const DEEPEST_SPELLED: usize = 3;

/// The message in English, or else in no language, or else the first.
pub(crate) fn preferred(messages: &[Term]) -> Option<&Term> {
    messages
        .iter()
        .min_by_key(|text| text.language().map_or(1, |tag| 2 * u8::from(!tag.starts_with("en"))))
}

/// Names that know these prefixes, of which the first wins a clash, and no data.
pub(crate) fn names_with<'a>(offered: impl IntoIterator<Item = &'a (String, String)>) -> Names {
    let mut prefixes: Vec<(String, String)> = Vec::new();
    for offer in offered {
        if prefixes.iter().all(|known| known.0 != offer.0) {
            prefixes.push(offer.clone());
        }
    }
    Names::new(&Graph::assemble(Vec::new(), Provenance { prefixes, ..Provenance::default() }))
}

/// The first few of `total` items, and a count of the rest.
pub(crate) fn abridged(
    items: impl Iterator<Item = String>,
    total: usize,
    conjunction: &str,
) -> String {
    let rest = (total > MOST_LISTED).then(|| count(total - MOST_LISTED, "other", "others"));
    list(items.take(MOST_LISTED).chain(rest), conjunction)
}

fn holder(property: &Term) -> &'static str {
    if property.column().is_some() { "row" } else { "entity" }
}

pub(crate) struct Words {
    pub graph: Graph,
    pub shapes: Shapes,
    pub names: Names,
    /// With the prefixes of both the data and the shapes.
    pub syntax: Names,
}

impl Words {
    pub fn new(graph: &Graph, shapes: &Shapes) -> Self {
        let prefixes = [graph, &shapes.graph].map(|graph| &graph.store().provenance().prefixes);
        let syntax = names_with(prefixes.into_iter().flatten());
        Self { graph: graph.clone(), shapes: shapes.clone(), names: Names::new(graph), syntax }
    }

    /// A term so that it can be found in the data.
    pub fn exact(&self, term: &Term) -> String {
        if table::row_of(term.text()).is_some() {
            self.names.label(term)
        } else {
            self.syntax.turtle(term)
        }
    }

    pub fn label(&self, term: &Term) -> String {
        let has_prefix = term.kind() == TermKind::Iri && self.syntax.split(term.text()).is_some();
        let is_foreign = has_prefix && self.names.split(term.text()).is_none();
        if is_foreign { self.exact(term) } else { self.names.label(term) }
    }

    /// A property that the data lacks is named in full, since its namespace may be the fault.
    fn property(&self, property: &Term) -> String {
        let is_used = self.graph.store().property_named(property.text()).is_some();
        if is_used { self.names.property(property) } else { self.exact(property) }
    }

    pub fn path(&self, path: &Path) -> String {
        path.written(&|property| self.property(property))
    }

    pub fn listed(&self, terms: &[Term], total: usize, conjunction: &str) -> String {
        abridged(terms.iter().map(|term| self.label(term)), total, conjunction)
    }

    /// A sentence for one constraint of `shape`, which is `root` or one of its property shapes.
    pub fn sentence(&self, root: &Shape, shape: &Shape, constraint: &Constraint) -> String {
        let (path, clause) = (shape.path.as_ref(), self.own_clause(shape, constraint));
        let scopes = root.targets.iter().take(MOST_LISTED).map(|target| match target {
            Target::Node(node) => self.label(node),
            Target::Class(class) => format!("each {}", self.label(class)),
            Target::SubjectsOf(p) if p.text() == rdf::TYPE => "each entity with a class".into(),
            Target::SubjectsOf(p) => format!("each {} with {}", holder(p), self.property(p)),
            Target::ObjectsOf(p) => format!("each value of {}", self.property(p)),
        });
        match &root.targets[..] {
            [Target::SubjectsOf(p)] if path.and_then(Path::as_property) == Some(p) => {
                format!("For any {}, {clause}", holder(p))
            }
            many if many.is_empty() || many.len() > MOST_LISTED || !root.selectors.is_empty() => {
                format!("For each target of {}, {clause}", self.exact(&root.id))
            }
            _ => format!("For {}, {clause}", list(scopes, "and")),
        }
    }

    /// One constraint of a shape, said of any focus node.
    pub fn own_clause(&self, shape: &Shape, constraint: &Constraint) -> String {
        let path = shape.path.as_ref();
        let inverted = match path {
            Some(Path::Inverse(inner)) => inner.as_property().map(|p| self.property(p)),
            _ => None,
        };
        match (path, inverted, constraint) {
            (_, Some(p), Constraint::MinCount(1)) => format!("some entity has it as {p}"),
            (_, Some(p), Constraint::MaxCount(1)) => format!("at most one entity has it as {p}"),
            (Some(path), ..) => self.clause(&self.path(path), constraint, 0),
            (None, ..) => self.clause("it", constraint, 0),
        }
    }

    fn spelled(&self, subject: &str, shape: usize, depth: usize) -> String {
        let shape = &self.shapes.shapes[shape];
        let is_named = shape.id.kind() == TermKind::Iri && shape.path.is_none();
        if is_named || depth > DEEPEST_SPELLED || shape.constraints.is_empty() {
            return format!("{subject} conforms to {}", self.exact(&shape.id));
        }
        let subject = match &shape.path {
            Some(path) if subject == "it" => self.path(path),
            Some(path) => format!("{subject}/{}", self.path(path)),
            None => subject.into(),
        };
        list(shape.constraints.iter().map(|c| self.clause(&subject, c, depth + 1)), "and")
    }

    /// The shapes A and B of a constraint that reads "not (A and not B)".
    pub fn implication(&self, constraint: &Constraint) -> Option<[usize; 2]> {
        let only = |at: usize| match &self.shapes.shapes[at] {
            Shape { path: None, constraints, .. } if constraints.len() == 1 => constraints.first(),
            _ => None,
        };
        let &Constraint::Not(both) = constraint else { return None };
        let Constraint::And(sides) = only(both)? else { return None };
        let &[given, denial] = &sides[..] else { return None };
        let &Constraint::Not(wanted) = only(denial)? else { return None };
        Some([given, wanted])
    }

    pub fn clause(&self, subject: &str, constraint: &Constraint, depth: usize) -> String {
        use Constraint as C;
        let parts = || constraint.shapes().iter().map(|&shape| self.spelled(subject, shape, depth));
        match constraint {
            C::Not(_) => match self.implication(constraint) {
                Some(sides) => {
                    let [given, wanted] = sides.map(|side| self.spelled(subject, side, depth));
                    format!("if {given}, then {wanted}")
                }
                None => format!("it is false that {}", list(parts(), "and")),
            },
            C::And(_) | C::Node(_) | C::NodeByExpression(_) | C::Property(_) => {
                list(parts(), "and")
            }
            C::SomeValue(inner) => {
                format!("{subject} has a value such that {}", self.spelled("it", *inner, depth + 1))
            }
            C::MemberShape(inner) => {
                format!(
                    "{subject} is a list, and {}",
                    self.spelled("each member", *inner, depth + 1)
                )
            }
            C::ReifierShape(inner) => {
                self.spelled(&format!("each annotation of {subject}"), *inner, depth + 1)
            }
            C::Or(_) => {
                // "p is a date or is a time", with the subject once.
                let start = format!("{subject} ");
                let is_plain = |part: &String| part.starts_with(&start) && !part.contains(" and ");
                let mut parts: Vec<_> = parts().collect();
                if parts.iter().all(is_plain) {
                    parts.iter_mut().skip(1).for_each(|part| part.replace_range(..start.len(), ""));
                }
                list(parts, "or")
            }
            C::Xone(_) => format!("exactly one of these holds: {}", list(parts(), "or")),
            C::Qualified { shapes, is_max, count: limit } => format!(
                "{subject} has at {} {} such that {}",
                if *is_max { "most" } else { "least" },
                count(*limit, "value", "values"),
                self.spelled("it", shapes[0], depth + 1)
            ),
            _ => {
                let (verb, rest) = self.predicate(constraint);
                format!("{subject} {verb} {rest}")
            }
        }
    }

    /// That `subject` fails a constraint which needs no other shape.
    pub fn denial(&self, subject: &str, constraint: &Constraint) -> String {
        match self.predicate(constraint) {
            ("is", rest) => format!("{subject} is not {rest}"),
            ("matches", rest) => format!("{subject} does not match {rest}"),
            (_, rest) => format!("{subject} does not have {rest}"),
        }
    }

    fn predicate(&self, constraint: &Constraint) -> (&'static str, String) {
        use Constraint as C;
        let any = |terms: &[Term]| self.listed(terms, terms.len(), "or");
        let characters = |n: &u64| count(*n, "character", "characters");
        match constraint {
            C::Class(class) => ("is", format!("an instance of {}", self.label(class))),
            C::Datatype(datatype) if datatype.text() == rdf::LANG_STRING => {
                ("is", "text with a language tag".into())
            }
            C::Datatype(datatype) => ("is", format!("a valid {}", self.exact(datatype))),
            C::ClassIn(classes) => ("is", format!("an instance of {}", any(classes))),
            C::RootClass(roots) => ("is", format!("{} or a class below it", any(roots))),
            C::DatatypeIn(all) => {
                ("is", format!("a valid {}", list(all.iter().map(|it| self.exact(it)), "or")))
            }
            C::NodeKind(kinds) => ("is", kinds_in_words(kinds)),
            C::NodeKindIn(all) => ("is", kinds_in_words(&all.join("Or"))),
            C::SingleLine => ("is", "on a single line".into()),
            C::MinListLength(n) => {
                ("is", format!("a list of at least {}", count(*n, "member", "members")))
            }
            C::MaxListLength(n) => {
                ("is", format!("a list of at most {}", count(*n, "member", "members")))
            }
            C::UniqueMembers => ("is", "a list of distinct members".into()),
            C::UniqueValuesFor(key) => (
                "is",
                format!(
                    "the only one with its {}",
                    list(key.iter().map(|it| self.property(it)), "and")
                ),
            ),
            C::ReificationRequired => ("has", "an annotation".into()),
            C::Expression(_) => ("is", "accepted by the shape's expression".into()),
            C::Values(_) => ("is", "computed".into()),
            C::LeftOut => ("is", "not checked in full".into()),
            C::Compare(comparison, other) => {
                let relation = match comparison {
                    Comparison::Equals => "the same as",
                    Comparison::Disjoint => "different from",
                    Comparison::SubsetOf => "among the values of",
                    Comparison::Before(order) => order_in_words(*order, false),
                };
                ("is", format!("{relation} {}", self.path(other)))
            }
            C::ClosedByTypes(..) => ("has", "only the properties that its classes list".into()),
            C::MinCount(1) => ("has", "a value".into()),
            C::MaxCount(0) => ("has", "no value".into()),
            C::MaxCount(1) => ("has", "at most one value".into()),
            C::MinCount(n) => ("has", format!("at least {n} values")),
            C::MaxCount(n) => ("has", format!("at most {n} values")),
            C::Range(order, bound) => {
                let is_time = matches!(Value::of(bound.as_ref()), Value::Time(_));
                ("is", format!("{} {}", order_in_words(*order, is_time), self.label(bound)))
            }
            C::MinLength(n) => ("has", format!("at least {}", characters(n))),
            C::MaxLength(n) => ("has", format!("at most {}", characters(n))),
            C::Pattern(pattern) => ("matches", pattern.source.replace(char::is_control, " ")),
            C::LanguageIn(ranges) => ("is", format!("in the language {}", any(ranges))),
            C::UniqueLang => ("has", "at most one value per language".into()),
            C::Equals(other) => ("is", format!("the same as {}", self.property(other))),
            C::Disjoint(other) => ("is", format!("different from {}", self.property(other))),
            C::Before(order, other) => {
                let store = self.graph.store();
                let values = store.property_named(other.text()).map(|p| p.by_subject().values());
                let is_time = values.is_some_and(|v| matches!(store.value(v[0]), Value::Time(_)));
                ("is", format!("{} {}", order_in_words(*order, is_time), self.property(other)))
            }
            C::Closed(_) => ("has", "only the properties that its shape lists".into()),
            C::HasValue(value) => ("has", format!("the value {}", self.label(value))),
            C::In(values) => ("is", any(values)),
            C::Sparql(check) if check.source.is_some() => {
                ("is", "accepted by the shape's query".into())
            }
            _ => ("is", format!("accepted by {}", self.exact(&constraint.component()))),
        }
    }
}

fn kinds_in_words(kinds: &str) -> String {
    let kinds = kinds.replace("IRI", "an IRI").replace("Literal", "a literal");
    let kinds = kinds.replace("BlankNode", "a blank node").replace("TripleTerm", "a triple term");
    kinds.replace("Or", " or ")
}

fn order_in_words(order: Order, is_time: bool) -> &'static str {
    let words = match order {
        Order::Below => ["less than", "before"],
        Order::AtMost => ["at most", "on or before"],
        Order::AtLeast => ["at least", "on or after"],
        Order::Above => ["more than", "after"],
    };
    words[usize::from(is_time)]
}
