//! Which checks to run, and running them.

use crate::column::Column;
use crate::data::Data;
use crate::{Check, cells, formats, missing, names, numbers, rows, text};
use rayon::prelude::*;
use rdfq_check::{BoxError, Context, Detector, Dossier, Evidence};
use std::sync::Arc;

const OF_A_COLUMN: [fn(&Data<'_>, &Column<'_>) -> Vec<Evidence>; 9] = [
    missing::doubts,
    formats::amounts::doubts,
    formats::answers::doubts,
    formats::dates::doubts,
    formats::digits::doubts,
    formats::emails::doubts,
    formats::patterns::doubts,
    numbers::slips::doubts,
    text::variants::doubts,
];

const OF_A_PART: [fn(&Data<'_>) -> Vec<Evidence>; 5] =
    [text::doubts, names::doubts, numbers::points::doubts, cells::doubts, rows::doubts];

/// The checks of values. The [crate's page](crate) has an example.
#[derive(Clone, Debug, Default)]
pub struct Values {
    switched_off: Vec<Check>,
}

impl Values {
    /// Every check.
    pub fn new() -> Self {
        Self::default()
    }

    /// Switches a check off, and its fixes with it.
    #[must_use]
    pub fn without(mut self, check: Check) -> Self {
        self.switched_off.push(check);
        self
    }

    pub(crate) fn runs(&self, check: Check) -> bool {
        !self.switched_off.contains(&check)
    }

    /// The checks that are on.
    pub fn detectors(&self) -> Vec<Arc<dyn Detector>> {
        vec![Arc::new(Pass(self.clone()))]
    }
}

struct Pass(Values);

impl Pass {
    fn doubts(&self, context: &Context) -> Vec<Evidence> {
        let data = &Data::new(context, &self.0);
        let is_on_time = || context.control().check().is_ok();
        let of_column = |column| {
            OF_A_COLUMN.iter().filter(|_| is_on_time()).flat_map(move |it| it(data, column))
        };
        let (mut doubts, more): (Vec<_>, Vec<_>) = rayon::join(
            || OF_A_PART.par_iter().filter(|_| is_on_time()).flat_map_iter(|it| it(data)).collect(),
            || data.columns.par_iter().flat_map_iter(of_column).collect(),
        );
        doubts.extend(more);
        doubts.retain(|it| Check::named(it.code()).is_some_and(|check| self.0.runs(check)));
        doubts
    }
}

impl Detector for Pass {
    fn code(&self) -> &str {
        "values"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        let doubts: Vec<_> = context
            .parts()
            .par_iter()
            .filter(|it| it.control().check().is_ok())
            .flat_map(|it| self.doubts(it))
            .collect();
        dossier.extend(doubts);
        if let Err(stop) = context.control().check() {
            dossier.mark_incomplete(stop.into_incomplete()?);
        }
        Ok(())
    }
}
