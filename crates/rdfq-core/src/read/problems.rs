//! What is wrong with some input, and how that becomes a finding.

use super::options::MAX_DEPTH;
use crate::findings::{Particulars, Severity};
use crate::graph::{Store, TermId};
use crate::{Finding, Location, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Counted from 1, the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub line: u64,
    pub column: u64,
}

/// `file:line:column`, as far as it is known.
pub(super) fn locate(name: &str, place: Option<Place>) -> String {
    place.map_or_else(|| name.into(), |Place { line, column }| format!("{name}:{line}:{column}"))
}

/// Why a statement cannot be read, at an offset in its chunk.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub at: usize,
    pub cause: Box<str>,
    /// Whether it ends the load even when invalid statements are skipped.
    pub is_fatal: bool,
}

impl Fault {
    pub fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into().into(), is_fatal: false }
    }

    pub fn fatal(at: usize, cause: impl Into<String>) -> Self {
        Self { is_fatal: true, ..Self::new(at, cause) }
    }

    pub fn too_deep(at: usize) -> Self {
        Self::fatal(at, format!("this is nested deeper than the limit of {MAX_DEPTH} levels"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Skipped,
    InvalidIri,
    InvalidLanguageTag,
    RelativeIri,
    ShortRow,
    /// One of so many that the table is written so on purpose.
    UsualShortRow,
}

impl Kind {
    fn finding(self, reason: String, place: [Option<Term>; 3]) -> Finding {
        const SHORT_ROW: &str = "A row has fewer cells than the header";
        let (kind, group, score) = match self {
            Self::Skipped => ("skipped", "Some input is broken, and was skipped", 1.0),
            Self::InvalidIri => ("invalid-iri", "An IRI is not valid", 0.95),
            Self::InvalidLanguageTag => {
                ("invalid-language-tag", "A language tag is not valid", 0.95)
            }
            Self::RelativeIri => ("relative-iri", "A file has relative IRIs and no base", 0.5),
            Self::ShortRow => ("short-row", SHORT_ROW, 0.7),
            Self::UsualShortRow => ("short-row", SHORT_ROW, 0.2),
        };
        let severity = match self {
            Self::RelativeIri => Severity::Hint,
            Self::ShortRow | Self::UsualShortRow => Severity::Warning,
            _ => Severity::Error,
        };
        let headline = Vec::from_iter(place.iter().flatten().map(Term::to_string)).join(" · ");
        let (kind, group, reasons) = (kind.into(), group.into(), vec![reason]);
        let unset = Particulars::default();
        Finding::new(Particulars {
            kind,
            group,
            place,
            score,
            severity,
            reasons,
            headline,
            ..unset
        })
    }
}

/// Something wrong that did not stop the load.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Problem {
    pub place: Option<Place>,
    pub kind: Kind,
    pub cause: String,
    /// A poor term is reported once, at its first place, and only if it is in the graph.
    pub term: Option<Term>,
}

/// The start of some text from the input, on one line and fit for a terminal.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let end = text.char_indices().nth(LONGEST).map_or(text.len(), |(at, _)| at);
    let shown = text[..end].split_whitespace().collect::<Vec<_>>().join(" ");
    let more = if text[end..].trim_start().is_empty() { "" } else { "…" };
    shown.replace(char::is_control, "\u{fffd}") + more
}

/// Words the problems of each named source, which are in order.
pub(super) fn findings(store: &Store, sources: Vec<(String, Vec<Problem>)>) -> Vec<Finding> {
    let problems = sources.iter().flat_map(|(_, problems)| problems);
    let uses = first_uses(store, problems.filter_map(|problem| store.id(problem.term.as_ref()?)));
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for (name, problems) in sources {
        for problem in problems {
            let reason = format!("{}: {}", locate(&name, problem.place), problem.cause);
            let Some(term) = problem.term else {
                let mut finding = problem.kind.finding(reason, [None, None, None]);
                finding.particulars_mut().location = problem
                    .place
                    .map(|it| Location::new(&name, [it.line, it.column], String::new()));
                findings.push(finding);
                continue;
            };
            if let Some(id) = store.id(&term).filter(|&id| reported.insert(id)) {
                let place = uses[&id].map(|id| id.map(|id| store.term(id).to_term()));
                findings.push(problem.kind.finding(reason, place));
            }
        }
    }
    findings
}

/// The entity, property and value that show each term best, whatever the order of the input.
fn first_uses(
    store: &Store,
    terms: impl Iterator<Item = TermId>,
) -> FxHashMap<TermId, [Option<TermId>; 3]> {
    let as_entity_or_property = |id| match store.property(id) {
        Some(_) => [None, Some(id), None],
        None => [Some(id), None, None],
    };
    let mut uses: FxHashMap<_, _> = terms.map(|id| (id, as_entity_or_property(id))).collect();
    if !uses.is_empty() {
        for triple in store.triples() {
            if let Some(shown) = uses.get_mut(&triple[2]).filter(|shown| shown[2].is_none()) {
                *shown = triple.map(Some);
            }
        }
    }
    uses
}
