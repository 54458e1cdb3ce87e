//! The findings, as the page's script takes them.

use super::details::Entities;
use super::fixes::Fixes;
use super::plots::{Marks, Plots};
use super::terms::Terms;
use crate::Report;
use rdfq_core::internal::Names;
use rdfq_core::{Finding, Fix, Safety, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// The first of each group get their details before the rest of any group.
const FIRST_OF_GROUP: usize = 10;
const MOST_DETAILED: usize = 10_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    id: &'a str,
    group: usize,
    score: f64,
    place: [Option<usize>; 3],
    /// What the fix does at that place, and with which term.
    fix: Option<(&'static str, Option<usize>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    edits: Vec<usize>,
    fact: Option<usize>,
    reasons: Vec<&'a String>,
    at: Option<String>,
    #[serde(skip_serializing_if = "is_unspelt")]
    spellings: &'a [Option<Box<str>>; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    alternatives: Vec<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    claims: &'a [String],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_safe: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_new: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details<'a>>,
}

fn is_unspelt(spellings: &[Option<Box<str>>; 2]) -> bool {
    spellings.iter().all(Option::is_none)
}

#[derive(Serialize)]
struct Details<'a> {
    kind: &'a str,
    line: Option<&'a str>,
    witnesses: Vec<usize>,
    marks: Option<Marks>,
}

#[derive(Serialize)]
pub(super) struct Listing<'a> {
    findings: Vec<Row<'a>>,
    terms: Vec<Term>,
    labels: Vec<String>,
    entities: Entities,
    plots: Plots,
    #[serde(flatten)]
    fixes: Fixes,
}

impl<'a> Listing<'a> {
    pub fn of(report: &'a Report, names: &Names) -> Self {
        let (list, mut terms, mut fixes) =
            (report.list(), Terms::default(), Fixes::new(&report.graph));
        let group_of =
            FxHashMap::from_iter(list.groups().iter().enumerate().map(|(at, it)| (it.text(), at)));
        let new = FxHashSet::from_iter(
            report.changes().iter().flat_map(|it| it.new_findings()).map(Finding::id),
        );
        let row = |finding: &'a Finding| Row {
            id: finding.id(),
            group: group_of[finding.group()],
            score: (finding.score() * 1000.0).round() / 1000.0,
            place: finding
                .particulars()
                .place
                .each_ref()
                .map(|it| it.as_ref().map(|it| terms.number(it))),
            fix: finding.fix().map(|fix| match fix {
                Fix::SetValue(new) => ("value", Some(terms.number(new))),
                Fix::SetProperty(new) => ("property", Some(terms.number(new))),
                Fix::SetEntity(new) => ("entity", Some(terms.number(new))),
                Fix::RemoveValue => ("remove", None),
                _ => ("elsewhere", None),
            }),
            edits: finding.edits().iter().map(|it| fixes.edit(it, &mut terms)).collect(),
            fact: fixes.own_fact(finding, &mut terms),
            reasons: finding.reasons().iter().chain(finding.origins()).collect(),
            at: finding.location().map(ToString::to_string).or(finding.source().map(Into::into)),
            spellings: &finding.particulars().spellings,
            alternatives: finding
                .particulars()
                .alternatives
                .iter()
                .map(|it| terms.number(it))
                .collect(),
            claims: &finding.particulars().other_claims,
            is_safe: finding.safety() == Some(Safety::Safe),
            is_new: new.contains(finding.id()),
            details: None,
        };
        let mut findings = Vec::from_iter(list.iter().map(row));
        fixes.finish(&mut terms);
        if report.whole.is_none() {
            fixes.anchor(&mut terms);
        }

        let (mut entities, mut plots, mut seen) =
            (Entities::default(), Plots::default(), vec![0; group_of.len()]);
        let mut turns = Vec::from_iter(list.iter().zip(&mut findings));
        turns.sort_by_cached_key(|(_, row)| {
            seen[row.group] += 1;
            (!row.is_new, seen[row.group] > FIRST_OF_GROUP)
        });
        for (finding, row) in turns.into_iter().take(MOST_DETAILED) {
            if !entities.has_room() {
                break;
            }
            finding
                .entity()
                .into_iter()
                .chain(finding.witnesses())
                .for_each(|it| entities.describe(it, names, &mut terms));
            row.details = Some(Details {
                kind: finding.kind(),
                line: finding.location().map(|it| it.excerpt()),
                witnesses: finding.witnesses().iter().map(|it| terms.number(it)).collect(),
                marks: report.whole.is_none().then(|| plots.marks(finding, names)).flatten(),
            });
        }
        Self { findings, labels: terms.labels(names), terms: terms.list, entities, plots, fixes }
    }
}
