//! Which changes of a patch still fit a graph.

use super::{Change, Patch, Quad};
use crate::prose::count;
use crate::vocabulary::table;
use crate::{Error, Graph, Term, Triple};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A change as it was written, and in the graph's own names or else why it is stale.
type Trial<'a> = (&'a Change, Result<Change, String>);

impl Patch {
    /// The part that fits `graph`, with its rows and blank nodes as `graph` names them, and the
    /// stale part.
    ///
    /// The changes to one property of one entity are stale together: if they remove a quad that is
    /// not there, add one that is, would leave a table's cell with two values, or are about a row or
    /// a blank node that cannot be found again. So are the changes that make one rename, also if
    /// they would leave the old name in use.
    pub fn split_stale(&self, graph: &Graph) -> (Self, Self) {
        let unchanged = || Self { renames: self.renames.clone(), ..Self::new() };
        let (mut fitting, mut stale) = (unchanged(), unchanged());
        stale.anchors.clone_from(&self.anchors);
        for (written, trial) in self.trials(graph) {
            match trial {
                Ok(change) => fitting.insert(change),
                Err(_) => stale.insert(written.clone()),
            }
        }
        if !self.anchors.is_empty() {
            fitting.anchor(graph);
        }
        (fitting, stale)
    }

    /// Refuses a patch with a stale change, in the sense of [`split_stale`](Self::split_stale).
    ///
    /// # Errors
    /// Names the first stale change, and counts them.
    pub fn check(&self, graph: &Graph) -> Result<(), Error> {
        self.fitted(graph).map(drop)
    }

    /// The changes in the names that `graph` has, if none is stale.
    pub(crate) fn fitted(&self, graph: &Graph) -> Result<Self, Error> {
        let (mut fitted, mut causes) =
            (Self { renames: self.renames.clone(), ..Self::new() }, Vec::new());
        for (written, trial) in self.trials(graph) {
            let line = || written.line.0.as_ref().map_or(String::new(), |it| format!(" ({it})"));
            trial.map_or_else(|cause| causes.push(cause + &line()), |change| fitted.insert(change));
        }
        let Some(first) = causes.first() else { return Ok(fitted) };
        let stale = count(causes.len(), "change is", "changes are");
        Err(Error::invalid_input(
            "the patch does not fit the data",
            format!("{stale} stale: {first}"),
        ))
    }

    /// Each row as RDF Patch has it, after the place of its change if the patch was read from a file.
    #[doc(hidden)]
    pub fn rows(&self) -> impl Iterator<Item = String> {
        self.changes.values().flat_map(|change| {
            let place = change.line.0.as_ref().map_or(String::new(), |it| format!("{it}: "));
            let rows = change
                .removed
                .iter()
                .map(|it| ('D', it))
                .chain(change.added.iter().map(|it| ('A', it)));
            rows.map(move |(word, quad)| format!("{place}{word} {quad} ."))
        })
    }

    fn insert(&mut self, change: Change) {
        if let Some(quad) = change.removed.first().or(change.added.first()).cloned() {
            *self.change(&quad.triple) = change;
        }
    }

