//! Which conditions are tried on which target and path.

use super::columns::{Column, Step, properties_of};
use super::miner::{Baseline, Found, Mined, Miner};
use super::targets::{Entities, Selector};
use crate::model::Constraint;
use rayon::prelude::*;
use rdfq_core::TermKind;
use rdfq_core::internal::{Stop, TermId};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering};

/// A constraint with the position of its target.
pub(super) type Placed = (usize, Found);

type Baselines<'a> = FxHashMap<TermId, Baseline<'a>>;

impl<'a> Miner<'a> {
    /// All that holds, and why the search ended early, if it did.
    pub fn mine(&self, depth: usize, is_closed: bool) -> (Vec<Placed>, Option<Stop>) {
        let (all, rdf_type) = (&self.targets.all, self.data.rdf_type);
        let owners =
            all.iter().filter(|t| t.selector == Selector::SubjectsOf && t.term != rdf_type);
        let columns: Vec<_> =
            owners.map(|t| Column::along(self.data, Step::Forward(t.term), &t.nodes)).collect();
        let operands: Vec<_> = columns.iter().map(|column| self.operand(column)).collect();
        let (done, total) = (AtomicU64::new(0), Some((columns.len() + all.len()) as u64));
        let advance = || {
            self.control.report("finding shapes", done.fetch_add(1, Ordering::Relaxed), total);
            self.control.check()
        };

        let of_property = |operand: &super::pairs::Operand<'_>| {
            advance()?;
            let (home, domain) = self.home(operand.property)?;
            let mut found = self.describe(operand.column)?;
            found.extend(self.pairs(&all[home], operand, &operands)?);
            Ok((home, domain, found))
        };
        let outcomes: Vec<Mined<_>> = operands.par_iter().map(of_property).collect();
        let (mut placed, mut stop, mut baselines) = (Vec::new(), None, Baselines::default());
        for (operand, outcome) in operands.iter().zip(outcomes) {
            match outcome {
                Ok((home, domain, found)) => {
                    placed.extend(found.iter().map(|found| (home, found.clone())).chain(domain));
                    let sample = operand.column.sampled_cells().collect();
                    baselines.insert(operand.property, Baseline { sample, found });
                }
                Err(cause) => stop = stop.or(Some(cause)),
            }
        }

