//! BINDER (Papenbrock et al.): inclusion dependencies by divide and conquer.
//!
//! The values of all sides are dealt into buckets by hash, which may spill. Bucket by bucket, each
//! value then strikes out the pairs in which the first side has it and the second lacks it. Wider
//! candidates are built from narrower ones that hold, and go through the same two steps as tuples.
//! Each width costs one pass over the data, and a bucket's worth of memory.

use super::Inclusion;
use super::attribute::{self, Attribute, Owner, write_value};
use super::buckets::{Buckets, Budget};
use super::ranking::{self, Counted};
use crate::search::Limits;
use rdfq_core::internal::advice::MAX_CANDIDATES;
use rdfq_core::internal::{Names, Stop};
use rdfq_core::{Control, Error, Graph, Incomplete};
use rdfq_views::internal::relation::Scale;
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::collections::BTreeMap;

/// A pass over wider candidates may read this many tuples for each candidate that is allowed.
const TUPLES_PER_CANDIDATE: usize = 200;
/// Likewise, so many pairs of single attributes may be open at the start.
const PAIRS_PER_CANDIDATE: usize = 100;
/// A value with more holders takes longer than a look at the clock.
const MANY_SIDES: usize = 64;

/// `(from, to)` for each position, by `from`, as positions among the attributes.
type Pairing = Vec<(usize, usize)>;

pub(crate) struct Search<'a> {
    budget: Budget<'a>,
    limits: Limits,
    control: &'a Control,
    attributes: Vec<Attribute>,
    buckets: Buckets<'a>,
    /// Why some attributes are left out.
    stop: Option<Stop>,
}

/// What a pass has learned of a side.
#[derive(Clone, Default)]
struct Tally {
    distinct: usize,
    /// The sides that have had all its values so far. `None` is any.
    within: Option<Vec<u32>>,
}

impl<'a> Search<'a> {
    pub fn new(budget: Budget<'a>, limits: Limits, control: &'a Control) -> Result<Self, Error> {
        if budget.is_some_and(|(bytes, _)| bytes < 1 << 16) {
            return Err(Error::invalid_option("memory budget", "it must be at least 65,536 bytes"));
        }
        let buckets = Buckets::new(budget);
        Ok(Self { budget, limits, control, attributes: Vec::new(), buckets, stop: None })
    }

