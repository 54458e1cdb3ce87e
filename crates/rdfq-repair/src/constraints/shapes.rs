//! SHACL shapes, as a source of suspects and as a check on repairs.

use super::{
    Breach, Constraint, Detail, FEW_CATEGORIES, Family, Fault, Role, Standing, Suspicions,
    USUAL_BACKING,
};
use crate::data::{Cell, Data, Property};
use rdfq_check::internal::{STATED_ODDS, discovered_odds};
use rdfq_check::{Evidence, Origin};
use rdfq_core::internal::{TermId, Value, local_name};
use rdfq_core::overlay::Overlay;
use rdfq_core::patch::Patch;
use rdfq_core::path::Path;
use rdfq_core::{Control, Error, Incomplete, Term};
use rdfq_shacl::internal::{ConstraintId, Probe, Records};
use rdfq_shacl::{ValidationResult, Validator};
use std::collections::BTreeMap;

pub struct ShapeSet<'a> {
    data: &'a Data,
    validator: Validator,
    /// The sentence of each violated constraint, and its number of results.
    violated: BTreeMap<ConstraintId, (String, u64)>,
    /// The results about entities that the data never mentions, which have no cells.
    pub outside: Vec<Evidence>,
    pub incomplete: Option<Incomplete>,
}

impl<'a> ShapeSet<'a> {
    pub fn check(
        data: &'a Data,
        validator: Validator,
        control: &Control,
        suspicions: &mut Suspicions,
    ) -> Result<Self, Error> {
        let validator = validator.with_control(control.clone());
        let (shapes, records) = (validator.shapes(), Records::of(validator.shapes()));
        let report = validator.run(&data.graph)?;
        let mut by_constraint = BTreeMap::<_, Vec<_>>::new();
        for result in report.results() {
            by_constraint.entry(result.constraint_id()).or_default().push(result);
        }
        let mut reader = Reader { data, probe: Probe::new(shapes, &data.graph, control.clone()) };
        // The order of a shapes graph changes when it is stored, and that of its sentences does not.
        let mut in_order: Vec<_> = by_constraint.iter().collect();
        in_order.sort_by_key(|(_, results)| results[0].constraint());
        for (&id, results) in in_order {
            let judged_by = records
                .is_discovered(id)
                .then(|| records.figures(id).unwrap_or_else(|| reader.likely_figures(results)));
            let failing = results.chunk_by(|a, b| a.entity() == b.entity()).count();
            // Its support is known only for the data on which it was found.
            let record = records.figures(id).filter(|&[_, exceptions]| exceptions == failing);
            let origin = if judged_by.is_some() { Origin::Discovered } else { Origin::Stated };
            let mut by_trust = BTreeMap::<_, Vec<_>>::new();
            for &result in results {
                let trust = judged_by
                    .map_or(STATED_ODDS, |it| discovered_odds(reader.usual_trust(result), it));
                by_trust.entry(trust.to_bits()).or_default().push(result);
            }
            for (trust, results) in by_trust {
                let constraint = suspicions.add(Constraint {
                    kind: "shape",
                    family: if origin == Origin::Stated {
                        Family::Stated
                    } else {
                        family(results[0])
                    },
                    dissent: None,
                    text: results[0].constraint().to_owned(),
                    record,
                    trust: f64::from_bits(trust),
                    is_stated: origin == Origin::Stated,
                    severity: results[0].gravity(origin),
                    is_seen_by_context: false,
                });
                suspicions.breaches.extend(reader.breaches(constraint, &results));
            }
        }
        let summary = |(id, results): (_, Vec<&ValidationResult>)| {
            (id, (results[0].constraint().to_owned(), results.len() as u64))
        };
        let violated = by_constraint.into_iter().map(summary).collect();
        let outside = report.results().iter().filter(|it| data.store().id(it.entity()).is_none());
        let outside = outside.map(|it| it.evidence(&records)).collect();
        Ok(Self { data, validator, violated, outside, incomplete: report.incomplete().cloned() })
    }

