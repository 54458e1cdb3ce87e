//! Brackets with no partner.

use super::{Flaw, excerpt, is_code};
use crate::Check;

pub(super) fn flaw(text: &str) -> Option<Flaw> {
    if !text.contains(['(', ')', '[', ']']) || is_code(text) || !text.contains(' ') {
        return None;
    }
    let (mut open, mut unopened) = (Vec::new(), None);
    for (at, bracket) in text.match_indices(['(', ')', '[', ']']) {
        let is_quoted =
            text[..at].ends_with(['\'', '"']) && text[at + 1..].starts_with(['\'', '"']);
        match bracket {
            _ if is_quoted => {}
            "(" if text[..at].ends_with(" :")
                && !text[at + 1..].starts_with(char::is_alphanumeric) => {}
            "(" | "[" => open.push(at),
            // Either kind closes either, as in the interval [0, 1).
            _ if open.pop().is_some() || ends_a_list_mark(&text[..at]) => {}
            _ => _ = unopened.get_or_insert(at),
        }
    }
    let (at, what) =
        unopened.map(|at| (at, "opened")).or(open.first().map(|&at| (at, "closed")))?;
    Some(Flaw {
        check: Check::UnbalancedBracket,
        claim: "Text has a bracket with no partner",
        reason: format!("the one in {} is never {what}", excerpt(text, at)),
        chance: 0.7,
        mended: None,
    })
}

/// As `a` and `12` do, and the eyes of a smile.
fn ends_a_list_mark(before: &str) -> bool {
    let mark = before.rsplit([' ', '\n', ',']).next().unwrap_or_default().trim_end_matches('.');
    let is_numeral = mark.len() <= 4 && mark.chars().all(|it| "ivx".contains(it));
    before.ends_with([':', ';'])
        || before.ends_with(":-")
        || !mark.is_empty()
            && (mark.chars().count() == 1 || mark.parse::<u8>().is_ok() || is_numeral)
}