    pub fn add_part(&mut self, part: usize, names: &Names, scale: &Scale) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let classes = names.graph().store().class_extents(self.control);
        self.stop = self.stop.take().or(classes.stop);
        for (attribute, values) in attribute::all(part, names, scale, classes.all) {
            let earlier = self.attributes.iter().take_while(|other| other.part < part);
            if let Owner::Table(name) = &attribute.owner
                && { earlier }.any(|other| other.owner == attribute.owner)
            {
                let cause = "two tables have this name; rename one";
                return Err(Error::invalid_input(format!("table {name}"), cause));
            }
            for value in values {
                bytes.clear();
                write_value(names.graph().store(), value, &mut bytes);
                self.buckets.push(self.attributes.len() as u32, &bytes).map_err(spill_failed)?;
            }
            self.attributes.push(attribute);
        }
        Ok(())
    }

    pub fn finish(
        mut self,
        mut load: impl FnMut(usize) -> Result<Graph, Error>,
    ) -> Result<(Vec<Inclusion>, Option<Incomplete>), Error> {
        let mut found = Vec::new();
        let mut level = self.unary(&mut found)?;
        for width in 2..=self.limits.max_size {
            level = match level.and_then(|holding| self.widen(&holding, width)) {
                Ok(candidates) if !candidates.is_empty() => {
                    self.test(candidates, &mut load, &mut found)?
                }
                ended => {
                    level = ended;
                    break;
                }
            };
        }
        found.sort_by(|a: &Inclusion, b| b.score.total_cmp(&a.score));
        Ok((found, level.err().or(self.stop).map(Stop::into_incomplete).transpose()?))
    }

    /// Adds the inclusions of single attributes to `found`, and gives those that may be widened.
    fn unary(&mut self, found: &mut Vec<Inclusion>) -> Result<Result<Vec<Pairing>, Stop>, Error> {
        let start = |attribute: &Attribute| Tally {
            distinct: 0,
            within: (attribute.owner == Owner::Class).then(Vec::new),
        };
        let mut tallies: Vec<_> = self.attributes.iter().map(start).collect();
        let buckets = std::mem::replace(&mut self.buckets, Buckets::new(None));
        if let Err(stop) = self.strike_out(buckets, &mut tallies)? {
            return Ok(Err(stop));
        }
        let counted = |at: usize| Counted {
            attributes: vec![&self.attributes[at]],
            uses: self.attributes[at].uses,
            distinct: tallies[at].distinct,
        };
        let is_column = |at: usize| {
            matches!(self.attributes[at].owner, Owner::Table(_))
                && self.attributes[at].is_single_valued
        };
        let mut holding = Vec::new();
        for (from, tally) in tallies.iter().enumerate() {
            for to in tally.within.iter().flatten().map(|&to| to as usize).filter(|&to| to != from)
            {
                if found.len() >= self.limits.max_candidates {
                    return Ok(Err(too_many()));
                }
                if let Err(stop) = self.control.check() {
                    return Ok(Err(stop));
                }
                found.push(ranking::inclusion(&counted(from), &counted(to)));
                holding.extend((is_column(from) && is_column(to)).then(|| vec![(from, to)]));
            }
        }
        Ok(Ok(holding))
    }

    fn strike_out(
        &self,
        buckets: Buckets<'_>,
        tallies: &mut [Tally],
    ) -> Result<Result<(), Stop>, Error> {
        let mut has_value = vec![false; tallies.len()];
        let held = Cell::new(0);
        let is_too_many = || held.get() / PAIRS_PER_CANDIDATE > self.limits.max_candidates;
        let mut visit = |sides: &[u32]| {
            let fresh = sides.iter().filter(|&&it| tallies[it as usize].within.is_none()).count();
            held.set(held.get() + fresh * sides.len());
            if is_too_many() || sides.len() > MANY_SIDES && self.control.check().is_err() {
                return;
            }
            sides.iter().for_each(|&side| has_value[side as usize] = true);
            for &side in sides {
                let tally = &mut tallies[side as usize];
                tally.distinct += 1;
                let within = tally.within.get_or_insert_with(|| sides.to_vec());
                within.retain(|&other| has_value[other as usize]);
            }
            sides.iter().for_each(|&side| has_value[side as usize] = false);
        };
        buckets.drain(&|| self.control.check().is_ok(), &mut visit).map_err(spill_failed)?;
        Ok(if is_too_many() { Err(too_many()) } else { self.control.check() })
    }

    /// The pairings of `width` columns of which every narrower one holds, with no column twice.
    fn widen(&self, holding: &[Pairing], width: usize) -> Result<Vec<Pairing>, Stop> {
        let known: FxHashSet<&[(usize, usize)]> = holding.iter().map(Vec::as_slice).collect();
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (&(from, to), start) in holding.iter().filter_map(|pairing| pairing.split_last()) {
            let owners = [from, to].map(|at| &self.attributes[at].owner);
            alike.entry((start, owners)).or_default().push((from, to));
        }
        let (mut candidates, mut sides, mut tuples) = (Vec::new(), FxHashSet::default(), 0);
        for ((start, _), ends) in &alike {
            self.control.check()?;
            for (&one, &other) in
                ends.iter().flat_map(|one| ends.iter().map(move |other| (one, other)))
            {
                let pairing = [start, &[one, other][..]].concat();
                let columns: FxHashSet<_> =
                    pairing.iter().flat_map(|&(from, to)| [from, to]).collect();
                let holds_without =
                    |at| known.contains(&[&pairing[..at], &pairing[at + 1..]].concat()[..]);
                if one.0 >= other.0 || columns.len() < 2 * width || !(0..width).all(holds_without) {
                    continue;
                }
                for side in sides_of(&pairing) {
                    let rows = self.attributes[side[0]].uses;
                    tuples += if sides.insert(side) { rows } else { 0 };
                }
                candidates.push(pairing);
                if candidates.len().max(tuples / TUPLES_PER_CANDIDATE) > self.limits.max_candidates
                {
                    return Err(Stop::Budget(format!(
                        "there are too many candidates for inclusions of {width} columns, so only \
                         narrower ones were sought; to go on, {MAX_CANDIDATES}"
                    )));
                }
            }
        }
        Ok(candidates)
    }

    /// Adds the candidates that hold to `found`, and gives them.
    fn test(
        &self,
        mut candidates: Vec<Pairing>,
        load: &mut impl FnMut(usize) -> Result<Graph, Error>,
        found: &mut Vec<Inclusion>,
    ) -> Result<Result<Vec<Pairing>, Stop>, Error> {
        let mut sides: Vec<Vec<usize>> =
            candidates.iter().flat_map(|each| sides_of(each)).collect();
        sides.sort_unstable();
        sides.dedup();
        let numbers = |pairing: &Pairing| {
            sides_of(pairing).map(|side| sides.binary_search(&side).expect("it was listed"))
        };
        let mut tallies = vec![Tally { distinct: 0, within: Some(Vec::new()) }; sides.len()];
        for [from, to] in candidates.iter().map(numbers) {
            tallies[from].within.get_or_insert_default().push(to as u32);
        }
        let (mut buckets, mut uses) = (Buckets::new(self.budget), Vec::new());
        let part_of = |side: &Vec<usize>| self.attributes[side[0]].part;
        for of_part in sides.chunk_by(|a, b| part_of(a) == part_of(b)) {
            let graph = load(part_of(&of_part[0]))?;
            for side in of_part {
                if let Err(stop) = self.control.check() {
                    return Ok(Err(stop));
                }
                self.control.report(
                    "testing inclusions",
                    uses.len() as u64,
                    Some(sides.len() as u64),
                );
                uses.push(self.deal_tuples(&graph, side, uses.len() as u32, &mut buckets)?);
            }
        }
        if let Err(stop) = self.strike_out(buckets, &mut tallies)? {
            return Ok(Err(stop));
        }
        candidates.retain(|pairing| {
            let [from, to] = numbers(pairing);
            uses[from] > 0 && tallies[from].within.iter().flatten().any(|&side| side as usize == to)
        });
        let counted = |at: usize| Counted {
            attributes: sides[at].iter().map(|&each| &self.attributes[each]).collect(),
            uses: uses[at],
            distinct: tallies[at].distinct,
        };
        let holding = candidates.iter().map(numbers);
        found.extend(holding.map(|[from, to]| ranking::inclusion(&counted(from), &counted(to))));
        Ok(Ok(candidates))
    }

    /// Deals the rows that have a value in each column of `side`, and counts them.
    fn deal_tuples(
        &self,
        graph: &Graph,
        side: &[usize],
        number: u32,
        buckets: &mut Buckets<'_>,
    ) -> Result<usize, Error> {
        let store = graph.store();
        let cells_of = |&at: &usize| {
            let Attribute { term, name, .. } = &self.attributes[at];
            let index = store.id(term).and_then(|id| store.property(id));
            let gone = || {
                Error::invalid_input(format!("column {name}"), "it is gone since it was first read")
            };
            index.map(|index| index.by_subject().pairs().peekable()).ok_or_else(gone)
        };
        let mut columns = side.iter().map(cells_of).collect::<Result<Vec<_>, _>>()?;
        let (mut tuple, mut count) = (Vec::new(), 0);
        while let Some(&(row, _)) = columns[0].peek() {
            tuple.clear();
            let is_whole = columns.iter_mut().all(|cells| {
                while cells.next_if(|&(other, _)| other < row).is_some() {}
                let value = cells.next_if(|&(other, _)| other == row).map(|(_, value)| value);
                let value = value.filter(|&value| !store.is_placeholder(value));
                // No UTF-8 has this byte, so it keeps the values apart.
                tuple.push(0xff);
                value.map(|value| write_value(store, value, &mut tuple)).is_some()
            });
            if is_whole {
                buckets.push(number, &tuple).map_err(spill_failed)?;
                count += 1;
            }
        }
        Ok(count)
    }
}

fn sides_of(pairing: &[(usize, usize)]) -> [Vec<usize>; 2] {
    let (from, to) = pairing.iter().copied().unzip();
    [from, to]
}

fn too_many() -> Stop {
    Stop::Budget(format!(
        "too many columns have the same values for all inclusions to be listed; to go on, {MAX_CANDIDATES}"
    ))
}

fn spill_failed(cause: std::io::Error) -> Error {
    Error::io("the spill", cause)
}
