//! Two words for one answer.

use crate::Check;
use crate::column::{Case, Column, commonest};
use crate::data::Data;
use rdfq_check::prose::count;
use rdfq_check::{Evidence, Node, TermKind};

/// Each question's two answers, in each manner of writing them.
const QUESTIONS: [&[[&str; 2]]; 2] = [
    &[["yes", "no"], ["y", "n"], ["true", "false"], ["t", "f"], ["1", "0"]],
    &[["male", "female"], ["m", "f"], ["man", "woman"]],
];
const MOST_VALUES: usize = 16;

pub(crate) fn doubts(data: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    if !(3..=MOST_VALUES).contains(&column.distinct) {
        return Vec::new();
    }
    let mut doubts = Vec::new();
    for manners in QUESTIONS {
        let read = |(value, entities): (Node, &[Node])| {
            let text = Some(data.context.text(value))
                .filter(|_| data.context.kind(value) == TermKind::Literal)?;
            let at = manners.as_flattened().iter().position(|it| it.eq_ignore_ascii_case(text))?;
            Some((value, at / 2, at % 2, entities.len()))
        };
        let answers: Vec<_> = column.values().filter_map(read).collect();
        let Some((usual, cells)) = commonest(answers.iter().map(|it| (it.1, it.3))) else {
            continue;
        };
        let others = column.cells().count() - answers.iter().map(|it| it.3).sum::<usize>();
        // Beside other letters, T and F are codes of their own.
        if 10 * cells < 7 * column.cells().count()
            || 2 * answers.len() <= column.distinct
            || 50 * others > cells
        {
            continue;
        }
        for &(value, _, answer, _) in answers.iter().filter(|it| it.1 != usual) {
            let same = answers.iter().filter(|it| (it.1, it.2) == (usual, answer));
            let Some((meant, uses)) = commonest(same.map(|it| (it.0, it.3))) else { continue };
            let case = Case {
                check: Check::Synonym,
                claim: format!("{} has two words for one answer", column.name),
                reason: format!(
                    "{} {}",
                    count(uses, "value is", "values are"),
                    data.context.label(meant)
                ),
                chance: 0.9,
                new: Some(data.context.term(meant)),
            };
            doubts.extend(column.doubts(column.cells_with(value), &case));
        }
    }
    doubts
}
