//! Links between concepts that contradict or repeat each other, and concepts with none.

use super::ancestry::Ancestry;
use super::thesaurus::{Thesaurus, about, same_link};
use crate::Check;
use crate::data::Statement;
use crate::data::split;
use crate::fault::{Fault, Site};
use crate::links::retired::retired;
use petgraph::unionfind::UnionFind;
use rdfq_check::Node;
use rdfq_check::prose::thousands;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The share of a scheme's concepts that must have links for one with none to stand out.
const LINKED_SHARE: f64 = 0.9;
const FEWEST_FOR_A_HABIT: usize = 20;

pub(super) fn faults(thesaurus: &Thesaurus<'_>) -> Vec<Fault> {
    let ancestry = &Ancestry::new(thesaurus);
    let (tops, related) = (thesaurus.stated("topConceptOf"), thesaurus.stated("related"));
    let faults = [
        tops_with_parents(thesaurus, &tops),
        related_along_hierarchy(ancestry, &related),
        shortcuts(ancestry),
        orphans(thesaurus, &tops, &related),
        clashing_mappings(thesaurus),
    ];
    if ancestry.is_spent() {
        thesaurus
            .data
            .mark_incomplete("the hierarchy of concepts is too deep to follow every link");
    }
    faults.concat()
}

/// A fault of one link, however many facts state it.
fn of_link(check: Check, link: &[Statement], group: &str) -> Fault {
    let forward = link.iter().find(|it| it.fact[0] == it.subject).unwrap_or(&link[0]);
    Fault::new(check, Site::Triple(forward.fact), group).with(link.iter().map(|it| it.fact))
}

fn tops_with_parents(thesaurus: &Thesaurus<'_>, tops: &[Statement]) -> Vec<Fault> {
    let (data, in_scheme) = (thesaurus.data, &thesaurus.in_scheme);
    let fault = |link: &[Statement]| {
        let Statement { subject: concept, value: scheme, .. } = link[0];
        let is_in_scheme = |&&parent: &&Node| match about(in_scheme, parent) {
            // Many thesauri name the scheme of their top concepts alone.
            [] => {
                about(in_scheme, concept).iter().all(|it| it.value == scheme)
                    && thesaurus.concepts.contains(parent)
            }
            stated => stated.iter().any(|it| it.value == scheme),
        };
        let parent =
            thesaurus.parents(concept).iter().filter(|&&it| it != concept).find(is_in_scheme)?;
        let [concept, scheme, parent] = [concept, scheme, *parent].map(|it| data.label(it));
        let group = "A top concept has a broader concept in its scheme";
        let reason = format!("{concept} is at the top of {scheme}, but also below {parent}");
        Some(of_link(Check::TopConceptWithParent, link, group).because(reason))
    };
    tops.chunk_by(same_link).filter_map(fault).collect()
}

/// Condition S27.
fn related_along_hierarchy(ancestry: &Ancestry<'_>, related: &[Statement]) -> Vec<Fault> {
    let transitive = ancestry.thesaurus.stated("broaderTransitive");
    let fault = |link: &[Statement]| {
        let Statement { subject, value, .. } = link[0];
        let is_stated = about(&transitive, subject).iter().any(|it| it.value == value);
        (is_stated || ancestry.reaches(subject, value)).then_some(())?;
        let group = "A concept is skos:related to one above it";
        let reason = format!("the hierarchy has {}", ancestry.told(vec![subject], value));
        Some(of_link(Check::RelatedInHierarchy, link, group).because(reason).removed())
    };
    related
        .chunk_by(same_link)
        .filter(|it| it[0].subject != it[0].value)
        .filter_map(fault)
        .collect()
}

