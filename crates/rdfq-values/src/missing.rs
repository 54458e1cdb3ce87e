//! Values that stand for none.

use crate::Check;
use crate::column::{Case, Column};
use crate::data::Data;
use rdfq_check::prose::thousands;
use rdfq_check::{Edit, Evidence, Meaning};

pub(crate) fn doubts(data: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    let mut doubts = Vec::new();
    for &value in &column.stand_ins {
        // However it is written, and in whichever column, one number is one convention.
        let shown =
            column.number(value).map_or_else(|| data.context.label(value), |it| it.to_string());
        let uses = column.uses(value);
        let claim = format!("{shown} stands for a missing value");
        let (ground, chance) = match data.context.meaning(value) {
            Meaning::Number(_) | Meaning::Time => ("it lies apart from all the others", 0.9),
            // R writes every missing value so, and most readers of tables know it.
            _ if data.context.text(value) == "NA" => {
                ("the others are numbers, dates or codes", 0.3)
            }
            // A word that many have is the table's own way to say so, and misleads fewer readers.
            _ if 50 * uses > column.len() => ("the others are numbers, dates or codes", 0.45),
            _ => ("the others are numbers, dates or codes", 0.85),
        };
        let reason = format!(
            "it is {} of the {} values of {}, and {ground}",
            thousands(uses),
            thousands(column.len()),
            column.name
        );
        let case = Case { check: Check::DisguisedMissing, claim, reason, chance, new: None };
        let removals = column.cells_with(value).map(|cell| Edit::remove(column.fact(cell)));
        if 2 * uses > column.len() {
            doubts.push(column.habit(&case, Some(value), removals));
        } else {
            let each = column.doubts(column.cells_with(value), &case).into_iter().zip(removals);
            doubts.extend(each.map(|(doubt, removal)| doubt.with_edit(removal)));
        }
    }
    doubts
}
