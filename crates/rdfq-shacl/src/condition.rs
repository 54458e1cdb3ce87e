//! The constraints that need no other shape. Validation and discovery both ask here, so they
//! cannot disagree.

use crate::model::{Comparison, Constraint, Order};
use crate::plan::Data;
use rdfq_core::internal::{Stop, TermId, Time, Value, rdf, xsd};
use rdfq_core::path::internal::Walk;
use rdfq_core::{Term, TermKind, overlay::Overlay};
use std::cmp::Ordering;

const LINE_BREAKS: [char; 4] = ['\n', '\r', '\u{b}', '\u{c}'];

/// One way in which a focus node fails a constraint.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Breach {
    pub value: Option<Term>,
    /// Replaces the shape's path.
    pub property: Option<Term>,
    pub message: Option<String>,
}

impl Data {
    pub fn breach_by(&self, value: TermId) -> Breach {
        Breach { value: Some(self.graph.term(value).to_term()), ..Breach::default() }
    }

    /// Adds to `found` each way in which `values`, the sorted values of `focus`, fail.
    pub fn test(
        &self,
        (constraint, operands): (&Constraint, &[TermId]),
        focus: TermId,
        values: &[TermId],
        found: &mut Vec<Breach>,
    ) -> Result<(), Stop> {
        use Constraint as C;
        let graph = &self.graph;
        let among = |ids: &[TermId], id| ids.binary_search(&id).is_ok();
        let mut each = |nodes: &[TermId], holds: &dyn Fn(TermId) -> bool| {
            found.extend(nodes.iter().filter(|&&id| !holds(id)).map(|&id| self.breach_by(id)));
        };
        let text = |id| (graph.kind(id) != TermKind::Blank).then(|| graph.term(id).text());
        let length = |id| text(id).map(|text| text.chars().count() as u64);
        let others = || graph.objects(focus, operands[0]);
        match constraint {
            C::MinCount(least) if (values.len() as u64) < *least => found.push(Breach::default()),
            C::MaxCount(most) if values.len() as u64 > *most => found.push(Breach::default()),
            C::HasValue(_) if !among(values, operands[0]) => found.push(Breach::default()),
            C::Class(_) | C::ClassIn(_) => each(values, &|id| self.has_type_among(id, operands)),
            C::RootClass(_) => each(values, &|id| among(operands, id)),
            C::Datatype(datatype) => each(values, &|id| self.datatype(id) == Some(datatype.text())),
            C::DatatypeIn(datatypes) => each(values, &|id| {
                self.datatype(id).is_some_and(|own| datatypes.iter().any(|it| it.text() == own))
            }),
            C::NodeKind(kinds) => each(values, &|id| is_of_kind(graph.kind(id), kinds)),
            C::NodeKindIn(all) => {
                each(values, &|id| all.iter().any(|it| is_of_kind(graph.kind(id), it)))
            }
            C::SingleLine => each(values, &|id| {
                graph.kind(id) != TermKind::Literal || !graph.term(id).text().contains(LINE_BREAKS)
            }),
            C::MinListLength(least) => {
                each(values, &|id| self.members(id).is_some_and(|it| it.len() as u64 >= *least));
            }
            C::MaxListLength(most) => {
                each(values, &|id| self.members(id).is_some_and(|it| it.len() as u64 <= *most));
            }
            C::UniqueMembers => {
                each(values, &|id| self.members(id).is_some_and(|it| repeated(it).is_empty()))
            }
            C::Range(order, _) => each(values, &|id| is_ordered(graph, id, *order, operands[0])),
            C::MinLength(least) => each(values, &|id| length(id).is_some_and(|n| n >= *least)),
            C::MaxLength(most) => each(values, &|id| length(id).is_some_and(|n| n <= *most)),
            C::In(_) => each(values, &|id| among(operands, id)),
            C::LanguageIn(ranges) => each(values, &|id| {
                let tag = graph.term(id).language();
                tag.is_some_and(|tag| ranges.iter().any(|range| is_in_range(tag, range.text())))
            }),
            C::Equals(_) => self.compare(Comparison::Equals, values, others(), found),
            C::Disjoint(_) => self.compare(Comparison::Disjoint, values, others(), found),
            &C::Before(order, _) => {
                self.compare(Comparison::Before(order), values, others(), found)
            }
            C::Compare(comparison, path) => {
                let others = Walk::new(path, graph).values(focus, graph);
                self.compare(*comparison, values, &others, found);
            }
            C::Pattern(pattern) => {
                for &id in values {
                    if !text(id).map_or(Ok(false), |t| pattern.matches(t)).map_err(Stop::Budget)? {
                        found.push(self.breach_by(id));
                    }
                }
            }
            C::UniqueLang if values.len() > 1 => {
                let mut tags: Vec<_> =
                    values.iter().filter_map(|&id| graph.term(id).language()).collect();
                tags.sort_unstable();
                for same in tags.chunk_by(PartialEq::eq).filter(|same| same.len() > 1) {
                    let message = Some(format!("several values have the language {:?}", same[0]));
                    found.push(Breach { message, ..Breach::default() });
                }
            }
            C::Closed(_) => self.strays(values, |_, property| among(operands, property), found),
            C::ClosedByTypes(_, by_class) => {
                let is_allowed = |node, property| {
                    let classes = graph.objects(node, self.rdf_type).iter();
                    let mut allowed =
                        classes.filter_map(|&it| by_class.get(&graph.term(it).to_term()));
                    property == self.rdf_type
                        || among(operands, property)
                        || allowed.any(|it| it.contains(&graph.term(property).to_term()))
                };
                self.strays(values, is_allowed, found);
            }
            _ => {}
        }
        Ok(())
    }

