//! The statements of one file, whatever its syntax, and what a patch makes of each.

use super::splice::{Span, Splices};
use crate::patch::Quad;
use crate::read::problems::Fault;
use crate::{Term, Triple};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Its blank nodes have their file's own labels.
pub(super) struct Statement {
    pub quad: Quad,
    /// The text of its subject, property and value, where each has any. Statements share tokens.
    pub tokens: [Option<Span>; 3],
    /// Where to point for each of the three.
    pub places: [usize; 3],
    /// What goes if it is removed, with all that is nested in it.
    pub item: Span,
}

pub(super) trait Syntax {
    fn statements(&self) -> &[Statement];
    /// Whether a token can be made to say `new`.
    fn can_respell(&self, statement: usize, position: usize, new: &Term) -> bool;
    /// Whether another fact of its subject can be written beside it.
    fn can_host(&self, statement: usize) -> bool;
    fn edit(&self, plan: &Plan<'_>, splices: &mut Splices<'_>) -> Result<(), Fault>;
}

/// What is to happen in one file.
#[derive(Default)]
pub(super) struct Changes {
    /// Each with the quad that takes its place, if one does.
    pub removed: Vec<(Quad, Option<Quad>)>,
    pub added: Vec<Quad>,
}

pub(super) struct Outline<'t> {
    text: &'t str,
    syntax: Box<dyn Syntax + 't>,
    by_subject: FxHashMap<Term, Vec<usize>>,
    /// By a token's start, each statement that has it, and in which position.
    by_token: FxHashMap<usize, Vec<(usize, usize)>>,
    /// All statements, by the start of their items.
    by_start: Vec<usize>,
    /// What the labels that are given to anonymous nodes start with.
    stem: String,
}

pub(super) struct Plan<'o> {
    outline: &'o Outline<'o>,
    /// What becomes of each statement that does not stay as it is.
    pub fates: BTreeMap<usize, Option<Quad>>,
    /// By a token's start, a statement that has it, its position there, and its new term.
    pub respelt: BTreeMap<usize, (usize, usize, Term)>,
    /// Each with a statement about its subject that stays, of the same property if there is one.
    pub added: Vec<(Quad, Option<usize>)>,
}

/// Whether its file gives it no label.
pub(super) fn is_anonymous(term: &Term) -> bool {
    term.as_ref().key().starts_with("_:#")
}

impl Statement {
    pub fn term(&self, position: usize) -> &Term {
        self.quad.triple().terms()[position]
    }
}

impl<'t> Outline<'t> {
    pub fn new(text: &'t str, syntax: Box<dyn Syntax + 't>) -> Self {
        let mut by_subject = FxHashMap::<_, Vec<_>>::default();
        let mut by_token = FxHashMap::<_, Vec<_>>::default();
        let statements = syntax.statements();
        for (at, statement) in statements.iter().enumerate() {
            by_subject.entry(statement.term(0).clone()).or_default().push(at);
            for (position, token) in statement.tokens.iter().enumerate() {
                token
                    .iter()
                    .for_each(|it| by_token.entry(it.start).or_default().push((at, position)));
            }
        }
        let mut by_start = Vec::from_iter(0..statements.len());
        by_start.sort_by_key(|&at| statements[at].item.start);
        let mut stem = String::from("anon");
        while text.contains(&stem) {
            stem.push('x');
        }
        Self { text, syntax, by_subject, by_token, by_start, stem }
    }

    pub fn splices(&self, changes: &Changes) -> Result<Vec<(Span, String)>, Fault> {
        let mut splices = Splices::new(self.text);
        self.syntax.edit(&self.plan(changes), &mut splices)?;
        Ok(splices.finish())
    }

