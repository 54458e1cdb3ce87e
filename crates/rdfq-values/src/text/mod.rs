//! Faults inside text. Those of one value are mended in turn, so that it gets one fix.

mod brackets;
mod markup;
mod scripts;
mod spacing;
mod spelling;
pub(crate) mod variants;
mod vocabulary;

use crate::Check;
use crate::column::{Case, Column};
use crate::data::Data;
use rayon::prelude::*;
use rdfq_check::{Edit, Evidence, Node, Role};
use spelling::Speller;

/// How much of a text is shown on either side of a fault.
const SHOWN: usize = 16;
/// A value that so many have, all with one fault of form, gets one finding.
const HABIT: usize = 5;

/// A fault, with the text as it is without it, if that is known.
struct Flaw {
    check: Check,
    claim: &'static str,
    reason: String,
    chance: f64,
    mended: Option<String>,
}

type Find = fn(&str) -> Option<Flaw>;

/// Each check, and the share of a column's texts past which what it sees is their convention.
const OF_FORM: [(Find, f64); 6] = [
    (markup::flaw, 0.02),
    (spacing::outer, 0.5),
    (spacing::unbreakable, 0.02),
    (spacing::doubled, 0.2),
    (scripts::flaw, 0.2),
    (brackets::flaw, 0.05),
];

pub(crate) fn doubts(data: &Data<'_>) -> Vec<Evidence> {
    let columns: Vec<_> = data.columns.iter().filter(|it| it.texts().next().is_some()).collect();
    let speller = data.runs(Check::MisspeltWord).then(|| Speller::new(&columns));
    columns.par_iter().flat_map_iter(|column| of_column(data, column, speller.as_ref())).collect()
}

fn of_column(data: &Data<'_>, column: &Column<'_>, speller: Option<&Speller<'_>>) -> Vec<Evidence> {
    let is_worded = matches!(column.role, Role::Name | Role::Prose | Role::Category);
    let texts: Vec<_> = column.texts().filter(|it| is_worded || it.1.contains(' ')).collect();
    let flaws = |&(value, text): &(Node, &str)| {
        let seen = OF_FORM.map(|(find, _)| find(text).is_some_and(|it| data.runs(it.check)));
        let is_misspelt = speller.is_some_and(|it| it.doubts(column, value));
        (seen.contains(&true) || is_misspelt).then_some((value, seen))
    };
    let flawed: Vec<_> = texts.par_iter().with_min_len(1024).filter_map(flaws).collect();
    let is_convention = |at: usize| {
        let seen = flawed.iter().filter(|it| it.1[at]).count();
        seen > 2 && seen as f64 > OF_FORM[at].1 * texts.len() as f64
    };
    let finds: Vec<_> =
        (0..OF_FORM.len()).filter(|&at| !is_convention(at)).map(|at| OF_FORM[at].0).collect();
    let mut doubts = Vec::new();
    for (value, _) in flawed {
        let (mut text, mut flaws) = (data.context.text(value).to_owned(), Vec::new());
        let mut take = |find: &dyn Fn(&str) -> Option<Flaw>| {
            if let Some(flaw) = find(&text).filter(|it| data.runs(it.check)) {
                flaw.mended.iter().for_each(|it| text.clone_from(it));
                flaws.push(flaw);
            }
        };
        finds.iter().for_each(|find| take(find));
        take(&|text| speller?.flaw(column, value, text));
        for Flaw { check, claim, reason, chance, mended } in flaws {
            let new = mended.map(|_| column.like(value, &text));
            let case = Case { check, claim: claim.to_owned(), reason, chance, new };
            if check == Check::MisspeltWord || column.uses(value) < HABIT {
                doubts.extend(column.doubts(column.cells_with(value), &case));
            } else {
                let edit = |cell| Some(Edit::replace(column.fact(cell), case.new.clone()?));
                doubts.push(column.habit(
                    &case,
                    Some(value),
                    column.cells_with(value).filter_map(edit),
                ));
            }
        }
    }
    doubts
}

/// The text round a byte, in quotes and on one line.
fn excerpt(text: &str, at: usize) -> String {
    let (start, end) =
        (text.floor_char_boundary(at.saturating_sub(SHOWN)), text.ceil_char_boundary(at + SHOWN));
    let [before, after] = [start > 0, end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
    format!("“{before}{}{after}”", text[start..end].replace(char::is_control, " "))
}

/// Whether it is a formula, a program or a table, whose spaces and brackets follow other rules.
fn is_code(text: &str) -> bool {
    text.contains(['\\', '{', '\t', '|']) || text.contains("</")
}
