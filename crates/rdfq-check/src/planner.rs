//! From accepted edits to one patch.
//!
//! Each fact that any edit touches is rewritten once, by all of them: its own edit first, and then
//! the renames of its three terms. So edits that meet in a triple are all made.

use rdfq_core::internal::{Store, TermId};
use rdfq_core::patch::{Patch, Quad};
use rdfq_core::{Action, Edit, Finding, Findings, Graph, Safety, Term, Triple};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A term that is renamed may get a name that is renamed too, this many times over.
const LONGEST_CHAIN: usize = 3;

/// Composes any set of fixes.
///
/// ```
/// use rdfq_check::{Edit, Graph, Planner, Term};
///
/// let graph = Graph::from_turtle(r#"<urn:ada> <urn:nmae> "Ada " ."#)?;
/// let fact = graph.triples().next().unwrap();
/// let patch = Planner::new(&graph)
///     .with_edit(Edit::rename(Term::iri("urn:nmae"), Term::iri("urn:name")))
///     .with_edit(Edit::replace(fact, Term::string("Ada")))
///     .patch();
/// assert_eq!(patch.added().next().unwrap().to_string(), r#"<urn:ada> <urn:name> "Ada""#);
/// # Ok::<_, rdfq_check::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Planner {
    graph: Graph,
    /// Each with the notes that go above it in the patch.
    actions: Vec<(Action, Vec<String>)>,
    numbers: FxHashMap<Action, usize>,
    /// For each old name, the numbers of the edits that would give it a new one.
    renames: FxHashMap<Term, Vec<usize>>,
}

/// A fact, stated or to be added, and the numbers of the edits that bear on it.
pub struct Choice {
    /// The fact as the graph has it, or as its edit gives it.
    pub fact: Triple,
    /// Its own come first.
    pub edits: Vec<usize>,
    /// The graphs that state it, or that it would go into.
    pub graphs: Vec<Option<Term>>,
    is_new: bool,
}

/// What becomes of one fact under some edits.
#[derive(Default)]
pub struct Outcome {
    /// Its quads, if it is changed.
    pub removed: Vec<Quad>,
    /// What takes their place, each with whether the graph has it already.
    pub added: Vec<(Quad, bool)>,
}

impl Planner {
    /// A planner of changes to `graph`, with none so far.
    pub fn new(graph: &Graph) -> Self {
        let (actions, numbers, renames) = Default::default();
        Self { graph: graph.clone(), actions, numbers, renames }
    }

    /// Accepts an edit. Of two that give one fact or one term different fates, the first is made.
    pub fn with_edit(mut self, edit: Edit) -> Self {
        self.accept(&edit, &[]);
        self
    }

    /// Accepts the fixes of these findings, with their reasons as the patch's comments.
    pub fn with_findings<'a>(mut self, findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        for finding in findings {
            finding.edits().iter().for_each(|edit| _ = self.accept(edit, finding.reasons()));
        }
        self
    }

    /// As [`with_findings`](Self::with_findings), for those whose fixes are [safe](Safety::Safe).
    pub fn with_safe_findings<'a>(self, findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        self.with_findings(findings.into_iter().filter(|it| it.safety() == Some(Safety::Safe)))
    }

    /// The patch that makes all the edits. It is refused if one is about a fact that is not there.
    pub fn patch(&self) -> Patch {
        let mut patch = self.bare_patch();
        patch.anchor(&self.graph);
        patch
    }
}

#[doc(hidden)]
impl Planner {
    /// Gives the edit's number.
    pub fn accept(&mut self, edit: &Edit, notes: &[String]) -> usize {
        *self.numbers.entry(edit.action().clone()).or_insert_with(|| {
            if let Action::Rename(old, _) | Action::Merge(old, _) = edit.action() {
                self.renames.entry(old.clone()).or_default().push(self.actions.len());
            }
            self.actions.push((edit.action().clone(), notes.to_vec()));
            self.actions.len() - 1
        })
    }

