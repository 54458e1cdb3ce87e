//! One ranked list of findings, in groups that share a cause.

mod formats;
mod identity;

use crate::names::Names;
use crate::{Finding, Fix, Graph, Incomplete, Term, Verdict};
use identity::{Identities, digest};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::fmt;

/// Findings with the likeliest error first. Checks that see the same fault give one finding, with
/// all their reasons.
#[derive(Clone)]
pub struct Findings {
    names: Names,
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
    pub fn new(graph: &Graph, mut findings: Vec<Finding>, incomplete: Option<Incomplete>) -> Self {
        let names = Names::new(graph);
        findings.sort_by(|x, y| y.score().total_cmp(&x.score()));
        let mut findings = merged(findings);
        let mut identities = Identities::new(graph);
        for finding in &mut findings {
            finding.identify(identities.next_id(finding), identities.source(finding), &names);
        }
        Self { groups: groups(&findings), names, findings, incomplete }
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
        let findings: Vec<_> = self.iter().filter(|finding| keep(finding)).cloned().collect();
        Self {
            groups: groups(&findings),
            findings,
            names: self.names.clone(),
            incomplete: self.incomplete.clone(),
        }
    }

    #[doc(hidden)]
    pub fn with_origins(mut self, origins: impl Fn(&Finding) -> Vec<String>) -> Self {
        self.findings.iter_mut().for_each(|finding| finding.origins = origins(finding));
        self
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

/// Folds each finding into the best one about the same value of the same entity.
fn merged(ranked: Vec<Finding>) -> Vec<Finding> {
    let (mut position_of, mut position_of_fix) =
        (FxHashMap::default(), FxHashMap::<_, usize>::default());
    let mut kept: Vec<Finding> = Vec::new();
    for finding in ranked {
        let (Some(entity), Some(property)) = (finding.entity(), finding.property()) else {
            kept.push(finding);
            continue;
        };
        let key = |value: Option<&Term>| (entity.clone(), property.clone(), value.cloned());
        // A value that one check finds missing may be what another would put in place of a wrong one.
        let proposed = match finding.fix() {
            Some(Fix::SetValue(new)) => Some(key(Some(new))),
            _ => None,
        };
        let mended = proposed.as_ref().filter(|_| finding.value().is_none());
        let mended = mended.and_then(|key| position_of_fix.get(key)).copied();
        match (position_of.entry(key(finding.value())), mended) {
            (_, Some(position)) => Finding::absorb_reasons(&mut kept[position], finding),
            (Entry::Occupied(position), _) => {
                Finding::absorb(&mut kept[*position.get() as usize], finding)
            }
            (Entry::Vacant(slot), _) => {
                slot.insert(kept.len() as u32);
                position_of_fix.extend(proposed.map(|key| (key, kept.len())));
                kept.push(finding);
            }
        }
    }
    kept
}

fn groups(findings: &[Finding]) -> Vec<Group> {
    let mut members = FxHashMap::<&str, Vec<usize>>::default();
    for (position, finding) in findings.iter().enumerate() {
        members.entry(finding.group()).or_default().push(position);
    }
    // Certainty counts for more than size: a thousand guesses must not bury one impossibility.
    let weight = |members: &[usize]| {
        let mean = members.iter().map(|&position| findings[position].score()).sum::<f64>()
            / members.len() as f64;
        mean * (1.0 + (members.len() as f64).log10() / 4.0)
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
