//! Labels, plain or through SKOS-XL, that clash, repeat or lack a language.

use super::thesaurus::{Scheme, Thesaurus, about};
use crate::Check;
use crate::data::Statement;
use crate::data::{Data, split};
use crate::fault::{Fault, Site};
use crate::namespaces::{SKOS, SKOS_XL};
use crate::text::visible;
use rdfq_check::prose::thousands;
use rdfq_check::{Node, TermKind};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// The share of a scheme's concepts that must have a language for one without it to stand out.
const USUAL_SHARE: f64 = 0.95;

pub(super) fn faults(thesaurus: &Thesaurus<'_>) -> Vec<Fault> {
    let data = thesaurus.data;
    let roles = ["prefLabel", "altLabel", "hiddenLabel"].map(|role| (role, labels(data, role)));
    let preferred = &roles[0].1;
    let mut faults = rival_preferred_labels(data, preferred);
    for [(first, kept), (second, lesser)] in
        [[0, 1], [0, 2], [1, 2]].map(|it| it.map(|at| &roles[at]))
    {
        let group =
            format!("An entity has one label as both its skos:{first} and its skos:{second}");
        let is_repeated =
            |it: &&Statement| about(kept, it.subject).iter().any(|by| by.value == it.value);
        let fault =
            |it: &Statement| Fault::new(Check::LabelClash, Site::Triple(it.fact), &group).removed();
        faults.extend(lesser.iter().filter(is_repeated).map(fault));
    }
    faults.extend(shared_labels(thesaurus, preferred));
    faults.extend(missing_languages(thesaurus, preferred));
    faults
}

/// Each entity with each of its labels in one role, once and in order.
fn labels(data: &Data<'_>, role: &str) -> Vec<Statement> {
    let stated = |namespace| {
        data.property_in(namespace, role).into_iter().flat_map(|by| {
            let of = move |(subject, value)| Statement {
                subject,
                value,
                fact: [subject, by.node(), value],
            };
            by.by_subject().pairs().map(of)
        })
    };
    let mut labels: Vec<_> = stated(SKOS).collect();
    if let Some(forms) = data.property_in(SKOS_XL, "literalForm") {
        for link in stated(SKOS_XL) {
            labels.extend(
                forms.by_subject().get(link.value).iter().map(|&value| Statement { value, ..link }),
            );
        }
        labels.sort_by_key(|it| (it.subject, it.value));
        labels.dedup_by_key(|it| (it.subject, it.value));
    }
    labels
}

/// Condition S14.
fn rival_preferred_labels(data: &Data<'_>, preferred: &[Statement]) -> Vec<Fault> {
    let (mut faults, mut by_language) = (Vec::new(), Vec::new());
    for labels in preferred.chunk_by(|a, b| a.subject == b.subject).filter(|it| it.len() > 1) {
        by_language.clear();
        by_language.extend(labels.iter().map(|it| (data.language(it.value), it)));
        by_language.sort_unstable();
        for rivals in by_language.chunk_by(|a, b| a.0 == b.0) {
            for &(language, label) in &rivals[1..] {
                let group = "An entity has several skos:prefLabel values in one language";
                let language = language
                    .map_or("with no language".into(), |tag| format!("in @{}", visible(tag)));
                let first = data.label(rivals[0].1.value);
                let reason = format!("{first} is also its preferred label {language}");
                faults.push(
                    Fault::new(Check::LabelClash, Site::Triple(label.fact), group).because(reason),
                );
            }
        }
    }
    faults
}

