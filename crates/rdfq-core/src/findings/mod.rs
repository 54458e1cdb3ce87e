//! One ranked list of findings, in groups that share a cause.

mod annotations;
mod edit;
mod finding;
mod formats;
mod location;
mod record;

pub use edit::{Action, Edit, Safety};
pub use finding::{Basis, Finding, Fix, Ground, Origins, Particulars, Place, Severity};
pub use location::Location;

use crate::read::Sources;
use crate::{Error, Graph, Incomplete, Verdict};
use rustc_hash::FxHashMap;
use std::fmt;

/// The score from which a finding is likelier an error than not.
pub const LIKELY: f64 = 0.5;

/// Findings with the likeliest error first. Checks that see the same fault give one finding, with
/// all their reasons.
#[derive(Clone)]
pub struct Findings {
    findings: Vec<Finding>,
    groups: Vec<Group>,
    incomplete: Option<Incomplete>,
}

/// The findings that have one cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    id: String,
    text: String,
    /// Positions in the list of findings, in order.
    members: Vec<usize>,
}

impl Group {
    /// A name that is the same on every run.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The rule that is broken, or the fault that is repeated.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many findings it has.
    pub fn count(&self) -> usize {
        self.members.len()
    }
}

impl Findings {
    #[doc(hidden)]
    pub fn new(mut findings: Vec<Finding>, incomplete: Option<Incomplete>) -> Self {
        findings.sort_by(|x, y| y.score().total_cmp(&x.score()));
        Self { groups: groups(&findings), findings, incomplete }
    }

    #[doc(hidden)]
    pub fn into_parts(self) -> (Vec<Finding>, Option<Incomplete>) {
        (self.findings, self.incomplete)
    }

    /// The findings, likeliest error first.
    pub fn iter(&self) -> std::slice::Iter<'_, Finding> {
        self.findings.iter()
    }

    /// How many findings there are.
    pub fn len(&self) -> usize {
        self.findings.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    /// The groups, with the one most worth a look first.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The findings of one of [`groups`](Self::groups), likeliest error first.
    pub fn in_group<'a>(&'a self, group: &'a Group) -> impl ExactSizeIterator<Item = &'a Finding> {
        group.members.iter().map(|&position| &self.findings[position])
    }

    /// The findings that `keep` accepts, grouped anew.
    #[must_use]
    pub fn filtered(&self, mut keep: impl FnMut(&Finding) -> bool) -> Self {
        let findings = self.iter().filter(|finding| keep(finding)).cloned().collect();
        Self::new(findings, self.incomplete.clone())
    }

    /// Gives each its [`location`](Finding::location), by reading the files of `graph` once more.
    pub fn locate(&mut self, graph: &Graph, sources: &Sources) -> Result<(), Error> {
        let places = Vec::from_iter(self.iter().map(|it| it.particulars().place.clone()));
        let of_input =
            graph.load_findings().iter().filter_map(|it| it.reasons().first().zip(it.location()));
        let of_input = FxHashMap::from_iter(of_input);
        for (finding, location) in self.findings.iter_mut().zip(sources.locate(graph, &places)?) {
            let known =
                || finding.reasons().iter().find_map(|it| of_input.get(it)).map(|&it| it.clone());
            finding.particulars_mut().location = location.or_else(known);
        }
        Ok(())
    }

    /// Why there may be more, if the search was cut short.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// Whether anything was found.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(!self.is_empty(), self.incomplete())
    }
}

impl<'a> IntoIterator for &'a Findings {
    type Item = &'a Finding;
    type IntoIter = std::slice::Iter<'a, Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Findings")
            .field("count", &self.len())
            .field("groups", &self.groups.len())
            .finish_non_exhaustive()
    }
}

/// FNV-1a, because ids are stored and so may never change with a library or a platform.
pub fn digest<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for part in parts {
        for byte in part.as_ref().bytes().chain([0xff]) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    format!("{hash:016x}")
}

fn groups(findings: &[Finding]) -> Vec<Group> {
    let mut members = FxHashMap::<&str, Vec<usize>>::default();
    for (position, finding) in findings.iter().enumerate() {
        members.entry(finding.group()).or_default().push(position);
    }
    // A group is worth opening for its surest members, which come first, and a little more for many.
    let weight = |members: &[usize]| {
        let scores = members.iter().map(|&position| findings[position].score());
        let likely: f64 = scores.filter(|&score| score >= LIKELY).sum();
        findings[members[0]].score() * (1.0 + likely.max(1.0).log10() / 20.0)
    };
    let mut weighed: Vec<_> = members
        .into_iter()
        .map(|(text, members)| {
            (weight(&members), Group { id: digest([text]), text: text.into(), members })
        })
        .collect();
    weighed.sort_by(|x, y| y.0.total_cmp(&x.0).then_with(|| x.1.text.cmp(&y.1.text)));
    weighed.into_iter().map(|(_, group)| group).collect()
}
