//! What is left of HTML and wiki markup in plain text.

use super::{Flaw, excerpt};
use crate::Check;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// `sub` and `sup` are left out, for plain text has no other way to say them.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let gap = r"(?<gap>\s*</?(?:br|p|div|li|td)\s*/?>\s*)";
    let tag = r"</?(?:b|i|em|strong|span|font|small)(?:\s+\w+=[^<>]*)?>";
    let link = r"\[\[(?:[^\[\]|]+\|)?(?<words>\pL[^\[\]|]*)\]\]";
    Regex::new(&format!(r"{gap}|{tag}|{link}|\[citation needed\]")).expect("it is a valid pattern")
});

pub(super) fn flaw(text: &str) -> Option<Flaw> {
    let first = text.contains(['<', '[']).then(|| MARKUP.find(text))??;
    let plain = |found: &Captures<'_>| match found.name("words") {
        Some(words) => words.as_str().to_owned(),
        None => if found.name("gap").is_some() { " " } else { "" }.to_owned(),
    };
    let mended = MARKUP.replace_all(text, plain).trim().to_owned();
    Some(Flaw {
        check: Check::MarkupDebris,
        claim: "Plain text has markup",
        reason: format!(
            "it has {}, and nearly no other value has any",
            excerpt(text, first.start())
        ),
        chance: 0.65,
        // To take out some tags and leave others would help nobody.
        mended: (!mended.is_empty() && !mended.contains("</")).then_some(mended),
    })
}
