//! Shapes that are kept up as a graph changes.
#![allow(missing_docs, reason = "internal")]

use crate::change::affected;
use crate::dish::Records;
use crate::model::{Constraint, sh};
use crate::plan::Plan;
use crate::probe::ConstraintId;
use crate::validator::keeping;
use crate::{Report, Severity, Validator};
use rdfq_check::Evidence;
use rdfq_core::internal::{TermId, rdfs};
use rdfq_core::overlay::Overlay;
use rdfq_core::{Control, Term, Triple};
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A constraint that is broken, or has been.
pub struct Tally<'a> {
    pub text: &'a str,
    pub support: usize,
    pub exceptions: usize,
    /// Whether it is a bound or a list of values, which right data can outgrow.
    pub is_limit: bool,
}

/// By a shape's position and a focus node, all that the shape now has against it.
type News = BTreeMap<(usize, Term), Vec<Evidence>>;

pub struct Watch {
    validator: Validator,
    records: Records,
    plan: Plan,
    blank_report: Report,
    /// By a shape and itself, its focus nodes; by one of its property shapes, those with a value.
    tested: FxHashMap<[usize; 2], RoaringBitmap>,
    broken: FxHashMap<(usize, Term), Vec<ConstraintId>>,
    exceptions: BTreeMap<(usize, ConstraintId), (String, usize)>,
    /// Why something was not checked.
    pub gap: Option<String>,
}

impl Watch {
    /// It must be [started](Self::start) next.
    pub fn new(validator: Validator) -> Self {
        let (validator, nothing) = (
            validator.with_control(Control::new()),
            rdfq_core::Graph::from_iter([] as [Triple; 0]),
        );
        let (tested, broken, exceptions, gap) = Default::default();
        Self {
            records: Records::of(&validator.shapes),
            plan: validator.plan(Overlay::new(&nothing)),
            blank_report: validator.start(&nothing),
            validator,
            tested,
            broken,
            exceptions,
            gap,
        }
    }

    /// Checks all of the graph anew.
    pub fn start(&mut self, graph: &Overlay) -> News {
        self.plan = self.validator.plan(graph.clone());
        (self.blank_report, self.gap) = (self.validator.start(graph.graph()), None);
        self.tested.clear();
        self.check(&vec![None; self.plan.bound.len()])
    }

    /// `graph` has been changed in these triples since the last call.
    pub fn follow(&mut self, graph: &Overlay, changed: &[Triple]) -> News {
        let binding = [Term::iri(rdfs::SUB_CLASS_OF), sh("shape")];
        let inference = self.validator.inference();
        let mut shapes = self.plan.shapes.shapes.iter();
        if inference.rdfs
            || inference.rules
            || shapes.any(|it| !it.selectors.is_empty() || it.computed.is_some())
            || changed.iter().any(|it| binding.contains(it.property()))
        {
            return self.start(graph);
        }
        let own = &mut self.plan.data.graph;
        let copied = |triple: &Triple| {
            let ids = triple.terms().map(|it| own.intern(it));
            let is_axiom = self.validator.ontology.as_ref().is_some_and(|it| it.contains(triple));
            own.set(ids, is_axiom || graph.contains(triple));
            ids
        };
        let changed = Vec::from_iter(changed.iter().map(copied));
        self.check(&affected(&self.plan, &changed))
    }

    pub fn tallies(&self) -> impl Iterator<Item = Tally<'_>> {
        self.exceptions.iter().map(|(&(root, id), (text, exceptions))| {
            let constraint = &self.plan.shapes.shapes[id.shape].constraints[id.constraint];
            let needs_value = !matches!(
                constraint.parameter(),
                "minCount" | "hasValue" | "qualifiedMinCount" | "equals"
            );
            let with_value = self.tested.get(&[root, id.shape]).filter(|_| needs_value);
            let support =
                with_value.or(self.tested.get(&[root, root])).map_or(0, |it| it.len() as usize);
            let is_limit = matches!(
                constraint,
                Constraint::Range(..) | Constraint::MinLength(_) | Constraint::MaxLength(_)
            ) || ["in", "languageIn"].contains(&constraint.parameter());
            Tally { text, support, exceptions: *exceptions, is_limit }
        })
    }

    /// By shape, the nodes whose results may differ. `None` stands for all nodes.
    fn check(&mut self, affected: &[Option<Vec<TermId>>]) -> News {
        let (plan, mut news) = (&self.plan, News::new());
        let focus = |shape: usize| match &affected[shape] {
            None => plan.focus_nodes(shape),
            Some(nodes) => nodes.iter().copied().filter(|&it| plan.is_focus(shape, it)).collect(),
        };
        let mut report = self.blank_report.clone();
        let report =
            keeping(|sink| self.validator.check(plan, focus, &mut report, sink).map(|_| report));
        let gap = report
            .as_ref()
            .map_or_else(|it| Some(it.to_string()), |it| it.incomplete().map(|it| it.to_string()));
        self.gap = self.gap.take().or(gap);

        let mut outdated = Vec::new();
        for (root, nodes) in affected.iter().enumerate() {
            match nodes {
                _ if plan.bound[root].targets.is_empty() => continue,
                Some(nodes) => outdated
                    .extend(nodes.iter().map(|&it| (root, plan.data.graph.term(it).to_term()))),
                None => self.tested.retain(|key, _| key[0] != root),
            }
            count_tested(&mut self.tested, plan, root, nodes.as_deref(), &focus(root));
        }
        if affected.contains(&None) {
            outdated.extend(self.broken.keys().filter(|it| affected[it.0].is_none()).cloned());
        }
        for key in outdated {
            for id in self.broken.remove(&key).into_iter().flatten() {
                self.exceptions.entry((key.0, id)).or_default().1 -= 1;
                news.entry(key.clone()).or_default();
            }
        }
        for result in
            report.iter().flat_map(Report::results).filter(|it| it.level() >= Severity::Info)
        {
            let (key, id) = ((result.cause.root, result.entity().clone()), result.constraint_id());
            let broken = self.broken.entry(key.clone()).or_default();
            if !broken.contains(&id) {
                broken.push(id);
                self.exceptions
                    .entry((key.0, id))
                    .or_insert_with(|| (result.constraint().into(), 0))
                    .1 += 1;
            }
            news.entry(key).or_default().push(result.evidence(&self.records));
        }
        news
    }
}

/// `focus` are the focus nodes among `nodes`.
fn count_tested(
    tested: &mut FxHashMap<[usize; 2], RoaringBitmap>,
    plan: &Plan,
    root: usize,
    nodes: Option<&[TermId]>,
    focus: &[TermId],
) {
    if nodes.is_some_and(<[_]>::is_empty) {
        return;
    }
    let properties = plan.shapes.shapes[root].constraints.iter().filter_map(|it| match it {
        Constraint::Property(shape) => Some(*shape),
        _ => None,
    });
    for shape in properties.chain([root]) {
        let set = tested.entry([root, shape]).or_default();
        nodes.into_iter().flatten().for_each(|it| _ = set.remove(it.0));
        let has_value = |it: &&TermId| {
            shape == root || !plan.bound[shape].walk.ends(&[**it], &plan.data.graph).is_empty()
        };
        set.extend(focus.iter().filter(has_value).map(|it| it.0));
    }
}
