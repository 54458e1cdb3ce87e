//! Rules, shapes and outliers as detectors.

use crate::Repairer;
use crate::run::{CORRECTED, Weighed, run};
use rdfq_check::{BoxError, Context, Detector, Dossier};
use std::sync::{Arc, Mutex, PoisonError};

/// Each detector, and the codes of its evidence.
const CODES: [&[&str]; 4] =
    [&["rule"], &["shape"], &["outlier"], &[CORRECTED, "format", "suspect"]];

pub(crate) fn all(repairer: &Repairer) -> Vec<Arc<dyn Detector>> {
    let repairer = Arc::new(repairer.clone());
    let detector =
        |codes| Arc::new(Weighing { codes, repairer: repairer.clone() }) as Arc<dyn Detector>;
    CODES.map(detector).into()
}

struct Weighing {
    codes: &'static [&'static str],
    repairer: Arc<Repairer>,
}

/// What each repairer has made of one context.
#[derive(Default)]
struct Inferences(Mutex<Vec<(Arc<Repairer>, Arc<Weighed>)>>);

impl Detector for Weighing {
    fn code(&self) -> &str {
        self.codes[0]
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        let inferences = context.shared(Inferences::default);
        let inferences = || inferences.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = inferences()
            .iter()
            .find(|it| Arc::ptr_eq(&it.0, &self.repairer))
            .map(|it| it.1.clone());
        let weighed = match known {
            Some(weighed) => weighed,
            None => {
                let weighed = Arc::new(run(&self.repairer, context)?);
                inferences().push((self.repairer.clone(), weighed.clone()));
                weighed
            }
        };
        dossier
            .extend(weighed.evidence.iter().filter(|it| self.codes.contains(&it.code())).cloned());
        weighed.incomplete.iter().for_each(|reason| dossier.mark_incomplete(reason));
        Ok(())
    }

    fn heeds_time_limit(&self) -> bool {
        true
    }
}
