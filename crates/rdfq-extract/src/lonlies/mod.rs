//! LONLIES: a property of an entity that the graph lacks, from the company that it keeps in text.
//!
//! A value that the text states comes first. Failing that, the known entities that are mentioned near the name are its *anchors*. The entities that share
//! one link to an anchor are a *community*. Each community that agrees on the property votes with
//! its members' values, and more strongly the more the name's sentences resemble its members'.
//!
//! What is worked out for an anchor or a member does not depend on the name, and is kept. An
//! estimate then costs the reading of its documents and a few thousand dot products.

mod anchoring;
mod classifier;
mod communities;
mod corpus;
mod embedder;
mod estimate;
mod estimates;
mod json;
mod membership;
mod memo;
mod stage;
mod statements;
mod values;

pub use corpus::{Corpus, Index};
pub use embedder::{Embedder, LexicalEmbedder};
pub use estimate::{Anchor, Community, Estimate, Struck};
pub use estimates::Estimates;
pub use membership::Membership;

use anchoring::Reader;
use communities::Communities;
use membership::Judge;
use rayon::prelude::*;
use rdfq_core::internal::{Names, check_share, percent};
use rdfq_core::{Control, Error, Graph, Term};
use statements::Statements;
use std::sync::Arc;

/// A community of this many members has half the say of a very large one.
const HALF_SIZE: f64 = 10.0;
/// A membership of 1 multiplies a community's say by one more than this.
const MEMBERSHIP_GAIN: f64 = 20.0;
/// Words that are right less often than this leave the answer to the communities.
const LEAST_STATED: f64 = 0.5;

/// Estimates one property for names that the graph lacks, or declines.
///
/// As a stage, it takes a `name` and gives the `subject_name`, `predicate` and `object` of each
/// that it can estimate, with lineage, for the [`Constructor`](crate::Constructor). It rejects
/// the others, with the reason.
///
/// ```
/// use rdfq_core::{Graph, Term};
/// use rdfq_extract::{Document, Estimator, Index};
///
/// let born = |n| format!("<urn:x/p{n}> <urn:x/born> <urn:x/Lyon> ; <urn:x/citizen> <urn:x/France> .");
/// let graph = Graph::from_turtle(&(0..20).map(born).collect::<String>())?;
/// let corpus = Index::new([Document::new("a", "Person X grew up in Lyon.")]);
/// let estimate = Estimator::new(&graph, corpus, &Term::iri("urn:x/citizen"))?.estimate("Person X")?;
/// assert_eq!(estimate.value(), Some(&Term::iri("urn:x/France")));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[must_use]
pub struct Estimator {
    reader: Reader,
    communities: Communities,
    statements: Statements,
    judge: Judge,
    property: Term,
    min_coherence: f64,
    min_membership: f64,
    min_confidence: f64,
    control: Control,
}

impl Estimator {
    /// An estimator of `property`, which the graph must have.
    pub fn new(
        graph: &Graph,
        corpus: impl Corpus + 'static,
        property: &Term,
    ) -> Result<Self, Error> {
        let Some(index) = graph.store().id(property).and_then(|id| graph.store().property(id))
        else {
            return Err(Error::invalid_option(
                "property",
                Names::new(graph).unknown_property(property.text()),
            ));
        };
        let communities = Communities::new(graph, index);
        Ok(Self {
            reader: Reader::new(graph, Arc::new(corpus)),
            statements: Statements::new(graph, index.id(), &communities),
            communities,
            judge: Judge::new(Membership::Similarity, Arc::new(LexicalEmbedder::new())),
            property: property.clone(),
            min_coherence: 0.5,
            min_membership: 0.0,
            min_confidence: 0.4,
            control: Control::new(),
        })
    }

    /// How sentences are compared. The default is a [`LexicalEmbedder`] with no corpus. Each
    /// member's sentences are embedded once, and kept.
    pub fn with_embedder(self, embedder: impl Embedder + 'static) -> Self {
        Self { judge: Judge::new(self.judge.method, Arc::new(embedder)), ..self }
    }

    /// How a name's membership of a community is judged. The default is by similarity.
    pub fn with_membership(self, method: Membership) -> Self {
        Self { judge: Judge::new(method, self.judge.embedder), ..self }
    }

    /// Passes over a community whose members agree less than this, from 0 to 1. The default is 0.5.
    pub fn with_min_coherence(self, min_coherence: f64) -> Self {
        Self { min_coherence, ..self }
    }

    /// Passes over a community of which the name is less of a member. The default is 0.
    pub fn with_min_membership(self, min_membership: f64) -> Self {
        Self { min_membership, ..self }
    }

    /// Declines when the best value's score is below this. The default is 0.4.
    pub fn with_min_confidence(self, min_confidence: f64) -> Self {
        Self { min_confidence, ..self }
    }

