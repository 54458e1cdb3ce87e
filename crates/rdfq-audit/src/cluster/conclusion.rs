//! From the pieces' evidence to one report, over the triples that the evidence speaks of.

use super::job::Job;
use super::judging::{Case, left_out};
use super::letter::{Letter, Outbox, Post};
use super::neighbours::ids;
use super::piece;
use crate::audit::Gathered;
use crate::{Audit, Report};
use rdfq_check::{Context, Dossier, Evidence, Site};
use rdfq_core::internal::{TermRef, list};
use rdfq_core::{Error, Graph, TermKind};
use rdfq_repair::Repairer;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The keys of some nodes.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Wanted {
    described: BTreeSet<String>,
    /// All their uses are needed: for a rename, or for the id of a blank node.
    in_full: BTreeSet<String>,
}

impl Wanted {
    pub fn by(cases: &[Case]) -> Self {
        let evidence = || cases.iter().flat_map(|it| &it.evidence);
        let kind = |key: &str| TermRef::from_key(key).kind();
        let terms = evidence().flat_map(|it| it.terms());
        let described: BTreeSet<_> =
            terms.filter(|it| kind(it) != TermKind::Literal).cloned().collect();
        let blank = described.iter().filter(|it| kind(it) == TermKind::Blank);
        let in_full = evidence().flat_map(|it| it.renamed()).chain(blank).cloned().collect();
        Self { described, in_full }
    }
}

pub(super) fn excerpt(job: &Job, home: &Graph) -> Post {
    let (store, mut outbox) = (home.store(), Outbox::new(0));
    let in_full = ids(store, &job.wanted.in_full);
    let mut described = ids(store, job.wanted.described.iter().chain(job.examples.keys()));
    described.extend(&in_full);
    let mut linked_to = FxHashSet::default();
    for triple @ [subject, _, object] in store.triples() {
        // One link to a node shows that a fix must not leave it undescribed.
        if described.contains(&subject)
            || triple.iter().any(|it| in_full.contains(it))
            || described.contains(&object) && linked_to.insert(object)
        {
            outbox.send_triple(0, store, triple);
        }
    }
    outbox.seal()
}

pub(super) fn report(job: &Job, cases: Vec<Case>, excerpts: &[Vec<u8>]) -> Result<Report, Error> {
    let letters: Vec<_> = excerpts.iter().map(|it| Letter::read(it)).collect::<Result<_, _>>()?;
    let graph = piece::whole(&letters);
    let cut_short =
        job.learnt.incomplete.iter().chain(cases.iter().flat_map(|it| &it.incomplete)).next();
    let mut dossier = Dossier::new();
    dossier.mark_incomplete(format!(
        "{}on a cluster it does not look for {}",
        cut_short.map_or(String::new(), |it| format!("{it}; and ")),
        list(left_out().map(String::from), "or")
    ));
    let evidence = cases.into_iter().flat_map(|it| it.evidence).map(|it| it.unpack(&graph));
    dossier.extend(without_repeats(evidence.collect()));
    let rules = job.standing(&job.all_rules(&piece::piece(job, &letters, |_| false))?);
    let repairer = Repairer::new().with_rules(rules).with_shapes(job.learnt.shapes()?);
    let report = Audit::new()
        .conclude(&Context::new(&graph), Gathered { dossier, repairer, discovered: None })?;
    Ok(Report { whole: Some(job.census.clone()), ..report })
}

/// Several pieces may say the same of a whole column or of a visitor. And a faulty IRI is reported
/// on itself only where it is no value, which its home cannot know.
fn without_repeats(mut evidence: Vec<Evidence>) -> Vec<Evidence> {
    let value = |it: &Evidence| match it.sites().first()? {
        Site::Value(fact) => Some((it.claim().to_owned(), fact.object().clone())),
        _ => None,
    };
    let (values, mut said) =
        (FxHashSet::from_iter(evidence.iter().filter_map(value)), FxHashSet::default());
    evidence.retain(|it| {
        let (site, claim) = (it.sites().first().cloned(), it.claim().to_owned());
        match &site {
            Some(Site::Entity(iri)) if values.contains(&(claim.clone(), iri.clone())) => false,
            Some(Site::Column(..)) => said.insert((it.code().to_owned(), site, None)),
            _ => said.insert((it.code().to_owned(), site, Some(claim))),
        }
    });
    evidence
}
