//! One part of the data, from suspects to rechecked changes.
//!
//! It follows HoloClean's pipeline (Rekatsinas et al., 2017) of statistics, candidates, features,
//! learning and inference, on one factor graph for the whole of the part. A cell has one variable
//! however many rules and views it is in, so repairs cannot contradict each other.

use crate::aside::Aside;
use crate::candidates::{Candidates, Grounds};
use crate::constraints::{self, Breach, RuleSet, ShapeSet, Suspicions};
use crate::data::Data;
use crate::decision::Decider;
use crate::inference::FactorGraph;
use crate::noise::Noise;
use crate::recheck::Recheck;
use crate::run::Weighed;
use crate::scope::Scope;
use crate::sources::{Attribution, Sources};
use crate::spelling::Slip;
use crate::variable::{Variable, Variables};
use crate::{Repair, Repairer, blanks, formats, formulas, gaps, outbreak, respelling, scrutiny};
use rayon::prelude::*;
use rdfq_check::Context;
use rdfq_core::internal::{Stop, TermId};
use rdfq_core::{Error, Term};
use rdfq_dc::Rules;
use rdfq_shacl::{Shapes, Validator};
use std::collections::{BTreeMap, BTreeSet};

/// Those that apply to one part.
pub struct Constraints {
    pub rules: Option<Rules>,
    pub stated_shapes: Option<Shapes>,
    pub discovered_shapes: Option<Shapes>,
}

pub fn weigh(
    options: &Repairer,
    part: &Context,
    constraints: &Constraints,
    corrections: &[Repair],
) -> Result<Weighed, Error> {
    let (control, names) = (part.control(), part.names());
    let begin = |stage| {
        control.report(stage, 0, None);
        if control.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    };
    begin("finding suspects")?;
    let data = &Data::new(part.graph());
    let scope = Scope::new(options, data);
    let has_sources = scope.attribution != Attribution::None;
    let rules = constraints
        .rules
        .as_ref()
        .map(|rules| RuleSet::check(data, rules, has_sources, control))
        .transpose()?;
    let dependencies = rules.as_ref().map_or(Vec::new(), RuleSet::dependencies);
    let sources = &Sources::estimate(data, scope.attribution, &dependencies);
    let mut suspicions = Suspicions::default();
    rules.iter().for_each(|rules| rules.find_breaches(sources.are_rated(), &mut suspicions));
    let mut shapes = Vec::new();
    if let Some(stated) = &constraints.stated_shapes {
        let chosen = options.validator.as_ref().map(|it| it.for_shapes(stated));
        let validator = chosen.unwrap_or_else(|| Validator::new(stated));
        let validator =
            part.ontology().given().into_iter().fold(validator, Validator::with_ontology);
        shapes.push(ShapeSet::check(data, validator, control, &mut suspicions)?);
    }
    // Discovery saw no ontology and inferred nothing, so what it found is checked likewise.
    if let Some(discovered) = &constraints.discovered_shapes {
        shapes.push(ShapeSet::check(data, Validator::new(discovered), control, &mut suspicions)?);
    }
    constraints::find_extreme_values(data, names, &mut suspicions);
    constraints::find_odd_kinds(data, names, &mut suspicions);
    constraints::find_second_classes(data, part, &mut suspicions);
    scope.add_suspects(&mut suspicions);
    scrutiny::examine(data, &mut suspicions);
    let suspicions = &suspicions;

    begin("weighing candidates")?;
    let confirmed = &scope.confirmed;
    let candidates =
        Candidates { data, sources, suspicions, confirmed, seed: options.seed, control };
    let (mut variables, mut stop) = variables(&candidates, &scope);
    let slips = corrections
        .iter()
        .filter_map(|it| Slip::between(it.new.as_ref()?.text(), it.old.as_ref()?.text()));
    Noise::new(data, sources, suspicions, &dependencies, slips.collect()).explain(&mut variables);
    variables.retain_mut(|variable| variable.prune(suspicions));
    let variables = &Variables(variables);

    begin("inferring repairs")?;
    let mut factors = FactorGraph::new(variables.0.len());
    rules
        .iter()
        .flat_map(|rules| rules.factors(variables, suspicions))
        .for_each(|it| factors.add(it));
    let of_breach =
        |it: &Breach| variables.factor(data, it, &suspicions.constraints[it.constraint]);
    suspicions.breaches.iter().filter_map(of_breach).for_each(|it| factors.add(it));
    let potentials: Vec<_> = variables.0.iter().map(Variable::potentials).collect();
    let (marginals, inference_stop) = factors.marginals(&potentials, options.seed, control);
    stop = stop.or(inference_stop).or(rules.as_ref().and_then(|rules| rules.stop.clone()));

    begin("rechecking")?;
    let outbreak = outbreak::find(data, names);
    let decider = Decider {
        outbreak: outbreak.breadth,
        broken_orders: Decider::broken_orders(suspicions),
        data,
        names,
        rules: rules.as_ref(),
        sources,
        suspicions,
        variables,
        marginals: &marginals,
        dirt: Decider::dirt(data, variables, &marginals),
    };
    let mut proposed = decider.repairs(options.min_confidence);
    let mut reformatted = formats::repairs(data, names, corrections, confirmed);
    reformatted.retain(|it| {
        it.confidence >= options.min_confidence && !options.protected.contains(&it.property)
    });
    let cells: BTreeSet<_> = reformatted.iter().map(cell_of).collect();
    let is_reformatted = |repair: &Repair| !cells.is_empty() && cells.contains(&cell_of(repair));
    proposed.retain(|it| !is_reformatted(it));
    proposed.extend(reformatted);
    let mut asides = outbreak.asides;
    asides.extend(blanks::fills(data, names).into_iter().chain(respelling::find(data, names)));
    asides.retain(|&Aside { cell, .. }| {
        !scope.protected.contains(&cell.property)
            && confirmed.binary_search(&cell).is_err()
            && variables.number(cell).is_none_or(|at| !variables.0[at].is_wanted)
    });
    for mut aside in rules.iter().flat_map(|it| formulas::exceptions(data, names, it)) {
        // A broken rule is said also where its cell may not change.
        let is_fixed = scope.protected.contains(&aside.cell.property)
            || confirmed.binary_search(&aside.cell).is_ok();
        aside.new = aside.new.filter(|_| !is_fixed);
        asides.push(aside);
    }
    let others = asides.iter().filter_map(|it| it.repair(data, options.min_confidence));
    let mut proposed = joined(proposed, others.filter(|it| !is_reformatted(it)));
    let recheck = Recheck { data, rules: rules.as_ref(), shapes: &shapes, control };
    let remaining = recheck.withdraw_harmful(&mut proposed)?;
    let (reformatted, mut proposed): (Vec<_>, Vec<_>) =
        proposed.into_iter().partition(is_reformatted);
    let mut evidence = decider.evidence(&proposed);
    let kept: BTreeSet<_> = proposed.iter().map(|it| (cell_of(it), &it.old, &it.new)).collect();
    let is_kept = |it: &Repair| kept.contains(&(cell_of(it), &it.old, &it.new));
    evidence.par_extend(asides.par_iter().map(|it| it.evidence(data, is_kept)));
    evidence.extend(reformatted.iter().map(|it| formats::evidence(it, names)));
    evidence.extend(shapes.iter_mut().flat_map(|it| std::mem::take(&mut it.outside)));
    let stop = stop.or(if remaining.is_none() { control.check().err() } else { None });
    let incomplete = stop.map(Stop::into_incomplete).transpose()?;
    let incomplete = incomplete.or(shapes.into_iter().find_map(|shapes| shapes.incomplete));
    proposed.extend(reformatted);
    Ok(Weighed { repairs: proposed, evidence, remaining, incomplete })
}

