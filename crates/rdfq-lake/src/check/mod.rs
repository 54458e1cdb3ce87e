//! Enforcement: rdfq-dc's checker for denials within a table, and hash joins for the rest.

mod joins;
mod report;
mod rows;
mod rules;

pub use report::{Report, Violation};
pub(crate) use rules::rules_for;

use crate::constraint::Constraint;
use crate::dataset::Dataset;
use crate::schema::Schema;
use joins::Joins;
use rayon::prelude::*;
use rdfq_core::internal::Stop;
use rdfq_core::{Control, Error, Graph};
use rows::Rows;

/// Finds the rows of a lake that break its schema, in time that is linear in the size of its joins.
///
/// ```
/// use rdfq_core::{Graph, Verdict};
/// use rdfq_lake::{Check, Schema};
///
/// let text = r#"DATASET parts FROM "parts.csv"
///     ENTITY Parts (id) unique(id, Parts) MAP Parts (id) FROM parts"#;
/// let schema = Schema::parse("parts.lake", text)?;
/// let report = Check::new().run(&schema, |_| Graph::from_rows(&["id"], [["A"], ["A"]]))?;
/// assert_eq!(report.verdict(), Verdict::Violates);
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Check {
    control: Control,
}

impl Check {
    /// A check with no time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the control. Constraints that its time limit leaves unchecked are left out of the
    /// report, which is then incomplete.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control }
    }

    /// Checks every constraint. `load` gives each data set, as a graph of its own.
    pub fn run(
        &self,
        schema: &Schema,
        mut load: impl FnMut(&Dataset) -> Result<Graph, Error>,
    ) -> Result<Report, Error> {
        let bind = |dataset| Rows::new(schema, dataset, load(dataset)?);
        let lake = schema.datasets.iter().map(bind).collect::<Result<Vec<_>, _>>()?;
        self.control.report("checking the lake", 0, None);
        let (mut drafts, mut others) = (Vec::new(), Vec::new());
        for (position, Constraint { form, .. }) in schema.constraints.iter().enumerate() {
            match rules::draft(form, &lake[form.rows.selection.datasets[0]]) {
                Some(draft) => drafts.push((position, draft)),
                None => others.push(position),
            }
        }
        let by_joins = || {
            let forms = others.iter().map(|&position| &schema.constraints[position].form);
            let joins = Joins::new(&lake, forms);
            let broken = |position: usize| {
                let Constraint { form, .. } = &schema.constraints[position];
                (position, joins.violations(form, &self.control))
            };
            others.par_iter().map(|&position| broken(position)).collect::<Vec<_>>()
        };
        let (joined, ruled) =
            rayon::join(by_joins, || rules::check(schema, &drafts, &lake, &self.control));
        let (mut outcomes, mut incomplete) = (ruled?, None);
        outcomes.extend(joined);
        outcomes.sort_by_key(|&(position, _)| position);
        let mut broken = Vec::new();
        for (position, outcome) in outcomes {
            match outcome {
                Ok(rows) => broken.push((position, rows)),
                Err(Stop::Budget(reason)) => {
                    let reason = format!("{}: {reason}", schema.constraints[position].text);
                    incomplete = Some(Stop::Budget(reason).into_incomplete()?);
                }
                Err(stop) => incomplete = Some(stop.into_incomplete()?),
            }
        }
        Ok(Report::new(schema, &lake, broken, incomplete))
    }
}

/// The position of a constraint, and the rows of its first data set that break it.
type Outcome = (usize, Result<Vec<u32>, Stop>);