    /// The patch, for this very graph only.
    pub fn bare_patch(&self) -> Patch {
        let (mut patch, mut noted) = (Patch::new(), FxHashSet::default());
        let (mut removed, mut added) = (FxHashSet::default(), FxHashMap::default());
        for choice in self.choices() {
            let outcome = self.outcome(&choice, |_| true);
            removed.extend(outcome.removed);
            added.extend(outcome.added);
            for &number in choice.edits.iter().filter(|&&number| noted.insert(number)) {
                patch.annotate(&choice.fact, &self.actions[number].1);
            }
        }
        removed.into_iter().filter(|it| !added.contains_key(it)).for_each(|it| patch.remove(it));
        added.into_iter().filter(|(_, is_there)| !is_there).for_each(|(it, _)| patch.add(it));
        for old in self.renames.keys() {
            patch.declare_rename(old.clone(), self.renamed(old, &|_| true));
        }
        patch
    }

    /// Each fact that some edit touches, in order.
    pub fn choices(&self) -> Vec<Choice> {
        let store = self.graph.store();
        let mut own = BTreeMap::<Triple, Vec<usize>>::new();
        for (number, (action, _)) in self.actions.iter().enumerate() {
            if let Action::Add(fact) | Action::Remove(fact) | Action::Replace(fact, _) = action {
                own.entry(fact.clone()).or_default().push(number);
            }
        }
        for ids in
            store.uses(self.renames.keys().filter_map(|old| store.id(old))).values().flatten()
        {
            own.entry(store.triple(*ids)).or_default();
        }
        own.into_iter().map(|(fact, edits)| self.choice(fact, edits)).collect()
    }

    fn choice(&self, fact: Triple, mut edits: Vec<usize>) -> Choice {
        let (store, action) = (self.graph.store(), |&number: &usize| &self.actions[number].0);
        let stated = store.ids_of(&fact);
        let is_new =
            stated.is_none() && edits.iter().all(|it| matches!(action(it), Action::Add(_)));
        let mut terms = fact.terms().to_vec();
        terms.extend(edits.iter().filter_map(|it| new_term(action(it))));
        for _ in 0..LONGEST_CHAIN {
            let renames = terms.iter().filter_map(|&term| self.renames.get(term)).flatten();
            let renames: Vec<_> = renames.copied().collect();
            terms = renames.iter().filter_map(|it| new_term(action(it))).collect();
            renames.into_iter().for_each(|it| edits.extend((!edits.contains(&it)).then_some(it)));
        }
        Choice { graphs: self.graphs_for(&fact), fact, edits, is_new }
    }

    /// The graphs that state a fact, or else the one that it would go into.
    pub fn graphs_for(&self, fact: &Triple) -> Vec<Option<Term>> {
        let store = self.graph.store();
        let home = || vec![store.id(fact.subject()).and_then(|entity| home_of(store, entity))];
        store.ids_of(fact).map_or_else(home, |ids| store.graphs_of(ids))
    }

    /// For each finding, the patch of its fix alone. A fix that several share goes to the first.
    pub fn patches_apart(graph: &Graph, findings: &Findings) -> Vec<Patch> {
        let mut planner = Self::new(graph);
        let numbers =
            |it: &Finding| Vec::from_iter(it.edits().iter().map(|edit| planner.accept(edit, &[])));
        let fixes = Vec::from_iter(findings.iter().map(numbers));
        let (choices, mut touched) = (planner.choices(), vec![Vec::new(); planner.actions.len()]);
        choices
            .iter()
            .for_each(|choice| choice.edits.iter().for_each(|&it| touched[it].push(choice)));
        let mut seen = FxHashSet::default();
        let patch = |fix: &Vec<usize>| {
            let (mut patch, own) = (Patch::new(), FxHashSet::from_iter(fix.iter().copied()));
            let is_first = seen.insert(fix.clone());
            for &number in fix.iter().filter(|_| is_first) {
                for outcome in
                    touched[number].iter().map(|it| planner.outcome(it, |it| own.contains(&it)))
                {
                    outcome.removed.into_iter().for_each(|it| patch.remove(it));
                    outcome.added.into_iter().filter(|it| !it.1).for_each(|it| patch.add(it.0));
                }
                if let Action::Rename(old, new) | Action::Merge(old, new) =
                    &planner.actions[number].0
                {
                    patch.declare_rename(old.clone(), new.clone());
                }
            }
            patch
        };
        fixes.iter().map(patch).collect()
    }

