//! The checks as detectors. Those that mend the same term share one, so that it gets one fix.

use crate::data::{Data, is_about_a_term};
use crate::fault::{self, Fault};
use crate::structure::{hierarchies, identifiers, inverses};
use crate::{Check, axioms, cubes, iris, links, literals, skos, vocabulary};
use rdfq_check::{BoxError, Context, Control, Detector, Dossier, Evidence};
use std::sync::Arc;

#[derive(Clone, Copy)]
enum Reach {
    Whole,
    /// It asks what is usual, which unrelated data must not sway.
    EachPart,
}

type Find = fn(&Data<'_>) -> Vec<Fault>;

/// Where two would mend one term, the earlier one does.
const PASSES: &[(&str, Reach, Find)] = &[
    ("vocabulary", Reach::Whole, vocabulary::faults),
    ("literals", Reach::Whole, literals::faults),
    ("cells", Reach::Whole, literals::cells::faults),
    ("iris", Reach::Whole, iris::faults),
    ("hierarchies", Reach::EachPart, hierarchies::faults),
    ("replaced-links", Reach::Whole, links::replaced::faults),
    ("undescribed-links", Reach::Whole, links::undescribed::faults),
    ("inverses", Reach::EachPart, inverses::faults),
    ("identifiers", Reach::EachPart, identifiers::faults),
];

/// Those that ask the ontology, and never for the parts of the data.
const ONTOLOGY_PASSES: &[(&str, Reach, Find)] = &[
    ("labels", Reach::Whole, skos::faults),
    ("cubes", Reach::Whole, cubes::faults),
    ("deprecated-terms", Reach::Whole, vocabulary::deprecated::faults),
    ("mixed-namespaces", Reach::Whole, vocabulary::mixed::faults),
];

/// Two lists that share no work, and so can run side by side.
pub(crate) fn all(switched_off: &[Check], control: &Control) -> [Vec<Arc<dyn Detector>>; 2] {
    let pass = |&(code, reach, find)| -> Arc<dyn Detector> {
        let (switched_off, control) = (switched_off.to_vec(), control.clone());
        Arc::new(Pass { code, reach, find, switched_off, control })
    };
    let reading: Arc<dyn Detector> = Arc::new(Reading { switched_off: switched_off.to_vec() });
    let axioms: Arc<dyn Detector> =
        Arc::new(axioms::Axioms { switched_off: switched_off.to_vec() });
    [
        PASSES.iter().map(pass).chain([reading]).collect(),
        ONTOLOGY_PASSES.iter().map(pass).chain([axioms]).collect(),
    ]
}

struct Pass {
    code: &'static str,
    reach: Reach,
    find: Find,
    switched_off: Vec<Check>,
    /// The lint's own, which holds also in an audit that has another.
    control: Control,
}

impl Detector for Pass {
    fn code(&self) -> &str {
        self.code
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        if let Err(stop) = self.control.check() {
            dossier.mark_incomplete(stop.into_incomplete()?);
            return Ok(());
        }
        let contexts = match self.reach {
            Reach::Whole => std::slice::from_ref(context),
            Reach::EachPart => context.parts(),
        };
        for context in contexts {
            let data = Data::new(context, &self.switched_off);
            let mut faults = (self.find)(&data);
            faults.retain(|fault| data.runs(fault.check));
            dossier.extend(fault::evidence(&data, &faults));
            data.incomplete.get().into_iter().for_each(|it| dossier.mark_incomplete(it));
        }
        Ok(())
    }
}

/// What the reader saw of the files, and no triple shows.
struct Reading {
    switched_off: Vec<Check>,
}

impl Detector for Reading {
    fn code(&self) -> &str {
        "reading"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        for finding in context.graph().load_findings() {
            let check = Check::named(finding.kind());
            if !check.is_some_and(|it| is_about_a_term(it) || self.switched_off.contains(&it)) {
                let seen = Evidence::new(finding.kind(), finding.group())
                    .with_severity(finding.severity());
                // Only the reader knows how many rows of that table are short.
                let is_usual = check == Some(Check::ShortRow) && finding.score() < 0.5;
                let seen = if is_usual { seen.with_estimate(finding.score()) } else { seen };
                dossier.push(finding.reasons().iter().fold(seen, Evidence::with_reason));
            }
        }
        Ok(())
    }
}
