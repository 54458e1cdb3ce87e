//! One repair, from suspects to rechecked changes.
//!
//! It follows HoloClean's pipeline (Rekatsinas et al., 2017) of statistics, candidates, features,
//! learning and inference, on one factor graph for the whole of the data. A cell has one variable
//! however many rules and views it is in, so repairs cannot contradict each other.

use crate::candidates::{Candidates, Grounds};
use crate::constraints::{self, Breach, Constraint, Detail, Fault, RuleSet, Suspicions};
use crate::data::{Cell, Data, Property};
use crate::decision::Decider;
use crate::inference::FactorGraph;
use crate::noise::Noise;
use crate::recheck::Recheck;
use crate::sources::{Attribution, Sources};
use crate::spelling::Slip;
use crate::variable::{Variable, Variables};
use crate::{Repair, Repairer, Repairs, formats, gaps, repairs};
use rayon::prelude::*;
use rdfq_core::internal::{Names, Stop, TermId};
use rdfq_core::{Error, Graph, Term};
use std::collections::{BTreeMap, BTreeSet};

pub fn run(options: &Repairer, input: &Graph) -> Result<Repairs, Error> {
    let (control, names) = (&options.control, Names::new(input));
    let begin = |stage| {
        control.report(stage, 0, None);
        if control.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    };
    begin("finding suspects")?;
    let corrections = corrections(options, input);
    let graph = match corrections.is_empty() {
        true => input.clone(),
        false => repairs::patch_of(&corrections, input).apply(input)?,
    };
    let data = &Data::new(&graph);
    let scope = Scope::new(options, data, &names)?;

    let rules =
        options.rules.as_ref().map(|rules| RuleSet::check(data, rules, control)).transpose()?;
    let dependencies = rules.as_ref().map_or(Vec::new(), RuleSet::dependencies);
    let sources = &Sources::estimate(data, scope.attribution, &dependencies);
    let mut suspicions = Suspicions::default();
    rules.iter().for_each(|rules| rules.find_breaches(sources.are_rated(), &mut suspicions));
    let shapes = options.shapes.as_ref();
    let shapes = shapes
        .map(|it| constraints::ShapeSet::check(data, it, control, &mut suspicions))
        .transpose()?;
    constraints::find_extreme_values(data, &names, &mut suspicions);
    constraints::find_odd_kinds(data, &names, &mut suspicions);
    constraints::find_second_classes(data, &names, &mut suspicions);
    scope.add_suspects(&mut suspicions);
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
    let decider = Decider {
        data,
        names: &names,
        rules: rules.as_ref(),
        sources,
        suspicions,
        variables,
        marginals: &marginals,
    };
    let mut proposed = decider.repairs(options.min_confidence);
    let mut reformatted = formats::repairs(data, &names, &corrections, confirmed);
    reformatted.retain(|it| {
        it.confidence >= options.min_confidence && !options.protected.contains(&it.property)
    });
    let cells: BTreeSet<_> = reformatted.iter().map(cell_of).collect();
    let is_reformatted = |repair: &Repair| !cells.is_empty() && cells.contains(&cell_of(repair));
    proposed.retain(|it| !is_reformatted(it));
    proposed.extend(reformatted);
    let recheck = Recheck { data, rules: rules.as_ref(), shapes: shapes.as_ref(), control };
    let remaining = recheck.withdraw_harmful(&mut proposed)?;
    let (reformatted, mut proposed): (Vec<_>, Vec<_>) =
        proposed.into_iter().partition(is_reformatted);
    let mut findings = decider.findings(&proposed);
    findings.extend(reformatted.iter().map(|it| formats::finding(it, &names)));
    findings.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let stop = stop.or(if remaining.is_none() { control.check().err() } else { None });
    let incomplete = stop.map(Stop::into_incomplete).transpose()?;
    let incomplete = incomplete.or(shapes.and_then(|shapes| shapes.incomplete));
    let incomplete = incomplete.or_else(|| options.rules.as_ref()?.incomplete().cloned());
    proposed.extend(reformatted.into_iter().chain(corrections));
    Ok(Repairs::new(input, names, proposed, findings, remaining, incomplete))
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

/// The changes that make the graph say what the caller has confirmed.
fn corrections(options: &Repairer, graph: &Graph) -> Vec<Repair> {
    let mut cells = BTreeMap::<_, BTreeSet<Term>>::new();
    cells.extend(
        options.blanks.iter().map(|(entity, property)| ((entity, property), BTreeSet::new())),
    );
    for fact in &options.labels {
        cells.entry((fact.subject(), fact.property())).or_default().insert(fact.object().clone());
    }
    let mut repairs = Vec::new();
    for ((entity, property), right) in cells {
        let present: BTreeSet<_> = graph.objects(entity, property).collect();
        let (mut wrong, mut missing) = (present.difference(&right), right.difference(&present));
        let pairs = std::iter::repeat_with(|| (wrong.next().cloned(), missing.next().cloned()));
        repairs.extend(pairs.take_while(|pair| *pair != (None, None)).map(|(old, new)| Repair {
            entity: entity.clone(),
            property: property.clone(),
            old,
            new,
            confidence: 1.0,
            alternatives: Vec::new(),
            reasons: vec!["it was corrected by the caller".to_owned()],
        }));
    }
    repairs
}

/// The options that name properties and cells, bound to the graph.
struct Scope {
    filled: Vec<Property>,
    protected: Vec<Property>,
    attribution: Attribution,
    suspects: Vec<Cell>,
    confirmed: Vec<Cell>,
}

impl Scope {
    fn new(options: &Repairer, data: &Data, names: &Names) -> Result<Self, Error> {
        let property = |option: &str, term: &Term| {
            let unknown = || Error::invalid_option(option, names.unknown_property(term.text()));
            data.property(term).ok_or_else(unknown)
        };
        let properties = |option, terms: &[Term]| {
            terms.iter().map(|it| property(option, it)).collect::<Result<Vec<_>, _>>()
        };
        let cell = |option, entity: &Term, term| {
            let unknown =
                || Error::invalid_option(option, format!("the data has no entity {entity}"));
            Ok(Cell {
                property: property(option, term)?,
                entity: data.store().id(entity).ok_or_else(unknown)?,
            })
        };
        let source = options.source.as_ref().map(|it| property("source", it)).transpose()?;
        let has_named_graphs =
            data.store().provenance().origins.iter().any(|it| it.graph.is_some());
        let unasked = if has_named_graphs { Attribution::NamedGraphs } else { Attribution::None };
        let suspects = options.suspects.iter().map(|(entity, term)| cell("suspect", entity, term));
        let confirmed =
            options.labels.iter().map(|it| cell("confirmed fact", it.subject(), it.property()));
        // A cell whose property or entity went with its last value needs no protection.
        let blanks = options.blanks.iter().filter_map(|(entity, term)| cell("", entity, term).ok());
        let mut scope = Self {
            filled: properties("property to fill", &options.filled)?,
            protected: properties("protected property", &options.protected)?,
            attribution: source.map_or(unasked, Attribution::Property),
            suspects: suspects.collect::<Result<_, Error>>()?,
            confirmed: confirmed.chain(blanks.map(Ok)).collect::<Result<_, Error>>()?,
        };
        scope.protected.extend(source);
        scope.confirmed.sort_unstable();
        match scope.filled.iter().find(|it| scope.protected.contains(it)) {
            Some(&both) => {
                let cause = format!(
                    "{} is protected from change",
                    names.property(&data.property_term(both))
                );
                Err(Error::invalid_option("property to fill", cause))
            }
            None => Ok(scope),
        }
    }

    fn add_suspects(&self, suspicions: &mut Suspicions) {
        let constraint = suspicions.add(Constraint {
            kind: "suspect",
            text: "The caller doubts the value".to_owned(),
            record: None,
            trust: 3.0,
            is_stated: true,
            is_seen_by_context: false,
        });
        let breach = |&cell| {
            Breach::at(
                constraint,
                cell,
                Fault::Together,
                Detail::Message("the caller doubts it".into()),
            )
        };
        suspicions.breaches.extend(self.suspects.iter().map(breach));
    }
}