fn shared_labels(thesaurus: &Thesaurus<'_>, preferred: &[Statement]) -> Vec<Fault> {
    let data = thesaurus.data;
    let (mut faults, mut told) = (Vec::new(), FxHashSet::default());
    for (&scheme, concepts) in
        thesaurus.schemes.iter().filter(|it| matches!(it.0, Scheme::Stated(_)))
    {
        let labels = concepts.iter().flat_map(|&it| about(preferred, it));
        let mut labels: Vec<_> = labels.map(|it| (it.value, it)).collect();
        labels.sort_unstable();
        for sharers in labels.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() > 1) {
            let mut alike = BTreeMap::<_, Vec<_>>::new();
            for &(_, label) in sharers.iter().filter(|it| !data.is_placeholder(it.0)) {
                alike.entry(qualifiers(thesaurus, label.subject)).or_default().push(label);
            }
            for sharers in alike.into_values().filter(|it| it.len() > 1) {
                if is_classified(thesaurus, &sharers) || !told.insert(sharers[0].fact) {
                    continue;
                }
                let more = (sharers.len() > 2)
                    .then(|| format!(" and {} more", thousands(sharers.len() - 2)));
                let (rival, more) =
                    (data.spelt(data.text(sharers[1].subject)), more.unwrap_or_default());
                let reason =
                    format!("it is also that of {rival}{more} in {}", thesaurus.called(scheme));
                let group = "Concepts of one scheme share a preferred label";
                let fault = Fault::new(Check::SharedLabel, Site::Triple(sharers[0].fact), group);
                faults.push(fault.because(reason).with(sharers.iter().map(|it| it.fact)));
            }
        }
    }
    faults
}

/// What makes namesakes of two concepts: their schemes, and links that SKOS does not have, such as
/// their classes or the place of a period.
fn qualifiers(thesaurus: &Thesaurus<'_>, concept: Node) -> BTreeSet<Node> {
    let data = thesaurus.data;
    let is_foreign = |&&it: &&Node| ![SKOS, SKOS_XL].contains(&split(data.text(it)).0);
    let links = data
        .properties_of(concept)
        .iter()
        .filter(is_foreign)
        .flat_map(|&it| data.values(concept, it));
    let links = links.copied().filter(|&it| data.kind(it) == TermKind::Iri && is_foreign(&&it));
    links.chain(about(&thesaurus.in_scheme, concept).iter().map(|it| it.value)).collect()
}

/// A classification has a "General" or an "Other" in many places, and tells them apart by notation.
fn is_classified(thesaurus: &Thesaurus<'_>, sharers: &[&Statement]) -> bool {
    let notations = thesaurus.data.property_in(SKOS, "notation");
    let (mut codes, mut parents) = (BTreeSet::new(), BTreeSet::new());
    sharers.iter().all(|it| {
        let own = notations.map_or(&[][..], |by| by.by_subject().get(it.subject));
        !own.is_empty() && codes.insert(own) && parents.insert(thesaurus.parents(it.subject))
    })
}

fn missing_languages(thesaurus: &Thesaurus<'_>, preferred: &[Statement]) -> Vec<Fault> {
    let data = thesaurus.data;
    let (mut faults, mut told) = (Vec::new(), FxHashSet::default());
    for (&scheme, concepts) in &thesaurus.schemes {
        let mut speakers = BTreeMap::<&str, Vec<Node>>::new();
        for label in concepts.iter().flat_map(|&it| about(preferred, it)) {
            if let Some(language) = data.language(label.value) {
                let known = speakers.entry(language).or_default();
                known.extend((known.last() != Some(&label.subject)).then_some(label.subject));
            }
        }
        speakers.retain(|_, it| it.len() as f64 >= USUAL_SHARE * concepts.len() as f64);
        for (language, speakers) in speakers.into_iter().filter(|it| it.1.len() < concepts.len()) {
            let [some, all] = [speakers.len(), concepts.len()].map(thousands);
            let reason =
                format!("{some} of the {all} concepts of {} have one", thesaurus.called(scheme));
            let group = format!("A concept has no preferred label in @{}", visible(language));
            let property = about(preferred, speakers[0])[0].fact[1];
            for &concept in concepts.iter().filter(|it| speakers.binary_search(it).is_err()) {
                let is_untagged = |it: &&Statement| {
                    data.kind(it.value) == TermKind::Literal && data.language(it.value).is_none()
                };
                let site = about(preferred, concept).iter().find(is_untagged);
                let site = site.map_or(Site::Cell(concept, property), |it| Site::Triple(it.fact));
                if told.insert((concept, language)) {
                    faults.push(Fault::new(Check::MissingLanguage, site, &group).because(&reason));
                }
            }
        }
    }
    faults
}
