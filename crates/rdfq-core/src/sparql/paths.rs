//! Property paths. What a node reaches is kept, since many focus nodes ask for the same classes.

use super::plan::{Route, Slot};
use super::query::Run;
use super::search::{Flow, Row, Sink};
use crate::graph::TermId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// With more nodes than this kept for one query, all are forgotten.
const MOST_KEPT: usize = 1 << 22;

/// A route and its number.
type Numbered<'r> = (&'r Route, usize);
/// A route's number, the graph, the start, and whether it leads forward.
type Question = (usize, Option<TermId>, TermId, bool);

#[derive(Default)]
pub(super) struct Reached {
    answers: FxHashMap<Question, Rc<[TermId]>>,
    size: usize,
}

pub(super) fn sorted(mut ids: Vec<TermId>) -> Vec<TermId> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

impl Run<'_> {
    pub fn search_path(
        &self,
        [from, to]: [Slot; 2],
        route: Numbered<'_>,
        row: &mut Row,
        sink: Sink<'_>,
    ) -> Flow {
        let mut give = |row: &mut Row, start, end| {
            self.step()?;
            row.extended([(from, start), (to, end)], sink)
        };
        let starts = match (row.ids[from], row.ids[to]) {
            (Some(start), Some(end)) => {
                let is_reached = self.reached(route, start, true, row)?.binary_search(&end).is_ok();
                return if is_reached { give(row, start, end) } else { Ok(()) };
            }
            (None, Some(end)) => {
                let starts = self.reached(route, end, false, row)?;
                return starts.iter().try_for_each(|&start| give(row, start, end));
            }
            (Some(start), None) => vec![start],
            (None, None) => {
                let mut nodes = Vec::new();
                self.dataset.matches(row.graph, [None; 3], &mut |[subject, _, object]| {
                    nodes.extend([subject, object]);
                    self.step()
                })?;
                sorted(nodes)
            }
        };
        starts.into_iter().try_for_each(|start| {
            self.reached(route, start, true, row)?.iter().try_for_each(|&end| give(row, start, end))
        })
    }

    /// The nodes at the other end of the route, in order.
    pub fn reached(
        &self,
        (route, number): Numbered<'_>,
        start: TermId,
        is_forward: bool,
        row: &Row,
    ) -> Flow<Rc<[TermId]>> {
        let question = (number, row.graph, start, is_forward);
        if let Some(known) = self.memory.reached.borrow().answers.get(&question) {
            return Ok(known.clone());
        }
        let ends: Rc<[_]> = self.follow(route, &[start], is_forward, row)?.into();
        let mut kept = self.memory.reached.borrow_mut();
        if kept.size > MOST_KEPT {
            *kept = Reached::default();
        }
        kept.size += ends.len() + 1;
        kept.answers.insert(question, ends.clone());
        Ok(ends)
    }

    fn follow(
        &self,
        route: &Route,
        starts: &[TermId],
        is_forward: bool,
        row: &Row,
    ) -> Flow<Vec<TermId>> {
        let follow = |route, starts: &[TermId]| self.follow(route, starts, is_forward, row);
        let one_step = |property: Option<TermId>, barred: &[Slot]| {
            let mut ends = Vec::new();
            for start in starts.iter().copied().map(Some) {
                let wanted =
                    if is_forward { [start, property, None] } else { [None, property, start] };
                self.dataset.matches(row.graph, wanted, &mut |[subject, property, object]| {
                    if barred.iter().all(|&slot| row.ids[slot] != Some(property)) {
                        ends.push(if is_forward { object } else { subject });
                    }
                    self.step()
                })?;
            }
            Ok(ends)
        };
        Ok(sorted(match route {
            Route::Property(slot) => one_step(row.ids[*slot], &[])?,
            Route::AnyBut(slots) => one_step(None, slots)?,
            Route::Reverse(inner) => self.follow(inner, starts, !is_forward, row)?,
            Route::Sequence(first, last) if is_forward => follow(last, &follow(first, starts)?)?,
            Route::Sequence(first, last) => follow(first, &follow(last, starts)?)?,
            Route::Alternative(one, other) => {
                [follow(one, starts)?, follow(other, starts)?].concat()
            }
            Route::ZeroOrOne(inner) => [starts, &follow(inner, starts)?].concat(),
            Route::OneOrMore(inner) => {
                let (mut reached, mut frontier) = (FxHashSet::default(), starts.to_vec());
                while !frontier.is_empty() {
                    frontier = follow(inner, &frontier)?;
                    frontier.retain(|&node| reached.insert(node));
                }
                reached.into_iter().collect()
            }
        }))
    }
}
