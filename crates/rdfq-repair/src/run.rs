//! One repair: the caller's corrections first, and then each part of the data on its own.

use crate::recheck::Remaining;
use crate::weighing::{Constraints, weigh};
use crate::{Repair, Repairer, repairs, scope};
use rayon::prelude::*;
use rdfq_check::internal::Ties;
use rdfq_check::{Context, Evidence, Origin};
use rdfq_core::{Error, Graph, Incomplete, Term};
use rdfq_dc::Rule;
use rdfq_shacl::Shapes;
use rdfq_shacl::internal::Records;
use std::collections::{BTreeMap, BTreeSet};

/// The code of evidence that the caller has corrected a cell.
pub const CORRECTED: &str = "corrected";

#[derive(Default)]
pub struct Weighed {
    pub repairs: Vec<Repair>,
    pub evidence: Vec<Evidence>,
    /// `None` if the recheck was cut short.
    pub remaining: Option<Vec<Remaining>>,
    pub incomplete: Option<Incomplete>,
}

pub fn run(options: &Repairer, input: &Context) -> Result<Weighed, Error> {
    let corrections = corrections(options, input.graph());
    let corrected =
        (!corrections.is_empty()).then(|| corrected(input, &corrections)).transpose()?;
    let context = corrected.as_ref().unwrap_or(input);
    scope::check(options, context.names())?;
    let (options, _) = &options.settled(input, |_| false)?;
    options.rules.iter().flatten().try_for_each(|rule| rule.check_properties(context.graph()))?;

    let shapes = options.shapes.as_ref().map(|shapes| (shapes, Records::of(shapes)));
    let stated = shapes.as_ref().and_then(|(shapes, records)| shapes.stated(records));
    let ties = ties(options, context.graph(), stated.as_ref());
    let tied = context.parts_tied(&ties);
    let parts = match tied.as_deref().unwrap_or_else(|| context.parts()) {
        [] => std::slice::from_ref(context),
        parts => parts,
    };
    let is_graph = |part: &Context| part.graph().store().provenance().tables.is_empty();
    let home_of_shapes = stated.as_ref().and_then(|_| {
        let named = || parts.iter().position(|part| ties.terms[0].iter().any(|it| part.bears(it)));
        named().or(parts.iter().position(is_graph))
    });
    let weigh_part = |(position, part): (usize, &Context)| {
        if let Some(stop) = part.control().check().err().filter(|_| position > 0) {
            return Ok(Weighed { incomplete: Some(stop.into_incomplete()?), ..Weighed::default() });
        }
        let is_own = |rule: &Rule| match rule.origin() {
            Origin::Stated => position == home_of(rule, parts),
            _ => {
                rule.lacking_in(part.graph()).next().is_none()
                    && rule.part().is_none_or(|it| part.bears(it))
            }
        };
        let discovered =
            shapes.as_ref().map(|(shapes, records)| shapes.discovered_in(records, part));
        let constraints = Constraints {
            rules: options.rules.as_ref().map(|rules| rules.filtered(is_own)),
            stated_shapes: stated.clone().filter(|_| position == home_of_shapes.unwrap_or(0)),
            discovered_shapes: discovered.transpose()?.flatten(),
        };
        weigh(options, part, &constraints, &corrections)
    };
    let mut whole = Weighed {
        repairs: Vec::new(),
        evidence: corrections
            .iter()
            .map(|it| it.evidence(CORRECTED, "The value was corrected"))
            .collect(),
        remaining: Some(Vec::new()),
        incomplete: options.rules.as_ref().and_then(|it| it.incomparable(context.names())),
    };
    for part in parts.par_iter().enumerate().map(weigh_part).collect::<Result<Vec<_>, Error>>()? {
        whole.repairs.extend(part.repairs);
        whole.evidence.extend(part.evidence);
        whole.remaining =
            whole.remaining.zip(part.remaining).map(|(a, b)| a.into_iter().chain(b).collect());
        whole.incomplete = whole.incomplete.or(part.incomplete);
    }
    whole.repairs.extend(corrections);
    let of_rules = options.rules.as_ref().and_then(|rules| rules.incomplete());
    whole.incomplete =
        whole.incomplete.or(options.shapes_incomplete.as_ref().or(of_rules).cloned());
    Ok(whole)
}

fn corrected(input: &Context, corrections: &[Repair]) -> Result<Context, Error> {
    let graph = repairs::planner(corrections, input.graph()).bare_patch().apply(input.graph())?;
    let context = Context::new(&graph).with_control(input.control().clone());
    Ok(input.ontology().given().into_iter().fold(context, Context::with_ontology))
}

/// What a person wrote is checked on all that it could speak of, as one part.
fn ties(options: &Repairer, graph: &Graph, shapes: Option<&Shapes>) -> Ties {
    let mut ties = Ties {
        terms: vec![shapes.map_or(Vec::new(), Shapes::iris)],
        joins_graphs: shapes.is_some(),
    };
    for rule in options.rules.iter().flatten().filter(|rule| rule.origin() == Origin::Stated) {
        let mut terms: Vec<_> = rule.properties().cloned().collect();
        // An empty column has no rows by which to find its table.
        for table in &graph.store().provenance().tables {
            if table.columns.iter().any(|column| terms.contains(&column.property)) {
                terms.extend(table.columns.iter().map(|column| column.property.clone()));
            }
        }
        if rule.reaches_any_entity() && terms.iter().any(|it| it.column().is_none()) {
            ties.joins_graphs = true;
            ties.terms[0].append(&mut terms);
        }
        ties.terms.push(terms);
    }
    ties.terms.retain(|terms| !terms.is_empty());
    ties
}

/// The one part that has the properties of a stated rule.
fn home_of(rule: &Rule, parts: &[Context]) -> usize {
    parts.iter().position(|part| rule.lacking_in(part.graph()).next().is_none()).unwrap_or(0)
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
