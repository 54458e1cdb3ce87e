//! A namespace that is wrong in every use is mended where it is declared.

use super::Turtle;
use crate::read::written::outline::Plan;
use crate::{Term, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Mended {
    /// By the number of its directive.
    pub namespaces: FxHashMap<usize, String>,
    /// The starts of the tokens that are right once these have changed.
    pub tokens: FxHashSet<usize>,
}

/// The IRI that a token has a name for: its own, or its datatype.
fn named(term: &Term) -> &str {
    term.datatype().unwrap_or(term.text())
}

fn prefixed_name<'a>(term: &Term, written: &'a str) -> Option<(&'a str, &'a str)> {
    let name = match term.kind() {
        TermKind::Iri => written,
        TermKind::Literal if !written.ends_with(['"', '\'']) => written.rsplit_once("^^")?.1,
        _ => return None,
    };
    name.split_once(':').filter(|_| !name.starts_with('<'))
}

pub(super) fn mended(turtle: &Turtle<'_>, plan: &Plan<'_>) -> Mended {
    let (parts, mut mended) = (&turtle.parts, Mended::default());
    let mut wishes = FxHashMap::<&str, (Option<&str>, FxHashSet<usize>)>::default();
    for (&start, (at, position, new)) in &plan.respelt {
        let (old, token) =
            (parts.statements[*at].term(*position), &parts.statements[*at].tokens[*position]);
        let name = token.clone().and_then(|it| prefixed_name(old, &turtle.text[it]));
        let Some((prefix, local)) = name else { continue };
        let is_same =
            old.kind() == new.kind() && (new.kind() == TermKind::Iri || old.text() == new.text());
        let namespace = named(new).strip_suffix(local).filter(|_| is_same);
        let (wanted, tokens) = wishes.entry(prefix).or_insert((namespace, FxHashSet::default()));
        *wanted = wanted.filter(|_| *wanted == namespace);
        tokens.insert(start);
    }
    for (prefix, (namespace, tokens)) in wishes {
        let declared =
            parts.directives.iter().enumerate().filter(|it| it.1.prefix.as_deref() == Some(prefix));
        let (Some(namespace), &[(number, directive)]) = (namespace, &Vec::from_iter(declared)[..])
        else {
            continue;
        };
        // To link to another vocabulary's term of the same name is not to mend this one's namespace.
        let is_slip = strsim::osa_distance(namespace, &directive.iri) <= 2;
        // A use in a graph's name or a triple term has no token, so all that looks like one counts.
        let uses = || {
            let starts = turtle
                .text
                .match_indices(&*format!("{prefix}:"))
                .map(|it| it.0)
                .collect::<Vec<_>>();
            let is_in_word = |c: char| c.is_alphanumeric() || "_-/<".contains(c);
            let is_use = |&at: &usize| {
                !turtle.text[..at].ends_with(is_in_word) && !is_comment(turtle.text, at)
            };
            starts.into_iter().filter(is_use).count()
        };
        if is_slip && uses() == tokens.len() + 1 {
            mended.namespaces.insert(number, namespace.into());
            mended.tokens.extend(tokens);
        }
    }
    mended
}

fn is_comment(text: &str, at: usize) -> bool {
    let line = text[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
    line.trim_start().starts_with('#') && !line.contains(['"', '\''])
}
