//! Rows that refer to a row which another table lacks.

use rdfq_check::internal::discovered_odds;
use rdfq_check::prose::thousands;
use rdfq_check::{BoxError, Context, Detector, Dossier, Evidence, Origin, Site};
use rdfq_profile::internal::near_inclusions;

/// The odds that an orphan is an error, where one row in 200 is one.
const USUAL_ODDS: f64 = 10.0;

pub(crate) struct Orphans;

impl Detector for Orphans {
    fn code(&self) -> &str {
        "orphan"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        if context.graph().store().provenance().tables.len() < 2 {
            return Ok(());
        }
        for key in near_inclusions(context.names())
            .iter()
            .filter(|it| it.from().table() != it.to().table())
        {
            let column =
                key.from().properties().first().and_then(|it| context.property(context.node(it)?));
            let (rows, orphans) =
                (column.map_or(0, |it| it.by_subject().keys().len()), key.exceptions().len());
            let odds = key.score() * discovered_odds(USUAL_ODDS, [rows, orphans]);
            let table = key.to().table().unwrap_or_default();
            let reason = format!(
                "no row of {table} has it, as one has for {} of the {}",
                thousands(rows - orphans),
                thousands(rows)
            );
            let doubt = Evidence::new(self.code(), key.to_string()).with_origin(Origin::Discovered);
            let doubt = doubt
                .with_counts(rows, orphans)
                .with_estimate(odds / (1.0 + odds))
                .with_reason(reason);
            dossier.extend(
                key.exceptions().iter().map(|it| doubt.clone().at(Site::Value(it.clone()))),
            );
        }
        Ok(())
    }
}