    /// How each constraint fares under `patch`. `None` if that is not known.
    pub fn standings(&self, patch: &Patch) -> Result<Option<Vec<Standing>>, Error> {
        let standing = |(&id, (text, count)): (&ConstraintId, &(String, u64))| {
            (id, Standing::new(text, *count))
        };
        let mut standings: BTreeMap<_, _> = self.violated.iter().map(standing).collect();
        if !patch.is_empty() {
            let mut change = Overlay::new(&self.data.graph);
            patch.removed().for_each(|quad| _ = change.remove(quad.triple()));
            patch.added().for_each(|quad| _ = change.insert(quad.triple()));
            let impact = self.validator.run_on_change(&change)?;
            if impact.introduced().incomplete().is_some() {
                return Ok(None);
            }
            for result in impact.resolved() {
                standings
                    .entry(result.constraint_id())
                    .and_modify(|it| it.after = it.after.saturating_sub(1));
            }
            for result in impact.introduced().results() {
                let new = || Standing::new(result.constraint(), 0);
                let standing = standings.entry(result.constraint_id()).or_insert_with(new);
                standing.after += 1;
                standing.violators.push(result.entity().clone());
            }
        }
        standings.values_mut().for_each(|standing| standing.violators.sort_unstable());
        Ok(Some(standings.into_values().collect()))
    }
}

fn component(result: &ValidationResult) -> &str {
    local_name(result.component().text()).trim_end_matches("ConstraintComponent")
}

/// Vocabularies are made for several parents, synonyms and pointers, however few entities have them.
fn may_have_several(property: &Term) -> bool {
    const NAMES: [&str; 7] = [
        "subClassOf",
        "subPropertyOf",
        "broader",
        "altLabel",
        "hiddenLabel",
        "seeAlso",
        "hasDbXref",
    ];
    let name = local_name(property.text());
    property.column().is_none() && (NAMES.contains(&name) || name.ends_with("Synonym"))
}

fn family(result: &ValidationResult) -> Family {
    match component(result) {
        "LessThan" | "LessThanOrEquals" => Family::Bound,
        "Datatype" | "NodeKind" => Family::Kind,
        "MaxCount" | "UniqueLang" => Family::TooMany,
        "MinCount" | "HasValue" => Family::TooFew,
        "MinInclusive" | "MaxInclusive" => Family::Extreme,
        _ => Family::OtherShape,
    }
}

/// Turns validation results into breaches.
struct Reader<'a> {
    data: &'a Data,
    probe: Probe,
}