        let of_target = |(at, target): (usize, &Entities)| {
            advance()?;
            let mut found = match target.selector {
                Selector::ObjectsOf => self.of_objects(target)?,
                _ if target.is_sort => self.of_sort(at, &baselines, depth)?,
                _ => Vec::new(),
            };
            if is_closed && target.selector == Selector::Class {
                found.extend(self.closed(target)?);
            }
            Ok(found)
        };
        let outcomes: Vec<Mined<_>> = all.par_iter().enumerate().map(of_target).collect();
        for (at, outcome) in outcomes.into_iter().enumerate() {
            match outcome {
                Ok(found) => placed.extend(found.into_iter().map(|found| (at, found))),
                Err(cause) => stop = stop.or(Some(cause)),
            }
        }
        (placed, stop)
    }

    /// Where a property's values are described: on the narrowest class that has all its subjects,
    /// or else on those subjects. And the constraint that they are in a class.
    fn home(&self, property: TermId) -> Mined<(usize, Option<Placed>)> {
        let (targets, position) = (self.targets, |s, term| self.targets.position(s, term));
        let own = position(Selector::SubjectsOf, property).expect("its column came from it");
        let subjects = Column::of_nodes(&targets.all[own].nodes);
        let Some((class, found)) = self.descriptive().class(&subjects)? else {
            return Ok((own, None));
        };
        let class = position(Selector::Class, class);
        let size = |at: Option<usize>| at.map_or(0, |at| targets.all[at].nodes.len());
        let is_only_class = size(class) == size(position(Selector::SubjectsOf, self.data.rdf_type));
        let home = class.filter(|_| found.exceptions == 0).unwrap_or(own);
        Ok((home, (!is_only_class).then_some((own, found))))
    }

    /// The conditions on the values of one path.
    fn describe(&self, column: &Column<'_>) -> Mined<Vec<Found>> {
        let mut found = Vec::new();
        if column.route.len() == 1 && !self.inherits(&["maxCount"]) {
            found.extend(self.wary().solid().most_values(column)?);
        }
        if !self.inherits(&["datatype", "or"]) {
            found.extend(self.kind_of_values(column)?);
        }
        // A class says more than a list of its present instances, or than their namespace.
        if self.inherits(&["class", "in"]) || found.iter().any(|it| it.parameter == "class") {
            return Ok(found);
        }
        found.extend(self.range(column)?);
        let mut form = self.solid().closed_list(column)?;
        if form.is_none() && !self.inherits(&["pattern"]) {
            form = self.pattern(column)?;
        }
        if self.baseline.is_none() {
            found.extend(self.descriptive().solid().languages(column)?);
            if form.is_none() {
                found.extend(self.wary().solid().lengths(column)?);
            }
        }
        found.extend(form);
        Ok(found)
    }

    fn of_objects(&self, target: &Entities) -> Mined<Vec<Found>> {
        let (miner, nodes) = (self.descriptive().solid(), &target.nodes);
        let mut found = Vec::new();
        // That a blank node has one owner goes without saying.
        if self.data.graph.kind(nodes[nodes.len() / 2]) == TermKind::Iri {
            let owners = Column::along(self.data, Step::Backward(target.term), nodes);
            found.extend(miner.evaluate(&owners, Constraint::MaxCount(1))?);
        }
        if target.is_sort {
            for column in miner.columns(target, nodes.len() - miner.allowed(nodes.len())) {
                found.extend(miner.least_values(nodes, &column)?);
            }
        }
        Ok(found)
    }

    /// What is special to a class, or to the subjects that stand in for one.
    fn of_sort(&self, at: usize, baselines: &Baselines<'_>, depth: usize) -> Mined<Vec<Found>> {
        let (target, mut found) = (&self.targets.all[at], Vec::new());
        let (nodes, is_class) = (&target.nodes, target.selector == Selector::Class);
        let is_typed = is_class || target.term == self.data.rdf_type;
        // The subjects of many properties are nearly the same entities, so the largest speak for all.
        let is_untyped = |t: &&Entities| {
            t.is_sort && t.selector == Selector::SubjectsOf && t.term != self.data.rdf_type
        };
        let mut larger = self.targets.all[..at].iter().filter(is_untyped);
        let leads = is_class
            || !is_typed && larger.clone().count() < 3 && !larger.any(|t| t.includes(target));
        // Where entities have no class, a missing value tells of a fault only if nearly all of the
        // graph is one sort of thing, as a table is.
        let is_table = 10 * nodes.len() > 9 * self.targets.subject_count;
        let miner = match (is_class, is_typed || is_table) {
            (true, _) => *self,
            (false, true) => self.solid(),
            (false, false) => self.solid().descriptive(),
        };
        let required = nodes.len() - self.allowed(nodes.len());
        // Two earlier ones with the same entities have said all, each of the other's property.
        let is_twin = |t: &Entities| is_untyped(&t) && t.nodes == *nodes;
        let columns = if !is_typed && at >= 2 && self.targets.all[at - 2..at].iter().all(is_twin) {
            vec![Column::along(self.data, Step::Forward(target.term), nodes)]
        } else {
            self.columns(target, if leads { self.min_support } else { required })
        };
        for column in &columns {
            self.control.check()?;
            let is_own = !is_class && column.property() == Some(target.term);
            // A few entities may all have a property by chance, unless it is theirs alone or usual.
            let owners = column.property().map_or(0, |property| self.targets.owners(property));
            let is_expected = owners == nodes.len() || 2 * owners > self.targets.subject_count;
            if !is_own {
                let miner = if is_expected { miner } else { miner.solid() };
                found.extend(miner.wary().least_values(nodes, column)?);
            }
            if leads {
                found.extend(self.wary().solid().constant(nodes, column)?);
            }
            if is_class || is_own {
                found.extend(self.special(column, baselines)?);
                self.follow(nodes, column, baselines, depth, &mut found)?;
            }
        }
        if is_typed {
            found.extend(self.descriptive().namespace(&Column::of_nodes(nodes))?);
        }
        if is_class {
            found.extend(self.descriptive().solid().referred_to(nodes)?);
            let operands: Vec<_> = columns.iter().map(|column| self.operand(column)).collect();
            let pairs = operands.par_iter().map(|left| self.pairs(target, left, &operands));
            found.extend(pairs.collect::<Mined<Vec<_>>>()?.into_iter().flatten());
        }
        if leads {
            let miner = self.descriptive().solid();
            if miner.can_tell() {
                found.extend(miner.combinations(nodes, &columns)?);
            }
        }
        Ok(found)
    }

    /// The columns of the properties that at least so many of the entities have.
    fn columns(&self, target: &Entities, least: usize) -> Vec<Column<'a>> {
        let mut properties = properties_of(self.data, &target.nodes);
        properties.retain(|&(property, count)| property != self.data.rdf_type && count >= least);
        let mut owners: FxHashMap<_, Vec<_>> =
            properties.iter().map(|&(p, count)| (p, Vec::with_capacity(count))).collect();
        for &node in if owners.is_empty() { &[] } else { &target.nodes[..] } {
            for property in self.data.graph.properties_of(node) {
                owners.get_mut(property).into_iter().for_each(|nodes| nodes.push(node));
            }
        }
        let column =
            |&(p, _): &(TermId, _)| Column::along(self.data, Step::Forward(p), &owners[&p]);
        properties.iter().map(column).collect()
    }

    /// What holds in this column, and would not for its property's values at large.
    fn special(&self, column: &Column<'_>, baselines: &Baselines<'_>) -> Mined<Vec<Found>> {
        let Some((property, baseline)) =
            column.property().and_then(|p| baselines.get_key_value(&p))
        else {
            return Ok(Vec::new());
        };
        // What fails for the property is not saved by leaving a few of its subjects out.
        if column.route.len() == 1 && 10 * column.cells.len() >= 9 * self.targets.owners(*property)
        {
            return Ok(Vec::new());
        }
        Miner { baseline: Some(baseline), ..*self }.describe(column)
    }

    /// Mines the paths that go on from this one, up to `depth` steps in all.
    fn follow(
        &self,
        nodes: &[TermId],
        column: &Column<'_>,
        baselines: &Baselines<'_>,
        depth: usize,
        found: &mut Vec<Found>,
    ) -> Mined<()> {
        if column.route.len() >= depth {
            return Ok(());
        }
        for (property, cells) in column.onward(self.data, self.solid_support) {
            self.control.check()?;
            let route = [&column.route[..], &[Step::Forward(property)]].concat();
            let cells = cells.iter().map(|(entity, values)| (*entity, &values[..])).collect();
            let longer = Column { route, cells };
            found.extend(self.wary().solid().constant(nodes, &longer)?);
            found.extend(self.solid().special(&longer, baselines)?);
            self.follow(nodes, &longer, baselines, depth, found)?;
        }
        Ok(())
    }
}