    fn trials(&self, graph: &Graph) -> Vec<Trial<'_>> {
        let whereabouts = self.whereabouts(graph);
        let trial = |change: &Change| {
            let change = change.moved(&whereabouts)?;
            change.misfit(graph).map_or(Ok(change), Err)
        };
        let mut trials: Vec<_> = self.changes.values().map(|it| (it, trial(it))).collect();
        let renames = self.renames_made();
        let olds = renames.iter().filter_map(|(old, _)| graph.store().id(old));
        let uses = graph.store().uses(olds);
        // A change that two renames share takes both with it.
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (old, members) in &renames {
                let fitting = || members.iter().filter_map(|&at| trials[at].1.as_ref().ok());
                let removed: FxHashSet<_> = fitting().flat_map(|it| &it.removed).collect();
                let uses = graph.store().id(old).map_or(&[][..], |id| &uses[&id]);
                let mut quads = uses.iter().flat_map(|&ids| {
                    let names = graph.store().graphs_of(ids).into_iter();
                    names.map(move |name| Quad::new(graph.store().triple(ids), name))
                });
                let cause = match quads.find(|quad| !removed.contains(quad)) {
                    Some(left) => format!("{old} would be renamed, but not in {left}"),
                    None if fitting().count() < members.len() => {
                        format!("{old} would be renamed in only some of its uses")
                    }
                    None => continue,
                };
                for &at in members {
                    if trials[at].1.is_ok() {
                        (trials[at].1, is_settled) = (Err(cause.clone()), false);
                    }
                }
            }
        }
        trials
    }

    /// Each old name with the positions of the changes that take it out or put its new one in.
    /// A rename of which a reviewer has deleted every line is left out.
    pub(super) fn renames_made(&self) -> Vec<(&Term, Vec<usize>)> {
        let mut mentions = [(); 2].map(|()| FxHashMap::<&Term, Vec<usize>>::default());
        for (old, new) in &self.renames {
            mentions[0].insert(old, Vec::new());
            mentions[1].insert(new, Vec::new());
        }
        for (at, change) in self.changes.values().enumerate().filter(|_| !self.renames.is_empty()) {
            for (mentions, quads) in mentions.iter_mut().zip([&change.removed, &change.added]) {
                for term in quads.iter().flat_map(|quad| quad.triple.terms()) {
                    mentions.get_mut(term).into_iter().for_each(|changes| changes.push(at));
                }
            }
        }
        let made = self.renames.iter().filter_map(|(old, new)| {
            let [out, into] = [&mentions[0][old], &mentions[1][new]];
            let mut members = [&out[..], into].concat();
            members.sort_unstable();
            members.dedup();
            (!out.is_empty() && !into.is_empty()).then_some((old, members))
        });
        made.collect()
    }
}

impl Change {
    fn moved(&self, whereabouts: &BTreeMap<&Term, Result<Term, String>>) -> Result<Self, String> {
        let term = |term: &Term| whereabouts.get(term).cloned().unwrap_or_else(|| Ok(term.clone()));
        let quad = |quad: &Quad| {
            let [subject, property, object] = quad.triple.terms().map(term);
            Ok(Quad::new(Triple::new(subject?, property?, object?), quad.graph.clone()))
        };
        let quads = |quads: &[Quad]| {
            let mut moved = quads.iter().map(quad).collect::<Result<Vec<_>, String>>()?;
            moved.sort_unstable();
            Ok::<_, String>(moved)
        };
        Ok(Self {
            notes: self.notes.clone(),
            line: self.line.clone(),
            removed: quads(&self.removed)?,
            added: quads(&self.added)?,
        })
    }

    /// Whether it only writes a cell anew: it takes out the cell's text, and puts in its value.
    pub(super) fn respells(&self, graph: &Graph) -> bool {
        let ([old], [new]) = (&self.removed[..], &self.added[..]) else { return false };
        graph.contains(&new.triple)
            && graph.store().provenance().cell_text(&new.triple).is_some_and(|text| {
                text != graph
                    .store()
                    .provenance()
                    .spelling(new.triple.property(), new.triple.object())
                    && *old.triple.object() == Term::string(text)
            })
    }

    fn misfit(&self, graph: &Graph) -> Option<String> {
        let store = graph.store();
        let is_there = |quad: &&Quad| {
            store.ids_of(&quad.triple).is_some_and(|ids| store.graphs_of(ids).contains(&quad.graph))
        };
        if self.respells(graph) {
            return None;
        }
        if let Some(quad) = self.removed.iter().find(|quad| !is_there(quad)) {
            return Some(format!("{quad} is not there to be removed"));
        }
        if let Some(quad) = self.added.iter().find(is_there) {
            return Some(format!("{quad} is there already"));
        }
        let triple = &self.added.first()?.triple;
        let (_, column) = table::column_of(triple.property().text())?;
        let (_, row) = table::row_of(triple.subject().text())?;
        let values = graph.objects(triple.subject(), triple.property()).count();
        if store.id(triple.subject()).is_none() {
            return Some(format!("there is no row {row}"));
        }
        (values + self.added.len() > 1 + self.removed.len())
            .then(|| format!("row {row} would have two values for {column}"))
    }
}
