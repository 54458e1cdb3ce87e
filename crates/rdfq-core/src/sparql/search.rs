//! Matching patterns by backtracking over one row.
//!
//! A join goes on with whichever part has the fewest matches under what is bound so far, so its
//! order suits each focus node. Every match counts as a step, so any query stops in time.

use super::plan::{Filter, Kind, Pattern, Slot};
use super::query::{Failure, Run};
use crate::graph::TermId;
use smallvec::SmallVec;

/// Each pattern that is being matched holds some of the stack.
const DEEPEST_SEARCH: usize = 300;

/// Why a search ends early.
pub(super) enum Halt {
    /// Whoever asked needs no more solutions.
    Enough,
    Failed(Failure),
}

pub(super) type Flow<T = ()> = Result<T, Halt>;
/// It must leave the row as it found it.
pub(super) type Sink<'s> = &'s mut dyn FnMut(&mut Row) -> Flow;

#[derive(Clone)]
pub(super) struct Row {
    pub ids: Vec<Option<TermId>>,
    /// Constants, pre-bound variables, and what was bound outside an EXISTS. No scope hides them.
    pub is_fixed: Vec<bool>,
    /// The name of the graph that is read, unless it is the default one.
    pub graph: Option<TermId>,
}

impl Row {
    pub fn fix(&mut self, slot: Slot, id: TermId) {
        (self.ids[slot], self.is_fixed[slot]) = (Some(id), true);
    }

    /// Gives the sink this row with more bound, unless that contradicts it.
    pub fn extended(
        &mut self,
        bindings: impl IntoIterator<Item = (Slot, TermId)>,
        sink: Sink<'_>,
    ) -> Flow {
        let mut bound = SmallVec::<[Slot; 4]>::new();
        let agrees = bindings.into_iter().all(|(slot, id)| {
            id == *self.ids[slot].get_or_insert_with(|| {
                bound.push(slot);
                id
            })
        });
        let flow = if agrees { sink(self) } else { Ok(()) };
        bound.into_iter().for_each(|slot| self.ids[slot] = None);
        flow
    }
}

fn positions(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        position
    })
}

fn first_positions(count: usize) -> u64 {
    ((1_u128 << count) - 1) as u64
}