impl Reader<'_> {
    /// The odds that an exception to a discovered constraint of this sort is an error. A graph leaves
    /// most facts and many types unstated, so what is merely absent counts for little.
    fn usual_trust(&mut self, result: &ValidationResult) -> f64 {
        let column = self.cell(result).map(|cell| self.data.column(cell.property));
        let store = self.data.store();
        let usual =
            column.and_then(|it| it.counts.get(it.counts.len() / 2)).map(|it| store.value(it.0));
        let value = result.value().map(|it| Value::of(it.as_ref()));
        match (component(result), value, usual) {
            ("LessThan" | "LessThanOrEquals", ..) if self.is_out_of_order(result) => 30.0,
            // SHACL cannot compare a year with a day, which is no fault of either.
            ("LessThan" | "LessThanOrEquals", ..) => 0.05,
            ("Datatype", Some(Value::IllTyped), _) => 20.0,
            // A day among years, or a long among integers, is odd but may well be true.
            ("Datatype", Some(Value::Time(_)), Some(Value::Time(_)))
            | ("Datatype", Some(Value::Number(_)), Some(Value::Number(_))) => 0.4,
            // So may a proper date or number among free text.
            ("Datatype", Some(Value::Time(_) | Value::Number(_)), Some(Value::Text)) => 0.2,
            // Text is text, with a language tag or without.
            ("Datatype", Some(Value::Text), Some(Value::Text)) => 0.1,
            ("Datatype" | "NodeKind", ..) => 4.0,
            ("MaxCount", ..)
                if result.path().and_then(Path::as_property).is_some_and(may_have_several) =>
            {
                0.05
            }
            ("MaxCount", ..) if column.is_some_and(|it| it.counts.len() <= FEW_CATEGORIES) => 4.0,
            ("MaxCount", ..) => 0.8,
            ("MinCount" | "HasValue" | "Class" | "UniqueLang", ..) => 0.2,
            _ => 0.4,
        }
    }

    /// Whether a failed comparison is between values that can be compared at all.
    fn is_out_of_order(&mut self, result: &ValidationResult) -> bool {
        let Some((cell, value)) = self.cell(result).zip(result.value()) else { return true };
        let Some(property) = self.other_operand(result, cell) else { return true };
        let store = self.data.store();
        let is_against = |&other: &TermId| match (Value::of(value.as_ref()), store.value(other)) {
            (Value::Time(own), Value::Time(other)) => own.first() >= other.last(),
            (Value::Number(_), Value::Number(_)) | (Value::Text, Value::Text) => true,
            _ => false,
        };
        self.data.values(Cell { property, ..cell }).iter().any(is_against)
    }

    /// One breach per entity, for the results of one constraint.
    fn breaches(&mut self, constraint: usize, results: &[&ValidationResult]) -> Vec<Breach> {
        let first = results.iter().find_map(|result| Some((*result, self.cell(result)?)));
        let most = first
            .filter(|it| component(it.0) == "MaxCount")
            .map(|(result, cell)| self.most_allowed(result, cell));
        let is_pair = |it: &(&ValidationResult, Cell)| {
            matches!(component(it.0), "LessThan" | "LessThanOrEquals" | "Disjoint")
        };
        let other =
            first.filter(is_pair).and_then(|(result, cell)| self.other_operand(result, cell));
        let breach = |same: &[&ValidationResult]| {
            let (result, message) = (same[0], same[0].message().to_owned());
            let Some(cell) = self.cell(result) else {
                let entity = self.data.store().id(result.entity())?;
                let property =
                    result.path().and_then(|path| path.properties().first().copied().cloned());
                let (cells, proposals, detail) =
                    (Default::default(), Vec::new(), Detail::Elsewhere(property, message));
                return Some(Breach {
                    constraint,
                    entity,
                    role: Role::Exception,
                    cells,
                    fault: Fault::Together,
                    proposals,
                    detail,
                    witnesses: Vec::new(),
                    rival: None,
                    fellows: Vec::new(),
                    is_explained: false,
                    backing: USUAL_BACKING,
                });
            };
            let values = same.iter().filter_map(|result| self.data.store().id(result.value()?));
            let fault = match (component(result), most) {
                ("Closed", _) | (_, Some(0)) => Fault::Unwanted,
                (_, Some(most)) => Fault::TooMany(most),
                ("MinCount", _) => Fault::TooFew,
                _ if other.is_some() || result.value().is_none() => Fault::Together,
                _ => Fault::Values(values.collect()),
            };
            let mut breach = Breach::at(constraint, cell, fault, Detail::Message(message));
            breach.cells.extend(other.map(|property| Cell { property, ..cell }));
            Some(breach)
        };
        results
            .chunk_by(|a, b| (a.entity(), a.path()) == (b.entity(), b.path()))
            .filter_map(breach)
            .collect()
    }

    /// Version 1 stored no support, so the size of the shape's property stands in for it.
    fn likely_figures(&self, results: &[&ValidationResult]) -> [usize; 2] {
        [
            self.cell(results[0]).map_or(0, |cell| self.data.column(cell.property).total),
            results.len(),
        ]
    }

    fn cell(&self, result: &ValidationResult) -> Option<Cell> {
        let property = self.data.property(result.path().and_then(Path::as_property)?)?;
        Some(Cell { property, entity: self.data.store().id(result.entity())? })
    }

    /// Whether the result would go if the cell had only its first `kept` values.
    fn is_mended(&mut self, result: &ValidationResult, cell: Cell, kept: usize) -> bool {
        let values: Vec<_> =
            self.data.values(cell).iter().take(kept).map(|&it| self.data.term(it)).collect();
        let broken = self.probe.broken(cell.entity, self.data.index(cell.property).id(), &values);
        broken.is_ok_and(|broken| !broken.contains(&result.constraint_id()))
    }

    fn most_allowed(&mut self, result: &ValidationResult, cell: Cell) -> usize {
        // The limit is nearly always small, and a probe costs as much as the cell is large.
        let (present, mut too_many) = (self.data.values(cell).len(), 2);
        while too_many < present && self.is_mended(result, cell, too_many) {
            too_many *= 2;
        }
        let counts: Vec<_> = (1..too_many.min(present)).collect();
        counts.partition_point(|&kept| self.is_mended(result, cell, kept))
    }

    /// The second property of a comparison: the one that it names, or else the one without which
    /// nothing is broken.
    fn other_operand(&mut self, result: &ValidationResult, cell: Cell) -> Option<Property> {
        if let Some(named) = self.probe.operand(result.constraint_id()) {
            return self.data.property(named).filter(|&it| it != cell.property);
        }
        let steps = self.data.steps(cell.entity).filter(|(step, _)| step.is_forward());
        let others = steps.map(|(step, _)| step.property()).filter(|&it| it != cell.property);
        let typing = self.data.property(&Term::iri(rdfq_core::internal::rdf::TYPE));
        others
            .filter(|&it| Some(it) != typing)
            .find(|&property| self.is_mended(result, Cell { property, ..cell }, 0))
    }
}
