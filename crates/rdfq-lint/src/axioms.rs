//! The ontology's own detector, as a part of lint.

use crate::Check;
use crate::data::Data;
use crate::fault::Site;
use crate::structure::identifiers;
use rdfq_check::{BoxError, Context, Detector, Dossier, Evidence, Site as Place};
use std::cell::LazyCell;

pub(crate) struct Axioms {
    pub switched_off: Vec<Check>,
}

impl Detector for Axioms {
    fn code(&self) -> &str {
        "axioms"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        let data = Data::new(context, &self.switched_off);
        let shared_identifiers = LazyCell::new(|| {
            let faults = identifiers::faults(&data).into_iter();
            let facts = faults
                .filter_map(|it| if let Site::Triple(fact) = it.site { Some(fact) } else { None });
            rustc_hash::FxHashSet::from_iter(facts.map(|it| data.triple(it)))
        });
        let is_told = |place: &Place| matches!(place, Place::Value(fact) if shared_identifiers.contains(fact));
        let is_wanted = |seen: &Evidence| match Check::named(seen.code()) {
            Some(check) if !data.runs(check) => false,
            Some(Check::SharedKey) => !seen.sites().iter().any(is_told),
            _ => true,
        };
        let (breaches, incomplete) = context.ontology().breaches();
        dossier.extend(breaches.into_iter().filter(is_wanted));
        incomplete.into_iter().for_each(|it| dossier.mark_incomplete(it));
        Ok(())
    }
}
