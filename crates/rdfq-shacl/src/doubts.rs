//! Signs that the shapes were not meant for this data, or lack something. A wrong prefix would
//! otherwise read as "conforms".

use crate::Report;
use crate::model::{Constraint, Shape, Target};
use crate::plan::Plan;
use crate::words::{Words, abridged};
use rdfq_core::Term;
use rdfq_core::internal::{TermId, local_name, rdf, rdfs};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A warning, with what the caller could do about it.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub text: String,
    pub remedy: Option<Remedy>,
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self { text, remedy: None }
    }
}

/// An option that would settle a warning.
#[derive(Clone, Copy, Debug)]
pub enum Remedy {
    /// Run the shapes' rules.
    Rules,
    /// Give an ontology.
    Ontology,
    /// Resolve imports.
    Imports,
}

pub(crate) fn doubts(plan: &Plan, report: &Report) -> Vec<Note> {
    let doubter = Doubter::new(plan, report);
    let mut notes = Vec::from_iter(doubter.idle_shapes().map(Note::from));
    notes.extend(doubter.idle_targets().map(Note::from));
    notes.extend(doubter.idle_paths().map(Note::from));
    notes.extend(doubter.unused_axioms());
    notes
}

struct Doubter<'a> {
    plan: &'a Plan,
    words: &'a Words,
    /// The shapes that have focus nodes, and those that have targets but no focus node.
    busy: Vec<usize>,
    idle: Vec<&'a Shape>,
    classes: Vec<TermId>,
    /// The data's classes and properties, by their local names in lower case.
    by_name: FxHashMap<String, TermId>,
}

impl<'a> Doubter<'a> {
    fn new(plan: &'a Plan, report: &'a Report) -> Self {
        let store = plan.data.graph.graph().store();
        let types = store.property_named(rdf::TYPE).into_iter();
        let classes: Vec<_> = types.flat_map(|it| it.by_object().groups().map(|it| it.0)).collect();
        let used = classes.iter().copied().chain(store.properties().iter().map(|it| it.id()));
        let by_name =
            used.map(|id| (local_name(store.term(id).text()).to_lowercase(), id)).collect();
        let having = |is_busy| report.checked.iter().filter(move |it| (it.1 > 0) == is_busy);
        let busy = having(true).map(|it| it.0).collect();
        let idle = having(false).map(|it| &plan.shapes.shapes[it.0]).collect();
        Self { plan, words: &report.words, busy, idle, classes, by_name }
    }

