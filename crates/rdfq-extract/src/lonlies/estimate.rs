//! One estimate, with all that led to it.

use super::anchoring::{Anchoring, Naming};
use super::statements::Statement;
use rdfq_core::Term;

/// What an [`Estimator`](super::Estimator) makes of one name.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    name: String,
    values: Vec<(Term, f64)>,
    interval: Option<[Term; 2]>,
    pub(super) reason: Option<String>,
    documents: Vec<String>,
    /// The sentence that states the value, or else the first with the name.
    pub(super) naming: Option<Naming>,
    stated_as: Option<String>,
    anchors: Vec<Anchor>,
    communities: Vec<Community>,
}

impl Estimate {
    pub(super) fn new(
        name: &str,
        anchoring: Anchoring,
        communities: Vec<Community>,
        values: Vec<(Term, f64)>,
        interval: Option<[Term; 2]>,
    ) -> Self {
        let Anchoring { documents, namings, anchors, .. } = anchoring;
        let mut anchors: Vec<_> = anchors.into_values().collect();
        anchors.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        Self {
            name: name.into(),
            values,
            interval,
            reason: None,
            documents,
            naming: namings.into_iter().next(),
            stated_as: None,
            anchors,
            communities,
        }
    }

    /// Puts a stated value first. The others share what is left, and support it if they agree.
    pub(super) fn prefer(&mut self, statement: Statement, naming: Naming) {
        let Statement { value, score, words } = statement;
        let agreed = self.values.iter().find(|it| it.0 == value).map_or(0.0, |it| it.1);
        let score = score + (1.0 - score) * agreed;
        self.values.retain(|it| it.0 != value && self.interval.is_none());
        self.values.iter_mut().for_each(|it| it.1 *= (1.0 - score) / (1.0 - agreed));
        self.values.insert(0, (value, score));
        (self.interval, self.naming, self.stated_as) = (None, Some(naming), Some(words));
    }

    /// The words by which the text states the best value, such as "Norwegian", if it does.
    pub fn stated_as(&self) -> Option<&str> {
        self.stated_as.as_deref()
    }

    /// The name that was asked about.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The best value, unless the estimator declines.
    pub fn value(&self) -> Option<&Term> {
        self.values.first().filter(|_| self.reason.is_none()).map(|(value, _)| value)
    }

    /// Why the estimator declines, if it does.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// Each value that got a vote, best first, even if the estimator declines. Their scores add up
    /// to less than 1. Numbers and dates have one, the median.
    pub fn values(&self) -> &[(Term, f64)] {
        &self.values
    }

    /// For numbers and dates, the values between which lie the middle 80% of the votes.
    pub fn interval(&self) -> Option<(&Term, &Term)> {
        self.interval.as_ref().map(|[low, high]| (low, high))
    }

    /// The ids of the documents that were read.
    pub fn documents(&self) -> &[String] {
        &self.documents
    }

    /// The known entities in them, weightiest first.
    pub fn anchors(&self) -> &[Anchor] {
        &self.anchors
    }

    /// The communities that voted, weightiest first.
    pub fn communities(&self) -> &[Community] {
        &self.communities
    }
}

/// An entity of the graph that is mentioned near the name.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    pub(super) entity: Term,
    pub(super) weight: f64,
}

impl Anchor {
    /// The entity.
    pub fn entity(&self) -> &Term {
        &self.entity
    }

    /// 1 for each mention in a sentence with the name, 1/2 in the next, and so on.
    pub fn weight(&self) -> f64 {
        self.weight
    }
}

/// The entities that have the property and share one link with an anchor, such as all who were born
/// in Lyon.
#[derive(Clone, Debug, PartialEq)]
pub struct Community {
    pub(super) anchor: Term,
    pub(super) link: Term,
    pub(super) is_incoming: bool,
    pub(super) size: usize,
    pub(super) coherence: f64,
    pub(super) membership: Option<f64>,
    pub(super) weight: f64,
}

impl Community {
    /// The anchor.
    pub fn anchor(&self) -> &Term {
        &self.anchor
    }

    /// The property that links the members and the anchor.
    pub fn link(&self) -> &Term {
        &self.link
    }

    /// Whether the members are the link's subjects, and the anchor its object.
    pub fn is_incoming(&self) -> bool {
        self.is_incoming
    }

    /// The number of members.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How well they agree on the property, from 0 to 1.
    pub fn coherence(&self) -> f64 {
        self.coherence
    }

    /// How much the name seems to be one of them, from 0 to 1, if that was judged.
    pub fn membership(&self) -> Option<f64> {
        self.membership
    }

    /// The weight of its vote.
    pub fn weight(&self) -> f64 {
        self.weight
    }
}

/// What a caller has struck out of an estimate's evidence.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Struck {
    pub(super) documents: Vec<String>,
    pub(super) anchors: Vec<Term>,
    communities: Vec<[Term; 2]>,
}

impl Struck {
    /// Nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The document with this id, as when it is about a namesake.
    pub fn with_document(mut self, id: &str) -> Self {
        self.documents.push(id.into());
        self
    }

    /// This anchor, with all its communities.
    pub fn with_anchor(mut self, entity: &Term) -> Self {
        self.anchors.push(entity.clone());
        self
    }

    /// The community with this anchor and this link, in either direction.
    pub fn with_community(mut self, anchor: &Term, link: &Term) -> Self {
        self.communities.push([anchor.clone(), link.clone()]);
        self
    }

    pub(super) fn has_community(&self, community: &Community) -> bool {
        self.communities
            .iter()
            .any(|[anchor, link]| *anchor == community.anchor && *link == community.link)
    }
}