    /// Progress, cancellation and a time limit, for [`run`](Self::run).
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Estimates the property for one name, from the first 20 documents that mention it.
    pub fn estimate(&self, name: &str) -> Result<Estimate, Error> {
        self.estimate_without(name, &Struck::new())
    }

    /// As [`estimate`](Self::estimate), leaving out what the caller has found to be beside the point.
    pub fn estimate_without(&self, name: &str, struck: &Struck) -> Result<Estimate, Error> {
        self.check()?;
        let failed = |cause| Error::caused_by(format!("the estimate for {name:?}"), cause);
        let mut anchoring = self.reader.anchor(name, struck).map_err(failed)?;
        // "Danish" anywhere near is a mention of Denmark.
        for (word, weight) in
            anchoring.derived.iter().filter(|it| self.statements.supposed(it.0).is_some())
        {
            let Some((value, score)) =
                self.statements.meaning(word, &self.reader, &self.communities).map_err(failed)?
            else {
                continue;
            };
            let entity = self.reader.graph().store().term(value).to_term();
            if score >= LEAST_STATED && !struck.anchors.contains(&entity) {
                anchoring.anchors.entry(value).or_insert(Anchor { entity, weight: 0.0 }).weight +=
                    weight * score;
            }
        }
        let profile = self.judge.profile(&anchoring.context).map_err(failed)?;
        let (mut communities, mut votes) = (Vec::new(), Vec::new());
        for (id, anchor) in &anchoring.anchors {
            for group in self.communities.around(*id).iter() {
                let mut community = group.describe(anchor.entity(), self.reader.graph());
                if group.coherence < self.min_coherence || struck.has_community(&community) {
                    continue;
                }
                let membership =
                    self.judge.membership(&profile, group, &self.reader, &self.communities);
                community.membership = membership.map_err(failed)?;
                if community.membership.unwrap_or(1.0) >= self.min_membership {
                    let size = community.size as f64;
                    community.weight = anchor.weight * group.coherence.powi(2) * size
                        / (size + HALF_SIZE)
                        * (1.0 + MEMBERSHIP_GAIN * community.membership.unwrap_or(0.0));
                    votes.push((group.shares.clone(), community.weight));
                    communities.push(community);
                }
            }
        }
        communities.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        let (values, interval) = self.communities.values.tally(&votes);
        let mut stated = Vec::new();
        for naming in &anchoring.namings {
            let found = self.statements.find(
                &naming.sentence,
                &naming.name,
                &self.reader,
                &self.communities,
            );
            stated.extend(found.map_err(failed)?.into_iter().map(|it| (it, naming.clone())));
        }
        stated.retain(|(it, _)| it.score >= LEAST_STATED && !struck.anchors.contains(&it.value));
        let mut estimate = Estimate::new(name, anchoring, communities, values, interval);
        if let Some((statement, naming)) = stated.into_iter().next() {
            estimate.prefer(statement, naming);
        }
        estimate.reason = self.reason_to_decline(&estimate);
        Ok(estimate)
    }

    /// Estimates the property for each name, in parallel. At the time limit it has the first few.
    pub fn run(
        &self,
        names: &[impl AsRef<str> + Sync],
        struck: &Struck,
    ) -> Result<Estimates, Error> {
        self.check()?;
        let (mut estimates, mut incomplete) = (Vec::new(), None);
        for batch in names.chunks(4 * rayon::current_num_threads()) {
            if let Err(stop) = self.control.check() {
                incomplete = Some(stop.into_incomplete()?);
                break;
            }
            let results: Vec<_> =
                batch.par_iter().map(|it| self.estimate_without(it.as_ref(), struck)).collect();
            estimates.extend(results.into_iter().collect::<Result<Vec<_>, _>>()?);
            self.control.report("estimating", estimates.len() as u64, Some(names.len() as u64));
        }
        let (names, property) = (Names::new(self.reader.graph()), self.property.clone());
        Ok(Estimates { estimates, names, property, incomplete })
    }

    fn check(&self) -> Result<(), Error> {
        check_share("min coherence", self.min_coherence)?;
        check_share("min membership", self.min_membership)?;
        check_share("min confidence", self.min_confidence)
    }

    fn reason_to_decline(&self, estimate: &Estimate) -> Option<String> {
        Some(match estimate.values().first() {
            _ if estimate.documents().is_empty() => "no document mentions it".into(),
            None if estimate.anchors().is_empty() => {
                "no entity of the graph is mentioned with it".into()
            }
            None => "no community around its anchors agrees on the property".into(),
            Some(&(_, score)) if score < self.min_confidence => {
                format!(
                    "its best value scores {}, under {}",
                    percent(score),
                    percent(self.min_confidence)
                )
            }
            Some(_) => return None,
        })
    }
}

impl std::fmt::Debug for Estimator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Estimator").field("property", &self.property).finish_non_exhaustive()
    }
}