    /// What the edits that `is_accepted` make of one fact.
    pub fn outcome(&self, choice: &Choice, is_accepted: impl Fn(usize) -> bool) -> Outcome {
        let accepted =
            || choice.edits.iter().filter(|&&it| is_accepted(it)).map(|&it| &self.actions[it].0);
        let [subject, property, object] = choice.fact.terms();
        let own = accepted().find_map(|action| match action {
            Action::Add(_) if choice.is_new => Some(Some(object)),
            Action::Remove(_) => Some(None),
            Action::Replace(_, new) => Some(Some(new)),
            _ => None,
        });
        let new = own.unwrap_or((!choice.is_new).then_some(object)).and_then(|object| {
            let [from, by, to] =
                [subject, property, object].map(|it| self.renamed(it, &is_accepted));
            let is_merged = accepted().any(|action| matches!(action, Action::Merge(..)));
            (!(is_merged && from == to && subject != object)).then(|| Triple::new(from, by, to))
        });
        if !choice.is_new && new.as_ref() == Some(&choice.fact) {
            let respelt = own.and_then(|_| self.respelt(&choice.fact));
            return respelt.unwrap_or_default();
        }
        let store = self.graph.store();
        let quads = |fact: &Triple| {
            Vec::from_iter(choice.graphs.iter().map(|it| Quad::new(fact.clone(), it.clone())))
        };
        let stated = new
            .as_ref()
            .and_then(|it| store.ids_of(it))
            .map_or(Vec::new(), |it| store.graphs_of(it));
        let is_there = |quad: &Quad| stated.iter().any(|name| name.as_ref() == quad.graph());
        Outcome {
            removed: if choice.is_new { Vec::new() } else { quads(&choice.fact) },
            added: new.iter().flat_map(quads).map(|quad| (quad.clone(), is_there(&quad))).collect(),
        }
    }

    /// To replace a cell's value by itself is to write it as the rest of its column is written.
    pub fn respelt(&self, fact: &Triple) -> Option<Outcome> {
        let tables = self.graph.store().provenance();
        let text = tables.cell_text(fact)?;
        let old = Triple::new(fact.subject().clone(), fact.property().clone(), Term::string(text));
        (text != tables.spelling(fact.property(), fact.object())).then(|| Outcome {
            removed: vec![Quad::new(old, None)],
            added: vec![(Quad::new(fact.clone(), None), false)],
        })
    }

    fn renamed(&self, term: &Term, is_accepted: &impl Fn(usize) -> bool) -> Term {
        let next = |&term: &&Term| {
            let number = self.renames.get(term)?.iter().find(|&&it| is_accepted(it))?;
            new_term(&self.actions[*number].0)
        };
        let chain = std::iter::successors(Some(term), next).take(1 + LONGEST_CHAIN);
        chain.last().unwrap_or(term).clone()
    }
}

fn new_term(action: &Action) -> Option<&Term> {
    match action {
        Action::Replace(_, new) | Action::Rename(_, new) | Action::Merge(_, new) => Some(new),
        _ => None,
    }
}

/// The graph that says most about an entity, into which a new fact about it goes.
fn home_of(store: &Store, entity: TermId) -> Option<Term> {
    let mut counts = BTreeMap::<Option<Term>, usize>::new();
    for &property in store.properties_of(entity) {
        for name in store.graphs_of([entity, property, store.objects(entity, property)[0]]) {
            *counts.entry(name).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|&(_, count)| count)?.0
}
