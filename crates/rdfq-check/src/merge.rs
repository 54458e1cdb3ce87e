//! One finding from all the evidence about one value.

use crate::{Evidence, Site, score};
use rdfq_core::internal::{Ground, Particulars};
use rdfq_core::{Action, Edit, Finding, Term};
use rustc_hash::FxHashMap;

pub(crate) const WITNESSES_KEPT: usize = 3;

type Scored = (Evidence, f64);

pub(crate) fn findings(evidence: Vec<Evidence>) -> Vec<Finding> {
    let scored = |evidence| {
        let score = score::of(&evidence);
        (evidence, score)
    };
    let mut ranked: Vec<Scored> = evidence.into_iter().map(scored).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut cases: Vec<Vec<Scored>> = Vec::new();
    let mut case_at = FxHashMap::default();
    for piece in ranked {
        let case = match piece.0.sites.first() {
            Some(site @ (Site::Value(_) | Site::Property(_) | Site::Cell(..))) => {
                *case_at.entry(site.clone()).or_insert(cases.len())
            }
            _ => cases.len(),
        };
        cases.resize_with(cases.len().max(case + 1), Vec::new);
        cases[case].push(piece);
    }
    join_gaps_to_replacements(&mut cases);
    cases.into_iter().filter(|case| !case.is_empty()).map(finding).collect()
}

/// A value that one check finds missing may be what another would put in place of a wrong one.
fn join_gaps_to_replacements(cases: &mut [Vec<Scored>]) {
    let (mut replacements, mut gaps) = (FxHashMap::default(), Vec::new());
    for (at, case) in cases.iter().enumerate() {
        for edit in case.iter().flat_map(|(evidence, _)| &evidence.edits) {
            match edit.action() {
                Action::Add(fact) => gaps.push((at, fact.terms())),
                Action::Replace(fact, new) => {
                    replacements.insert([fact.subject(), fact.property(), new], at);
                }
                _ => {}
            }
        }
    }
    let joined = gaps.iter().filter_map(|(gap, fact)| Some((*gap, *replacements.get(fact)?)));
    for (gap, replacement) in Vec::from_iter(joined) {
        if gap != replacement {
            let mut pieces = std::mem::take(&mut cases[gap]);
            pieces.iter_mut().for_each(|(evidence, _)| evidence.edits.clear());
            cases[replacement].append(&mut pieces);
        }
    }
}

/// A diagnosis gives the group and the fix, however sure its symptoms are.
fn finding(mut case: Vec<Scored>) -> Finding {
    let score = score::of_all(case.iter().map(|(evidence, score)| (evidence, *score)));
    let basis = score::basis_of(&case[0].0);
    // A gap that the wrong value leaves elsewhere is a symptom too.
    let home = case[0].0.sites.first().cloned();
    case.sort_by_key(|(it, _)| (it.sites.first() != home.as_ref(), !it.is_diagnosis()));
    let pieces = || case.iter().map(|(evidence, _)| evidence);
    let leader = &case[0].0;
    // To know the right value is better than to drop the wrong one.
    let only_removes =
        |it: &&Vec<Edit>| it.iter().all(|it| matches!(it.action(), Action::Remove(_)));
    let fixes = pieces().map(|it| &it.edits).filter(|edits| !edits.is_empty());
    let reasons = pieces().flat_map(|it| match &it.reasons[..] {
        [] if std::ptr::eq(it, leader) => std::slice::from_ref(&it.claim),
        reasons => reasons,
    });
    let reasons = distinct(reasons.cloned());
    let witnesses = pieces().find_map(|it| it.witnesses.as_ref());
    let edits = fixes.min_by_key(only_removes).cloned().unwrap_or_default();
    let others = pieces().filter(|it| it.sites.first() == home.as_ref());
    let others = others.flat_map(|it| {
        it.edits
            .iter()
            .filter(|_| it.edits.len() == 1)
            .filter_map(new_value)
            .chain(&it.alternatives)
    });
    let alternatives = others.filter(|&it| edits.iter().filter_map(new_value).all(|new| new != it));
    Finding::new(Particulars {
        kind: leader.code.clone(),
        group: leader.claim.clone(),
        place: leader.sites.first().map(Site::place).unwrap_or_default(),
        grounds: distinct(pieces().map(ground)),
        score,
        basis,
        severity: pieces().map(|it| it.severity).max().unwrap_or_default(),
        reasons,
        witnesses: witnesses.iter().flat_map(|it| it.terms()).take(WITNESSES_KEPT).collect(),
        alternatives: distinct(alternatives.cloned()),
        other_claims: distinct(
            pieces().map(|it| &it.claim).filter(|it| **it != leader.claim).cloned(),
        ),
        edits,
        ..Particulars::default()
    })
}

fn new_value(edit: &Edit) -> Option<&Term> {
    if let Action::Replace(_, new) = edit.action() { Some(new) } else { None }
}

fn ground(evidence: &Evidence) -> Ground {
    let mut places: Vec<_> = evidence.sites.iter().map(Site::place).collect();
    places.sort_unstable();
    Ground { code: evidence.code.clone(), places }
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    items.for_each(|item| kept.extend((!kept.contains(&item)).then_some(item)));
    kept
}
