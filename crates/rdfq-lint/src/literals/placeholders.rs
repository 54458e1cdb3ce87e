//! Values that only say that the value is missing.

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use rdfq_check::Node;
use rdfq_core::read::ColumnType;

/// A mark that so many cells of a column have is how the table says that it does not know.
const CONVENTIONAL: usize = 5;

pub(super) fn faults(data: &Data<'_>, placeholder: Node) -> Vec<Fault> {
    let text = data.text(placeholder).trim();
    let group = match text {
        "" => "Empty text stands for a missing value".into(),
        text => format!("“{}” stands for a missing value", text.to_uppercase()),
    };
    let mut faults = Vec::new();
    for property in data.properties() {
        let entities = property.by_object().get(placeholder);
        let is_convention = entities.len() >= CONVENTIONAL
            && data.column_type(property.node()).is_some_and(|it| may_be_meant(text, it));
        faults.extend(entities.iter().map(|&entity| {
            let site = Site::Triple([entity, property.node(), placeholder]);
            let fault = Fault::new(Check::Placeholder, site, &group);
            let fault = Fault { doubt: f64::from(is_convention), ..fault };
            // A question mark may record a doubt, which removing it would lose.
            if text.contains('?') { fault } else { fault.removed() }
        }));
    }
    faults
}

/// A database writes `NULL` on purpose. `#N/A` is a failed formula, and `N/A` among numbers keeps
/// most programs from reading them.
fn may_be_meant(text: &str, column: ColumnType) -> bool {
    text.contains('?')
        || ["NULL", "\\N"].contains(&text)
        || column == ColumnType::Text && text.eq_ignore_ascii_case("n/a")
}