    fn about(&self, subject: &Term) -> impl Iterator<Item = usize> + use<'_> {
        self.by_subject.get(subject).into_iter().flatten().copied()
    }

    fn plan(&self, changes: &Changes) -> Plan<'_> {
        let statements = self.syntax.statements();
        let removed: FxHashMap<_, _> =
            changes.removed.iter().map(|(old, new)| (old, new)).collect();
        let subjects: FxHashSet<_> = removed.keys().map(|it| it.triple().subject()).collect();
        let touched = subjects.into_iter().flat_map(|it| self.about(it));
        let fate = |at: usize| Some((at, (*removed.get(&statements[at].quad)?).clone()));
        let fates = touched.filter_map(fate).collect();
        let mut plan = Plan { outline: self, fates, respelt: BTreeMap::new(), added: Vec::new() };
        let mut added = [plan.settle_tokens(), changes.added.clone()].concat();
        added.sort();
        added.dedup();

        let mut renamed = FxHashMap::<&Term, Vec<usize>>::default();
        for (&at, new) in &plan.fates {
            new.iter().for_each(|it| renamed.entry(it.triple().subject()).or_default().push(at));
        }
        let host = |quad: &Quad| {
            let [subject, property, _] = quad.triple().terms();
            let hosts =
                self.about(subject).chain(renamed.get(subject).into_iter().flatten().copied());
            let hosts = hosts.filter_map(|at| Some((at, plan.after(at)?))).filter(|(at, it)| {
                it.triple().subject() == subject
                    && it.graph() == quad.graph()
                    && self.syntax.can_host(*at)
            });
            let best = hosts.max_by_key(|&(at, it)| {
                (it.triple().property() == property, statements[at].item.end)
            });
            best.map(|(at, _)| at)
        };
        plan.added = added.iter().map(|quad| (quad.clone(), host(quad))).collect();
        plan
    }
}

impl Plan<'_> {
    /// What a statement says once the changes are made.
    pub fn after(&self, statement: usize) -> Option<&Quad> {
        let unchanged = &self.outline.syntax.statements()[statement].quad;
        self.fates.get(&statement).map_or(Some(unchanged), Option::as_ref)
    }

    /// Whether a statement will have the property of `quad`.
    pub fn has_property(&self, statement: usize, quad: &Quad) -> bool {
        self.after(statement).is_some_and(|it| it.triple().property() == quad.triple().property())
    }

    pub fn removed(&self) -> impl Iterator<Item = usize> {
        self.fates.iter().filter(|(_, new)| new.is_none()).map(|(&at, _)| at)
    }

    /// Whether any statement within `span` stays.
    pub fn keeps_any(&self, span: &Span) -> bool {
        let Outline { syntax, by_start, .. } = self.outline;
        let item = |at: usize| &syntax.statements()[at].item;
        let first = by_start.partition_point(|&at| item(at).start < span.start);
        let mut inside = by_start[first..].iter().take_while(|&&at| item(at).start < span.end);
        inside.any(|&at| item(at).end <= span.end && self.after(at).is_some())
    }

    /// The label under which a blank node is written.
    pub fn label(&self, node: &Term) -> String {
        node.text().replacen('#', &self.outline.stem, 1)
    }

    /// The anonymous nodes that new statements must name.
    pub fn nodes_to_label(&self) -> FxHashSet<&Term> {
        let added = self.added.iter().flat_map(|(quad, host)| {
            let subject = host.is_none().then(|| quad.triple().subject());
            subject.into_iter().chain([quad.triple().object()])
        });
        added.chain(self.respelt.values().map(|it| &it.2)).filter(|it| is_anonymous(it)).collect()
    }

    /// A token gets new text only if all statements that keep it agree. One that cannot be changed in
    /// place is removed, and what it was to become is returned.
    fn settle_tokens(&mut self) -> Vec<Quad> {
        let Outline { syntax, by_token, .. } = self.outline;
        let statements = syntax.statements();
        let differences = |at: usize, new: &Triple| {
            let terms = new.terms().into_iter().cloned().enumerate();
            Vec::from_iter(terms.filter(|(position, new)| statements[at].term(*position) != new))
        };
        let changed = self.fates.iter().filter_map(|(&at, new)| Some((at, new.clone()?)));
        let mut changed: Vec<_> = changed.collect();
        let mut moved = Vec::new();
        // A statement that goes no longer objects, so none that is left loses a token's agreement.
        let mut agreed = FxHashMap::<usize, bool>::default();
        changed.retain(|(at, quad)| {
            let mut can_change = |(position, new): (usize, Term)| {
                let Some(token) = &statements[*at].tokens[position] else { return false };
                let agrees = |&(other, position): &(usize, usize)| {
                    self.after(other).is_none_or(|it| *it.triple().terms()[position] == new)
                };
                syntax.can_respell(*at, position, &new)
                    && *agreed
                        .entry(token.start)
                        .or_insert_with(|| by_token[&token.start].iter().all(agrees))
            };
            let stays = differences(*at, quad.triple()).into_iter().all(&mut can_change);
            if !stays {
                self.fates.insert(*at, None);
                moved.push(quad.clone());
            }
            stays
        });
        for (at, quad) in changed {
            for (position, new) in differences(at, quad.triple()) {
                let token = statements[at].tokens[position].as_ref();
                self.respelt.extend(token.map(|it| (it.start, (at, position, new))));
            }
        }
        moved
    }
}
