//! Evidence as plain data, to be sent to another process of the same build. It is never stored.

use crate::merge::WITNESSES_KEPT;
use crate::{Entities, Evidence, Origin, Site, score};
use rdfq_core::internal::TermRef;
use rdfq_core::{Action, Edit, Graph, Safety, Severity, Term, Triple};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

const ORIGINS: [Origin; 3] = [Origin::Known, Origin::Stated, Origin::Discovered];
const SEVERITIES: [Severity; 3] = [Severity::Hint, Severity::Warning, Severity::Error];

/// One piece of [`Evidence`]. Terms are their keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Packed {
    code: String,
    claim: String,
    origin: usize,
    severity: usize,
    sites: Vec<(Form, Vec<String>)>,
    counts: Option<[usize; 2]>,
    estimate: Option<u64>,
    family: Option<Cow<'static, str>>,
    /// Numbers are their bits, which text would round.
    signals: Vec<(Cow<'static, str>, u64)>,
    witnesses: Option<Vec<String>>,
    reasons: Vec<String>,
    /// Each with whether it is safe.
    edits: Vec<(Verb, Vec<String>, bool)>,
    alternatives: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Form {
    Value,
    Property,
    Cell,
    Entity,
    Column,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Verb {
    Add,
    Remove,
    Replace,
    Rename,
    Merge,
}

fn keys<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Vec<String> {
    terms.into_iter().map(|it| it.as_ref().key().to_owned()).collect()
}

fn term(key: &str) -> Term {
    TermRef::from_key(key).to_term()
}

fn fact(keys: &[String]) -> Triple {
    Triple::new(term(&keys[0]), term(&keys[1]), term(&keys[2]))
}

impl Packed {
    /// Packs the evidence, unless it scores less than `min_score` on its own.
    pub fn of(evidence: &Evidence, min_score: f64) -> Option<Self> {
        if score::of(evidence) < min_score {
            return None;
        }
        let site = |site: &Site| {
            let form = match site {
                Site::Value(_) => Form::Value,
                Site::Property(_) => Form::Property,
                Site::Cell(..) => Form::Cell,
                Site::Entity(_) => Form::Entity,
                Site::Column(..) => Form::Column,
            };
            (form, keys(site.place().iter().flatten()))
        };
        let edit = |edit: &Edit| {
            let (verb, terms) = match edit.action() {
                Action::Add(fact) => (Verb::Add, keys(fact.terms())),
                Action::Remove(fact) => (Verb::Remove, keys(fact.terms())),
                Action::Replace(fact, new) => {
                    (Verb::Replace, keys(fact.terms().into_iter().chain([new])))
                }
                Action::Rename(old, new) => (Verb::Rename, keys([old, new])),
                Action::Merge(old, new) => (Verb::Merge, keys([old, new])),
                other => unreachable!("{other:?} has no packed form"),
            };
            (verb, terms, edit.safety() == Safety::Safe)
        };
        let first_few = |all: &Entities| keys(&Vec::from_iter(all.terms().take(WITNESSES_KEPT)));
        Some(Self {
            code: evidence.code.clone(),
            claim: evidence.claim.clone(),
            origin: ORIGINS.iter().take_while(|&&it| it != evidence.origin).count(),
            severity: SEVERITIES.iter().take_while(|&&it| it != evidence.severity).count(),
            sites: evidence.sites.iter().map(site).collect(),
            counts: evidence.counts,
            estimate: evidence.estimate.map(f64::to_bits),
            family: evidence.family.clone(),
            signals: evidence.signals.iter().map(|it| (it.0.clone(), it.1.to_bits())).collect(),
            witnesses: evidence.witnesses.as_ref().map(first_few),
            reasons: evidence.reasons.clone(),
            edits: evidence.edits.iter().map(edit).collect(),
            alternatives: keys(&evidence.alternatives),
        })
    }

    /// The key of each term that it speaks of.
    pub fn terms(&self) -> impl Iterator<Item = &String> {
        let lists = self.sites.iter().map(|it| &it.1).chain(self.edits.iter().map(|it| &it.1));
        lists.chain(&self.witnesses).chain([&self.alternatives]).flatten()
    }

    /// The key of each term that its fix would rename.
    pub fn renamed(&self) -> impl Iterator<Item = &String> {
        self.edits.iter().filter(|it| matches!(it.0, Verb::Rename | Verb::Merge)).map(|it| &it.1[0])
    }

    /// The evidence, about a graph that has its witnesses.
    pub fn unpack(self, graph: &Graph) -> Evidence {
        let site = |(form, keys): &(Form, Vec<String>)| match form {
            Form::Value => Site::Value(fact(keys)),
            Form::Property => Site::Property(fact(keys)),
            Form::Cell => Site::Cell(term(&keys[0]), term(&keys[1])),
            Form::Entity => Site::Entity(term(&keys[0])),
            Form::Column => Site::Column(term(&keys[0]), keys.get(1).map(|it| term(it))),
        };
        let edit = |(verb, keys, is_safe): &(Verb, Vec<String>, bool)| {
            let edit = match verb {
                Verb::Add => Edit::add(fact(keys)),
                Verb::Remove => Edit::remove(fact(keys)),
                Verb::Replace => Edit::replace(fact(keys), term(&keys[3])),
                Verb::Rename => Edit::rename(term(&keys[0]), term(&keys[1])),
                Verb::Merge => Edit::merge(term(&keys[0]), term(&keys[1])),
            };
            if *is_safe { edit.safe() } else { edit }
        };
        let node = |key: String| graph.store().id_of(TermRef::from_key(&key));
        Evidence {
            code: self.code,
            claim: self.claim,
            origin: ORIGINS[self.origin],
            severity: SEVERITIES[self.severity],
            sites: self.sites.iter().map(site).collect(),
            counts: self.counts,
            estimate: self.estimate.map(f64::from_bits),
            family: self.family,
            signals: self.signals.into_iter().map(|it| (it.0, f64::from_bits(it.1))).collect(),
            witnesses: self
                .witnesses
                .map(|it| Entities::new(graph, it.into_iter().filter_map(node))),
            reasons: self.reasons,
            edits: self.edits.iter().map(edit).collect(),
            alternatives: self.alternatives.iter().map(|it| term(it)).collect(),
        }
    }
}
