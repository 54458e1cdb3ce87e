//! Text that stands for "no value".

use crate::term::{TermKind, TermRef};

/// `NA`, `None` and `unknown` are left out: they are North America, a village and a real answer.
pub const PLACEHOLDERS: &[&str] = &["", "?", "??", "???", "null", "(null)", "\\n", "n/a", "#n/a"];

/// Whether a literal only says that the value is missing. Rules and repair count it as missing.
pub fn is_placeholder(term: TermRef<'_>) -> bool {
    term.kind() == TermKind::Literal && says_nothing(term.text())
}

pub(crate) fn says_nothing(text: &str) -> bool {
    let text = text.trim();
    PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(text))
}
