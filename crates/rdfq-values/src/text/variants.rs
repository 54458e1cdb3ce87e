//! Values that look the same and are not, and characters that a column writes in two ways.

use crate::Check;
use crate::column::{Case, Column};
use crate::data::Data;
use rdfq_check::prose::count;
use rdfq_check::{Evidence, Node};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// Signs with the letters that they are drawn as: micro, ohm, kelvin and ångström.
const TWINS: [[char; 2]; 4] =
    [['\u{b5}', 'μ'], ['\u{2126}', 'Ω'], ['\u{212b}', 'Å'], ['\u{2206}', 'Δ']];

fn plain(text: &str) -> String {
    let plain = |c| match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '‘' | '’' => '\'',
        '\u{a0}' => ' ',
        c => c,
    };
    text.nfc().map(plain).collect()
}

/// As in `Night‘s`, where an apostrophe was meant.
fn opens_inside_a_word(text: &str) -> bool {
    text.match_indices("‘s").any(|(at, _)| text[..at].ends_with(char::is_alphabetic))
}

pub(crate) fn doubts(data: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    let texts: Vec<_> = column.texts().filter(|it| !it.1.is_ascii()).collect();
    let mut cases = twins(column, &texts);
    let mut forms = FxHashMap::<_, Vec<Node>>::default();
    for &(value, text) in &texts {
        let plain = plain(text);
        if plain != text {
            forms.entry(column.like(value, &plain)).or_default().push(value);
        }
    }
    for (plain, mut values) in forms {
        values.extend(data.context.node(&plain).filter(|&it| column.uses(it) > 0));
        let merit = |&it: &Node| (!opens_inside_a_word(data.context.text(it)), column.uses(it));
        let Some(usual) = values.iter().copied().max_by_key(merit) else { continue };
        // An entity that has both lists the ways in which it is written.
        let is_listed = |value: Node| {
            column.cells_with(value).any(|it| column.by_subject.get(it.0).contains(&usual))
        };
        for value in values.into_iter().filter(|&it| !is_listed(it)) {
            let case = Case {
                check: Check::UnicodeVariant,
                claim: format!("{} has one value in two Unicode forms", column.name),
                reason: format!(
                    "{} the same but for the form of a dash, a quote, a space or an accent",
                    count(column.uses(usual), "value is", "values are")
                ),
                chance: if merit(&usual) > merit(&value) { 0.8 } else { 0.4 },
                new: Some(data.context.term(usual)),
            };
            cases.push((value, case));
        }
    }
    cases.sort_by_key(|it| it.0);
    cases.iter().flat_map(|(value, case)| column.doubts(column.cells_with(*value), case)).collect()
}

fn twins(column: &Column<'_>, texts: &[(Node, &str)]) -> Vec<(Node, Case)> {
    let mut cases = Vec::new();
    for pair in TWINS {
        let mut forms =
            pair.map(|form| (form, Vec::from_iter(texts.iter().filter(|it| it.1.contains(form)))));
        forms.sort_by_key(|it| it.1.len());
        let [(rare, strays), (usual, others)] = forms;
        let [rare_code, usual_code] = [rare, usual].map(|it| format!("U+{:04X}", u32::from(it)));
        // In Greek words the letter is no sign.
        let is_greek = |text: &str| text.chars().filter(|it| ('α'..='ω').contains(it)).count() > 2;
        if 2 * strays.len() > others.len() || others.iter().any(|it| is_greek(it.1)) {
            continue;
        }
        cases.extend(strays.iter().filter(|it| !is_greek(it.1)).map(|&&(value, text)| {
            let case = Case {
                check: Check::UnicodeVariant,
                claim: format!("{} writes {usual} as two different characters", column.name),
                reason: format!(
                    "it has {rare_code}, and {} {usual_code}",
                    count(others.len(), "value has", "values have")
                ),
                chance: 0.7,
                new: Some(column.like(value, &text.replace(rare, &usual.to_string()))),
            };
            (value, case)
        }));
    }
    cases
}