/// One repair for each value. Of two, it is the first, unless that would only remove the value.
fn joined(mut repairs: Vec<Repair>, others: impl Iterator<Item = Repair>) -> Vec<Repair> {
    let place = |repair: &Repair| (cell_of(repair), repair.old.clone());
    let mut positions: BTreeMap<_, _> = repairs.iter().map(place).zip(0..).collect();
    for other in others {
        let position = *positions.entry(place(&other)).or_insert(repairs.len());
        match repairs.get_mut(position) {
            Some(repair) if repair.new.is_none() => *repair = other,
            Some(_) => {}
            None => repairs.push(other),
        }
    }
    repairs
}

fn cell_of(repair: &Repair) -> (Term, Term) {
    (repair.entity.clone(), repair.property.clone())
}

/// The variables of every property, in order.
fn variables(candidates: &Candidates, scope: &Scope) -> (Vec<Variable>, Option<Stop>) {
    let open = candidates.data.properties().filter(|it| !scope.protected.contains(it));
    let mut suspects: BTreeMap<_, BTreeMap<TermId, Grounds>> =
        open.map(|it| (it, BTreeMap::new())).collect();
    for (position, breach) in candidates.suspicions.breaches.iter().enumerate() {
        for cell in &breach.cells {
            if let Some(entities) = suspects.get_mut(&cell.property) {
                entities.entry(cell.entity).or_default().breaches.push(position);
            }
        }
    }
    for (&property, entities) in suspects.iter_mut().filter(|(it, _)| scope.filled.contains(it)) {
        for entity in gaps::entities_lacking(candidates.data, property) {
            entities.entry(entity).or_default().is_wanted = true;
        }
    }
    let suspects: Vec<_> = suspects.into_iter().collect();
    let of_property = |(property, entities)| candidates.variables(property, entities);
    let results: Vec<_> = suspects.into_par_iter().with_max_len(1).map(of_property).collect();
    let stop = results.iter().find_map(|result| result.as_ref().err().cloned());
    (results.into_iter().flatten().flatten().collect(), stop)
}
