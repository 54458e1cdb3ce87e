//! The ordinary audit, on the sample and on each piece.

use super::job::{Job, Scope};
use super::letter::{Kind, Letter, of_kind};
use super::piece;
use crate::Audit;
use crate::audit::{Gathered, MIN_SCORE};
use rdfq_check::internal::Packed;
use rdfq_check::{Context, Evidence, Site};
use rdfq_core::path::internal::Reach;
use rdfq_core::{Error, Graph};
use rdfq_dc::Rule;
use rdfq_lint::{Check as LintCheck, Lint};
use rdfq_shacl::Shapes;
use rdfq_values::{Check as ValueCheck, Values};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Whether a value is rare enough to doubt cannot be told from a piece.
const OUTLIER: &str = "outlier";
/// The checks that need only an entity's own triples, and what is usual in a sample.
const LINT: [LintCheck; 14] = {
    use LintCheck::*;
    [
        MistypedNamespace,
        UnknownTerm,
        IllTyped,
        InvalidLanguageTag,
        UnknownLanguage,
        OuterWhiteSpace,
        ControlCharacter,
        GarbledText,
        HtmlEntity,
        Placeholder,
        MissingScheme,
        InvisibleCharacter,
        InvalidIri,
        LabelClash,
    ]
};
const VALUES: &[ValueCheck] = {
    use ValueCheck::*;
    &[
        MisspeltWord,
        StraySpace,
        UnbalancedBracket,
        MarkupDebris,
        MixedScripts,
        DisguisedMissing,
        NumberAsText,
        DateFormat,
        SerialDate,
        LostZeros,
        RoundedCode,
        StrayFormat,
        MalformedEmail,
        Synonym,
        SignSlip,
    ]
};

/// What the sample follows.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Learnt {
    pub rules: String,
    shapes: String,
    /// The keys of the properties that they follow back from an entity, and on from its neighbours.
    pub backward: BTreeSet<String>,
    pub onward: BTreeSet<String>,
    pub incomplete: Option<String>,
}

impl Learnt {
    pub fn shapes(&self) -> Result<Shapes, Error> {
        Shapes::from_graph(&Graph::from_turtle(&self.shapes)?)
    }

    fn note(&mut self, reach: &Reach) {
        for (depth, links) in reach.steps.iter().enumerate() {
            for (property, is_forward) in links {
                let list = if *is_forward { &mut self.onward } else { &mut self.backward };
                list.extend(
                    property
                        .iter()
                        .filter(|_| depth > 0 || !is_forward)
                        .map(|it| it.as_ref().key().into()),
                );
            }
        }
    }
}

/// What one piece has against its entities.
#[derive(Serialize, Deserialize)]
pub(super) struct Case {
    pub evidence: Vec<Packed>,
    pub incomplete: Option<String>,
}

/// The kinds of finding that no piece looks for.
pub(super) fn left_out() -> impl Iterator<Item = &'static str> {
    // The others are about the form of files and tables, or the reader has refused them.
    let is_about_files = |it: &LintCheck| {
        matches!(
            it,
            LintCheck::MisfitCell
                | LintCheck::RelativeIri
                | LintCheck::Skipped
                | LintCheck::ShortRow
        )
    };
    let lint = LintCheck::ALL.iter().filter(move |it| !LINT.contains(it) && !is_about_files(it));
    let values = ValueCheck::ALL.iter().filter(|it| !VALUES.contains(it));
    ["duplicate", OUTLIER, "orphan", "unlike-reference"]
        .into_iter()
        .chain(lint.map(|it| it.name()))
        .chain(values.map(|it| it.name()))
}

fn audit() -> Audit {
    let lint = LintCheck::ALL.iter().copied().filter(|it| !LINT.contains(it));
    let values = ValueCheck::ALL.iter().copied().filter(|it| !VALUES.contains(it));
    let mut audit = Audit::new()
        .with_lint(lint.fold(Lint::new(), Lint::without))
        .with_values(values.fold(Values::new(), Values::without));
    audit.is_of_a_piece = true;
    audit
}

pub(super) fn discover(job: &Job, letters: &[Letter<'_>]) -> Result<Learnt, Error> {
    let placing = job.placing;
    let sample = piece::piece(job, letters, move |key| placing.piece(Scope::Sample, key).is_some());
    let Gathered { dossier, repairer, discovered } = audit().gather(&Context::new(&sample))?;
    let (mut rules, mut shapes, mut learnt) = (Vec::new(), Vec::new(), Learnt::default());
    let unwritten = |cause| Error::io("the sample's rules and shapes", cause);
    if let Some(found) = repairer.rules() {
        found.write_dc(&mut rules).map_err(unwritten)?;
        learnt.note(&rdfq_dc::internal::reach(found, &sample)?);
    }
    if let Some(found) = discovered {
        found.write_turtle(&mut shapes).map_err(unwritten)?;
        learnt.note(&rdfq_shacl::internal::reach(found.shapes())?);
    }
    let [rules, shapes] = [rules, shapes].map(|it| String::from_utf8_lossy(&it).into_owned());
    Ok(Learnt {
        rules,
        shapes,
        incomplete: dossier.incomplete().map(ToString::to_string),
        ..learnt
    })
}

pub(super) fn judge(job: &Job, here: u32, letters: &[Letter<'_>]) -> Result<Case, Error> {
    let [visits, leaves] = [Kind::Visit, Kind::Leave].map(|kind| {
        let rows = |it: &Letter<'_>| {
            Vec::from_iter(it.rows().map(|[node, rule]| (it.term(node).to_term(), rule)))
        };
        FxHashSet::from_iter(of_kind(letters, kind).flat_map(rows))
    });
    let visitors =
        FxHashSet::<String>::from_iter(visits.iter().map(|it| it.0.as_ref().key().into()));
    let placing = job.placing;
    let graph =
        piece::piece(job, letters, move |key| placing.home(key) == here || visitors.contains(key));
    let rules = job.all_rules(&graph)?;
    let audit = audit().with_rules(job.standing(&rules)).with_shapes(job.learnt.shapes()?);
    let dossier = audit.gather(&Context::new(&graph))?.dossier;
    let numbers = FxHashMap::from_iter((&rules).into_iter().map(Rule::text).zip(0..));
    let is_judged_here = |evidence: &&Evidence| {
        let entity = match evidence.sites().first() {
            Some(Site::Value(fact) | Site::Property(fact)) => fact.subject(),
            Some(Site::Cell(entity, _) | Site::Entity(entity)) => entity,
            _ => return true,
        };
        let key = entity.as_ref().key();
        let rule = numbers.get(evidence.claim());
        let is_in =
            |list: &FxHashSet<_>| rule.is_some_and(|&it| list.contains(&(entity.clone(), it)));
        is_in(&visits)
            || placing.home(key) == here && !is_in(&leaves) && !piece::is_of_the_outline(key)
    };
    // Two weak pieces of evidence can make one finding.
    let evidence = dossier
        .evidence()
        .iter()
        .filter(|it| it.code() != OUTLIER)
        .filter(is_judged_here)
        .filter_map(|it| Packed::of(it, MIN_SCORE / 2.0));
    Ok(Case {
        evidence: evidence.collect(),
        incomplete: dossier.incomplete().map(ToString::to_string),
    })
}