impl Run<'_> {
    pub fn search(&self, pattern: &Pattern, row: &mut Row, sink: Sink<'_>) -> Flow {
        let depth = &self.solver.depth;
        if depth.get() == DEEPEST_SEARCH {
            let cause = format!("one solution needs more than {DEEPEST_SEARCH} patterns");
            return Err(Halt::Failed(Failure::Invalid(cause)));
        }
        depth.update(|depth| depth + 1);
        let flow = self.search_in_scope(pattern, row, sink);
        depth.update(|depth| depth - 1);
        flow
    }

    fn search_in_scope(&self, pattern: &Pattern, row: &mut Row, sink: Sink<'_>) -> Flow {
        let free = pattern.hidden.iter().filter(|&&slot| !row.is_fixed[slot]);
        let hidden: SmallVec<[_; 4]> =
            free.filter_map(|&slot| Some((slot, row.ids[slot].take()?))).collect();
        if hidden.is_empty() {
            return self.search_kind(&pattern.kind, row, sink);
        }
        let mut rejoined = |row: &mut Row| row.extended(hidden.iter().copied(), sink);
        let flow = self.search_kind(&pattern.kind, row, &mut rejoined);
        hidden.into_iter().for_each(|(slot, id)| row.ids[slot] = Some(id));
        flow
    }

    pub fn exists(&self, pattern: &Pattern, row: &Row) -> Flow<bool> {
        let is_fixed = row.ids.iter().map(Option::is_some).collect();
        let mut row = Row { ids: row.ids.clone(), is_fixed, graph: row.graph };
        match self.search(pattern, &mut row, &mut |_| Err(Halt::Enough)) {
            Err(Halt::Enough) => Ok(true),
            flow => flow.map(|()| false),
        }
    }

    fn search_kind(&self, kind: &Kind, row: &mut Row, sink: Sink<'_>) -> Flow {
        match kind {
            Kind::Triple(slots) => {
                self.dataset.matches(row.graph, slots.map(|slot| row.ids[slot]), &mut |triple| {
                    self.step()?;
                    row.extended(slots.iter().copied().zip(triple), sink)
                })
            }
            Kind::Path(ends, route, number) => self.search_path(*ends, (route, *number), row, sink),
            Kind::Join(parts, filters) => {
                let left = [parts.len(), filters.len()].map(first_positions);
                self.join((parts, filters), left, row, sink)
            }
            Kind::Union(branches) => branches.iter().try_for_each(|branch| {
                self.step()?;
                self.search(branch, row, sink)
            }),
            Kind::Optional(left, right) => self.search(left, row, &mut |row| {
                let mut is_matched = false;
                self.search(right, row, &mut |row| {
                    is_matched = true;
                    sink(row)
                })?;
                if is_matched { Ok(()) } else { sink(row) }
            }),
            Kind::Minus(left, right) => self.search(left, row, &mut |row| {
                if self.is_subtracted(right, row)? { Ok(()) } else { sink(row) }
            }),
            Kind::Bind(inner, slot, expression) => self.search(inner, row, &mut |row| {
                let id = self.id_of(expression, row)?;
                row.extended(id.map(|id| (*slot, id)), sink)
            }),
            Kind::Graph(slot, inner) => self.search_graphs(*slot, inner, row, sink),
            Kind::Table(table) => self.search_table(table, row, sink),
        }
    }

    fn search_graphs(&self, slot: Slot, inner: &Pattern, row: &mut Row, sink: Sink<'_>) -> Flow {
        let given = row.ids[slot].filter(|&name| self.dataset.has_graph(name));
        let names = if row.ids[slot].is_some() { given.as_slice() } else { self.dataset.names() };
        let outer = row.graph;
        let flow = names.iter().try_for_each(|&name| {
            self.step()?;
            row.graph = Some(name);
            self.search(inner, row, &mut |row| {
                row.graph = outer;
                let flow = row.extended([(slot, name)], sink);
                row.graph = Some(name);
                flow
            })
        });
        row.graph = outer;
        flow
    }

    /// `parts_left` and `filters_left` are sets of positions.
    fn join(
        &self,
        join @ (parts, filters): (&[Pattern], &[Filter]),
        [parts_left, mut filters_left]: [u64; 2],
        row: &mut Row,
        sink: Sink<'_>,
    ) -> Flow {
        let mut next: Option<(usize, usize)> = None;
        for at in positions(parts_left) {
            let size = self.estimate(&parts[at], row)?;
            next = next.filter(|&(least, _)| least <= size).or(Some((size, at)));
            if size <= 1 {
                break;
            }
        }
        // A filter can cost more than a step that multiplies nothing, so it waits for one that does.
        if next.is_none_or(|(size, _)| size > 1) {
            for at in positions(filters_left) {
                let Filter { condition, needs } = &filters[at];
                if next.is_none() || needs.iter().all(|&slot| row.ids[slot].is_some()) {
                    if self.truth_of(condition, row)? != Some(true) {
                        return Ok(());
                    }
                    filters_left ^= 1 << at;
                }
            }
        }
        let Some((_, at)) = next else { return sink(row) };
        let left = [parts_left ^ (1 << at), filters_left];
        self.search(&parts[at], row, &mut |row| self.join(join, left, row, sink))
    }

    /// About how many solutions the pattern has. Only the order of a join depends on it.
    fn estimate(&self, pattern: &Pattern, row: &Row) -> Flow<usize> {
        Ok(match &pattern.kind {
            Kind::Triple(slots) => self.dataset.estimate(slots.map(|slot| row.ids[slot])),
            Kind::Path(ends, route, number) => match ends.map(|slot| row.ids[slot]) {
                [Some(_), Some(_)] => 1,
                [Some(start), None] => self.reached((route, *number), start, true, row)?.len(),
                [None, Some(end)] => self.reached((route, *number), end, false, row)?.len(),
                [None, None] => usize::MAX,
            },
            Kind::Join(parts, _) if parts.is_empty() => 1,
            Kind::Join(parts, _) => parts
                .iter()
                .try_fold(usize::MAX, |least, part| Ok(least.min(self.estimate(part, row)?)))?,
            Kind::Union(branches) => branches.iter().try_fold(0_usize, |sum, branch| {
                Ok(sum.saturating_add(self.estimate(branch, row)?))
            })?,
            Kind::Optional(inner, _)
            | Kind::Minus(inner, _)
            | Kind::Bind(inner, ..)
            | Kind::Graph(_, inner) => self.estimate(inner, row)?,
            Kind::Table(table) => self.kept(table, row)?.candidates(table, row).len(),
        })
    }
}