    fn listed<'t>(&self, terms: impl ExactSizeIterator<Item = &'t Term>) -> String {
        let total = terms.len();
        abridged(terms.map(|term| self.words.exact(term)), total, "and")
    }

    /// Names a term of the data that differs from one of these only in its namespace or its case,
    /// unless the shapes know that one too.
    fn hint<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> String {
        let hint = terms.into_iter().find_map(|term| {
            let near = self.by_name.get(&local_name(term.text()).to_lowercase())?;
            let near = self.plan.data.graph.term(*near);
            let is_like = self.plan.shapes.graph.store().id_of(near).is_none()
                && local_name(near.text()).starts_with(char::is_uppercase)
                    == local_name(term.text()).starts_with(char::is_uppercase);
            is_like.then(|| format!("; the shapes say {term} where the data has {near}"))
        });
        hint.unwrap_or_default()
    }

    fn idle_shapes(&self) -> Option<String> {
        let listed = self.listed(self.idle.iter().map(|shape| &shape.id));
        let hint = self.hint(self.idle.iter().flat_map(|shape| &shape.targets).map(term_of));
        match (self.idle.len(), self.busy.len()) {
            (0, 0) => Some("nothing was checked: no shape has a target".into()),
            (0, _) => None,
            (_, 0) => Some(format!("nothing was checked: no focus node for {listed}{hint}")),
            (idle, busy) => {
                Some(format!("no focus node for {idle} of {} shapes: {listed}{hint}", idle + busy))
            }
        }
    }

    /// Those of shapes that have focus nodes from other targets.
    fn idle_targets(&self) -> Option<String> {
        let mut idle = BTreeSet::new();
        for &shape in self.busy.iter().filter(|&&at| self.plan.bound[at].targets.len() > 1) {
            let own = &self.plan.shapes.shapes[shape];
            let pairs = own.targets.iter().zip(&self.plan.bound[shape].targets);
            let empty = pairs.filter(|(_, bound)| self.plan.data.nodes_of(bound).is_empty());
            idle.extend(empty.map(|(target, _)| term_of(target)).filter(|&term| *term != own.id));
        }
        let (listed, hint) = (self.listed(idle.iter().copied()), self.hint(idle.iter().copied()));
        (!idle.is_empty()).then(|| format!("no node matches the target {listed}{hint}"))
    }

    /// Those whose constraints hold for want of values. A shape that needs a value says so itself.
    fn idle_paths(&self) -> Option<String> {
        use Constraint as C;
        let (shapes, graph) = (&self.plan.shapes.shapes, &self.plan.data.graph);
        let (mut pending, mut seen, mut idle) =
            (self.busy.clone(), BTreeSet::new(), BTreeSet::new());
        while let Some(shape) = pending.pop().map(|at| &shapes[at]) {
            let is_absent =
                |p: &&Term| graph.id(p).is_none_or(|id| graph.pairs(id).next().is_none());
            let steps = shape.path.as_ref().map_or(Vec::new(), |path| path.properties());
            let is_idle = !steps.is_empty() && steps.iter().all(is_absent)
                || matches!(shape.path, Some(rdfq_core::path::Path::Sequence(_)))
                    && steps.iter().any(is_absent);
            let settles_absence = |constraint: &C| {
                matches!(
                    constraint,
                    C::MinCount(1..) | C::MaxCount(0) | C::HasValue(_) | C::Values(_)
                )
            };
            if !is_idle {
                let nested = shape.constraints.iter().flat_map(C::shapes);
                pending.extend(nested.filter(|&&at| seen.insert(at)));
            } else if !shape.constraints.is_empty()
                && !shape.constraints.iter().any(settles_absence)
            {
                idle.extend(steps.into_iter().filter(is_absent));
            }
        }
        let (listed, hint) = (self.listed(idle.iter().copied()), self.hint(idle.iter().copied()));
        (!idle.is_empty())
            .then(|| format!("paths match nothing, as the data has no {listed}{hint}"))
    }

    /// Subclass axioms of the shapes graph that would make an entity an instance of a class that
    /// the shapes name. SHACL reads such axioms from the data alone.
    fn unused_axioms(&self) -> Option<Note> {
        let (graph, shapes) = (&self.plan.data.graph, &self.plan.shapes);
        let subclass = Term::iri(rdfs::SUB_CLASS_OF);
        shapes.graph.store().property_named(rdfs::SUB_CLASS_OF)?;
        let targets = shapes.shapes.iter().flat_map(|shape| &shape.targets).map(term_of);
        let constraints = shapes.shapes.iter().flat_map(|shape| &shape.constraints);
        let classes =
            constraints.filter(|it| it.parameter() == "class").flat_map(Constraint::terms);
        let named: BTreeSet<_> = targets.chain(classes).collect();
        let step = graph.id(&subclass)?;
        let above = |class: &Term, with_shapes: bool| {
            let (mut pending, mut reached) = (vec![class.clone()], BTreeSet::new());
            while let Some(next) = pending.pop() {
                let ids = graph.id(&next).map_or(&[][..], |id| graph.objects(id, step));
                let stated = shapes.graph.objects(&next, &subclass).filter(|_| with_shapes);
                let parents = ids.iter().map(|&id| graph.term(id).to_term()).chain(stated);
                pending.extend(parents.filter(|parent| reached.insert(parent.clone())));
            }
            reached
        };
        let (lower, upper) = self.classes.iter().find_map(|&class| {
            let class = graph.term(class).to_term();
            let gained = &above(&class, true) - &above(&class, false);
            let upper = gained.into_iter().find(|it| *it != class && named.contains(it))?;
            Some((self.words.exact(&class), self.words.exact(&upper)))
        })?;
        let text = format!(
            "only the shapes say that {lower} is a subclass of {upper}, and SHACL takes class \
             axioms from the data and its ontology alone"
        );
        Some(Note { text, remedy: Some(Remedy::Ontology) })
    }
}

fn term_of(target: &Target) -> &Term {
    let (Target::Node(term)
    | Target::Class(term)
    | Target::SubjectsOf(term)
    | Target::ObjectsOf(term)) = target;
    term
}
