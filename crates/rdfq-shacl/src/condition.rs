//! The constraints that need no other shape. Validation and discovery both ask here, so they
//! cannot disagree.

use crate::model::{Constraint, Order};
use crate::plan::Data;
use rdfq_core::internal::{Stop, TermId, Time, Value, xsd};
use rdfq_core::{Term, TermKind, overlay::Overlay};
use std::cmp::Ordering;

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
            C::Class(_) => each(values, &|id| self.has_type_among(id, operands)),
            C::Datatype(datatype) => each(values, &|id| {
                let known = self.datatypes.as_ref().and_then(|table| table.of(id));
                let read =
                    || graph.term(id).datatype().filter(|_| graph.value(id) != Value::IllTyped);
                known.or_else(read) == Some(datatype.text())
            }),
            C::NodeKind(kinds) => each(values, &|id| match graph.kind(id) {
                TermKind::Iri => kinds.starts_with("IRI") || kinds.ends_with("IRI"),
                TermKind::Blank => kinds.starts_with("Blank"),
                kind => kind == TermKind::Literal && kinds.ends_with("Literal"),
            }),
            C::Range(order, _) => each(values, &|id| is_ordered(graph, id, *order, operands[0])),
            C::MinLength(least) => each(values, &|id| length(id).is_some_and(|n| n >= *least)),
            C::MaxLength(most) => each(values, &|id| length(id).is_some_and(|n| n <= *most)),
            C::In(_) => each(values, &|id| among(operands, id)),
            C::LanguageIn(ranges) => each(values, &|id| {
                let tag = graph.term(id).language();
                tag.is_some_and(|tag| ranges.iter().any(|range| is_in_range(tag, range.text())))
            }),
            C::Equals(_) => {
                each(values, &|id| among(others(), id));
                each(others(), &|id| among(values, id));
            }
            C::Disjoint(_) => each(values, &|id| !among(others(), id)),
            C::Before(order, _) => {
                for &other in others() {
                    each(values, &|id| is_ordered(graph, id, *order, other));
                }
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
            C::Closed(_) => {
                for &node in values {
                    for &p in graph.properties_of(node).iter().filter(|&&p| !among(operands, p)) {
                        found.extend(graph.objects(node, p).iter().map(|&value| Breach {
                            property: Some(graph.term(p).to_term()),
                            ..self.breach_by(value)
                        }));
                    }
                }
            }
            _ => {}
        }
        Ok(())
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
