//! Estimates as rows of a pipeline.

use super::anchoring::Naming;
use super::{Estimate, Estimator};
use crate::lineage;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type, Value};
use rdfq_core::{BoxError, Term};

pub(super) fn columns() -> Schema {
    let texts = ["subject_name", "document", "sentence"].into_iter();
    let schema = texts.fold(lineage::fact_columns(), |schema, name| schema.with(name, Type::Text));
    schema.with("start", Type::Integer).with("end", Type::Integer)
}

/// The values of [`columns`], unless the estimator declines. One sentence stands for all the evidence.
pub(super) fn row(
    estimate: &Estimate,
    subject: Option<Term>,
    property: &Term,
    stage: &str,
) -> Option<[Value; 11]> {
    let (value, Naming { document, span, sentence, .. }) =
        (estimate.value()?, estimate.naming.as_ref()?);
    Some([
        subject.into(),
        property.clone().into(),
        value.clone().into(),
        Value::Null,
        stage.into(),
        estimate.values()[0].1.into(),
        estimate.name().into(),
        estimate.documents()[*document].as_str().into(),
        sentence.as_str().into(),
        span.start.into(),
        span.end.into(),
    ])
}

impl RowStage for Estimator {
    fn requires(&self) -> Schema {
        Schema::new().with("name", Type::Text)
    }

    fn accepts(&self, _: &Schema) -> Result<(), BoxError> {
        Ok(self.check()?)
    }

    fn adds(&self) -> Schema {
        columns()
    }

    fn keeps(&self, column: &str) -> bool {
        column == "source"
    }

    fn process(&self, given: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let estimate = self.estimate(given.text("name")?)?;
        let declined = || format!("{}: {}", estimate.name(), estimate.reason().unwrap_or_default());
        Ok(out.extend(
            given,
            row(&estimate, None, &self.property, out.step()).ok_or_else(declined)?,
        )?)
    }
}