    /// That of a well-typed literal.
    #[inline]
    fn datatype(&self, id: TermId) -> Option<&str> {
        let read =
            || self.graph.term(id).datatype().filter(|_| self.graph.value(id) != Value::IllTyped);
        self.datatypes.as_ref().and_then(|table| table.of(id)).or_else(read)
    }

    fn compare(
        &self,
        how: Comparison,
        values: &[TermId],
        others: &[TermId],
        found: &mut Vec<Breach>,
    ) {
        let mut each = |nodes: &[TermId], holds: &dyn Fn(&TermId) -> bool| {
            found.extend(nodes.iter().filter(|id| !holds(id)).map(|&id| self.breach_by(id)));
        };
        match how {
            Comparison::SubsetOf => each(values, &|id| others.binary_search(id).is_ok()),
            Comparison::Disjoint => each(values, &|id| others.binary_search(id).is_err()),
            Comparison::Equals => {
                each(values, &|id| others.binary_search(id).is_ok());
                each(others, &|id| values.binary_search(id).is_ok());
            }
            Comparison::Before(order) => {
                for &other in others {
                    each(values, &|&id| is_ordered(&self.graph, id, order, other));
                }
            }
        }
    }

    /// Adds the triples of these nodes whose property is not allowed on them.
    fn strays(
        &self,
        nodes: &[TermId],
        is_allowed: impl Fn(TermId, TermId) -> bool,
        found: &mut Vec<Breach>,
    ) {
        let graph = &self.graph;
        for &node in nodes {
            for &p in graph.properties_of(node).iter().filter(|&&p| !is_allowed(node, p)) {
                found.extend(graph.objects(node, p).iter().map(|&value| Breach {
                    property: Some(graph.term(p).to_term()),
                    ..self.breach_by(value)
                }));
            }
        }
    }

    /// Those of a well-formed list.
    pub fn members(&self, mut cell: TermId) -> Option<Vec<TermId>> {
        let graph = &self.graph;
        let [first, rest, nil] =
            [rdf::FIRST, rdf::REST, rdf::NIL].map(|it| graph.id(&Term::iri(it)));
        let (mut members, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        while Some(cell) != nil {
            match (graph.objects(cell, first?), graph.objects(cell, rest?)) {
                (&[member], &[next]) if seen.insert(cell) => {
                    members.push(member);
                    cell = next;
                }
                _ => return None,
            }
        }
        Some(members)
    }
}

pub(crate) fn repeated(mut ids: Vec<TermId>) -> Vec<TermId> {
    ids.sort_unstable();
    ids.chunk_by(PartialEq::eq).filter(|same| same.len() > 1).map(|same| same[0]).collect()
}

/// `kinds` is a local name, such as `IRIOrLiteral`.
fn is_of_kind(kind: TermKind, kinds: &str) -> bool {
    match kind {
        TermKind::Iri => kinds.starts_with("IRI") || kinds.ends_with("IRI"),
        TermKind::Blank => kinds.starts_with("Blank"),
        TermKind::Literal => kinds.ends_with("Literal"),
        _ => kinds == "TripleTerm",
    }
}

fn is_in_range(tag: &str, range: &str) -> bool {
    let starts = tag.get(..range.len()).is_some_and(|start| start.eq_ignore_ascii_case(range));
    range == "*" || starts && matches!(tag.as_bytes().get(range.len()), None | Some(b'-'))
}

fn is_ordered(graph: &Overlay, left: TermId, order: Order, right: TermId) -> bool {
    compare(graph, left, right).is_some_and(|found| match order {
        Order::Below => found.is_lt(),
        Order::AtMost => found.is_le(),
        Order::AtLeast => found.is_ge(),
        Order::Above => found.is_gt(),
    })
}

/// SPARQL's order, with dates, years and times each ordered among their own type.
fn compare(graph: &Overlay, left: TermId, right: TermId) -> Option<Ordering> {
    // Text is far off in memory, so it is read only where the values leave the order open.
    let (text, datatype) = (|id| graph.term(id).text(), |id| graph.term(id).datatype());
    match (graph.value(left), graph.value(right)) {
        (Value::Number(x), Value::Number(y)) => match x.to_f64().partial_cmp(&y.to_f64())? {
            Ordering::Equal => x.compare(text(left), y, text(right)),
            order => Some(order),
        },
        (Value::Boolean(x), Value::Boolean(y)) => Some(x.cmp(&y)),
        (Value::Time(x), Value::Time(y)) => {
            x.compare_starts(y).filter(|_| precision(x) == precision(y))
        }
        (Value::Text, Value::Text) => {
            let are_plain = [left, right].map(datatype) == [Some(xsd::STRING); 2];
            are_plain.then(|| text(left).cmp(text(right)))
        }
        _ => None,
    }
}

/// Tells an instant, a day, a month and a year apart.
fn precision(time: Time) -> usize {
    const DAY: i128 = 86_400_000_000_000;
    [0, DAY, 31 * DAY].iter().filter(|&&longest| time.last() - time.first() > longest).count()
}