fn shortcuts(ancestry: &Ancestry<'_>) -> Vec<Fault> {
    let thesaurus = ancestry.thesaurus;
    let fault = |link: &[Statement]| {
        let Statement { subject, value, .. } = link[0];
        let mut others =
            thesaurus.parents(subject).iter().filter(|&&it| it != value && it != subject);
        // In a cycle, each of two links would make the other redundant.
        let other = others.find(|&&other| {
            ancestry.reaches(other, value)
                && !ancestry.reaches(value, other)
                && !ancestry.reaches(other, subject)
        })?;
        let group = "A skos:broader link repeats what the hierarchy already says";
        let reason = format!("the hierarchy has {}", ancestry.told(vec![subject, *other], value));
        Some(of_link(Check::RedundantBroader, link, group).because(reason).removed())
    };
    let mut by_namespace = BTreeMap::<_, Vec<_>>::new();
    for link in thesaurus.broader.chunk_by(same_link) {
        by_namespace.entry(split(thesaurus.data.text(link[0].subject)).0).or_default().push(link);
    }
    let mut faults = Vec::new();
    for links in by_namespace.into_values() {
        let found: Vec<_> = links.iter().copied().filter_map(fault).collect();
        // Some thesauri link each concept to its subject category too.
        if found.len() < FEWEST_FOR_A_HABIT || found.len() * 10 < links.len() {
            faults.extend(found);
        }
    }
    faults
}

fn orphans(thesaurus: &Thesaurus<'_>, tops: &[Statement], related: &[Statement]) -> Vec<Fault> {
    let links = thesaurus.broader.iter().chain(related).flat_map(|it| [it.subject, it.value]);
    let linked = FxHashSet::from_iter(links.chain(tops.iter().map(|it| it.subject)));
    let (mut faults, mut told) = (Vec::new(), FxHashSet::default());
    for (&scheme, concepts) in &thesaurus.schemes {
        let orphans: Vec<_> = concepts.iter().filter(|it| !linked.contains(it)).collect();
        let others = concepts.len() - orphans.len();
        if !orphans.is_empty() && others as f64 >= LINKED_SHARE * concepts.len() as f64 {
            let group = "A concept has no place in the hierarchy, and none is related to it";
            let [others, all] = [others, concepts.len()].map(thousands);
            let reason =
                format!("{others} of the {all} concepts of {} have one", thesaurus.called(scheme));
            let fault =
                |&it| Fault::new(Check::OrphanConcept, Site::Entity(it), group).because(&reason);
            faults.extend(orphans.into_iter().filter(|&&it| told.insert(it)).map(fault));
        }
    }
    faults
}

/// Condition S46, and S27 as it holds of mappings.
fn clashing_mappings(thesaurus: &Thesaurus<'_>) -> Vec<Fault> {
    let [broad, related] = ["broadMatch", "relatedMatch"].map(|it| thesaurus.stated(it));
    if broad.is_empty() && related.is_empty() {
        return Vec::new();
    }
    // A retired concept keeps the matches that its successor has taken over.
    let (mut matches, retired) = (thesaurus.stated("exactMatch"), retired(thesaurus.data));
    matches.retain(|it| !retired.contains(&it.subject) && !retired.contains(&it.value));
    let ends =
        [&matches, &broad, &related].into_iter().flatten().map(|it| it.subject.max(it.value).0);
    let mut exact = UnionFind::new(ends.max().map_or(0, |it| it as usize + 1));
    matches.iter().for_each(|it| _ = exact.union(it.subject.0, it.value.0));
    let mut faults = Vec::new();
    let once = related.chunk_by(same_link).filter(|it| it[0].subject < it[0].value);
    for (link, is_broad) in
        broad.chunk_by(same_link).map(|it| (it, true)).chain(once.map(|it| (it, false)))
    {
        let Statement { subject, value, .. } = link[0];
        let rival = if subject != value && exact.equiv(subject.0, value.0) {
            "skos:exactMatch"
        } else if is_broad && about(&related, subject).iter().any(|it| it.value == value) {
            "skos:relatedMatch"
        } else {
            continue;
        };
        let [a, b] = [subject, value].map(|it| thesaurus.data.label(it));
        let fault = of_link(
            Check::MappingClash,
            link,
            "Two concepts are mapped in ways that exclude each other",
        );
        faults.push(fault.because(format!("{rival} also leads from {a} to {b}")));
    }
    faults
}
