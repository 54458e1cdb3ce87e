//! Classes and properties that have shrunk or vanished since the baseline or the rules were made.

use crate::Baseline;
use crate::census::Counts;
use rdfq_check::prose::thousands;
use rdfq_check::{BoxError, Context, Detector, Dossier, Evidence, Origin, Severity, Site};
use rdfq_core::internal::{local_name, rdf};
use rdfq_core::{Error, Graph, Term};
use rdfq_dc::{Rule, Rules};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub(crate) const DROP: &str = "drop";
/// A count drops sharply if it loses a fifth, and at least `LEAST_LOSS`.
const SHARP_DROP: f64 = 0.2;
const LEAST_LOSS: usize = 10;

pub(crate) struct Drops<'a> {
    baseline: Option<&'a Baseline>,
    /// Each property that the data has lost, and the rules that name it.
    vanished: BTreeMap<Term, Vec<&'a Rule>>,
}

impl<'a> Drops<'a> {
    /// Fails if a stated rule names a property that is not known to have been there: it is misspelt.
    pub fn new(
        graph: &Graph,
        baseline: Option<&'a Baseline>,
        rules: Option<&'a Rules>,
    ) -> Result<Self, Error> {
        let mut vanished = BTreeMap::<_, Vec<_>>::new();
        for rule in rules.into_iter().flatten() {
            for property in rule.lacking_in(graph) {
                let known = || baseline.iter().flat_map(|it| it.counts.properties.keys());
                let once = known().find(|it| *it == property.text());
                let once = once.or_else(|| known().find(|it| local_name(it) == property.text()));
                if once.is_none() && rule.origin() == Origin::Stated {
                    rule.check_properties(graph)?;
                }
                let rules =
                    vanished.entry(once.map_or(property.clone(), |it| Term::iri(it))).or_default();
                rules.extend((rules.last() != Some(&rule)).then_some(rule));
            }
        }
        Ok(Self { baseline, vanished })
    }
}

fn evidence(claim: &str, site: Site, reason: String) -> Evidence {
    Evidence::new(DROP, claim)
        .at(site)
        .with_severity(Severity::Error)
        .with_estimate(1.0)
        .with_reason(reason)
}

impl Detector for Drops<'_> {
    fn code(&self) -> &str {
        DROP
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        let names = context.names();
        for (property, rules) in &self.vanished {
            let reason = format!("the data no longer has {}", names.property(property));
            let seen =
                evidence("A property has vanished", Site::Column(property.clone(), None), reason);
            dossier.push(
                rules
                    .iter()
                    .map(|it| format!("“{it}” was not checked"))
                    .fold(seen, Evidence::with_reason),
            );
        }
        let Some(baseline) = self.baseline else { return Ok(()) };
        let (before, now, mut mended) =
            (&baseline.counts, Counts::of(context.graph()), FxHashMap::default());
        baseline.mended_terms().for_each(|iri| *mended.entry(iri).or_insert(0) += 1);
        for (before, now, is_class) in
            [(&before.classes, &now.classes, true), (&before.properties, &now.properties, false)]
        {
            for (iri, &before) in before {
                let (term, after) = (Term::iri(iri), now.get(iri).copied().unwrap_or(0));
                // What the baseline's own fixes took away is no loss.
                let excused =
                    mended.get(iri.as_str()).or_else(|| mended.get(term.column()?.as_str()));
                let loss = before.saturating_sub(after + excused.unwrap_or(&0));
                if loss < LEAST_LOSS
                    || (loss as f64) < SHARP_DROP * before as f64
                    || self.vanished.contains_key(&term)
                {
                    continue;
                }
                let (name, unit, site) = match is_class {
                    true => (
                        names.label(&term),
                        "instances",
                        Site::Column(Term::iri(rdf::TYPE), Some(term)),
                    ),
                    false => (names.property(&term), "values", Site::Column(term, None)),
                };
                let reason = format!(
                    "{name} had {} {unit} in the baseline, and has {}",
                    thousands(before),
                    thousands(after)
                );
                dossier.push(evidence("A count has dropped sharply", site, reason));
            }
        }
        Ok(())
    }

    fn heeds_time_limit(&self) -> bool {
        true
    }
}
