//! New text for a term, in the manner of the old text and of its file.

use super::{Parts, Turtle};
use crate::read::lexer::Lexer;
use crate::read::terms::{Role, Scope};
use crate::read::written::outline::Plan;
use crate::read::written::splice::Span;
use crate::read::written::text::{in_same_namespace, line_end, spelt_like};
use crate::vocabulary::{rdf, xsd};
use crate::{Term, TermKind};
use rustc_hash::FxHashMap;

pub(super) struct Habits<'t> {
    pub line_end: &'static str,
    /// What stands between two values, if the file lists any.
    pub between_values: Option<&'t str>,
    pub between_properties: Option<&'t str>,
    /// Each language tag, as it is first written.
    tags: FxHashMap<String, &'t str>,
    /// Each IRI that is written in angle brackets and relative, with that text.
    relative: FxHashMap<Term, &'t str>,
}

/// The first gap between two of `items` that has no comment.
pub(super) fn gap<'t>(text: &'t str, items: &[Span]) -> Option<&'t str> {
    items.windows(2).map(|pair| &text[pair[0].end..pair[1].start]).find(|gap| !gap.contains('#'))
}

impl<'t> Habits<'t> {
    pub fn of(text: &'t str, parts: &Parts) -> Self {
        let (mut tags, mut relative) = (FxHashMap::default(), FxHashMap::default());
        for statement in &parts.statements {
            for (position, token) in statement.tokens.iter().enumerate() {
                let (term, Some(token)) = (statement.term(position), token) else { continue };
                let written = &text[token.clone()];
                if let Some(tag) = term.language().filter(|it| !tags.contains_key(*it)) {
                    tags.insert(tag.to_owned(), &written[written.len() - tag.len()..]);
                } else if written.starts_with('<') && written.len() < term.as_ref().key().len() {
                    relative.entry(term.clone()).or_insert(written);
                }
            }
        }
        let mut outer = (0..parts.blocks.len()).filter(|&it| parts.blocks[it].brackets.is_none());
        Self {
            line_end: line_end(text),
            between_values: (0..parts.entries.len()).find_map(|it| gap(text, &parts.values_of(it))),
            between_properties: outer.find_map(|it| gap(text, &parts.entries_of(it))),
            tags,
            relative,
        }
    }
}

/// A term that is written nearby, with its text.
pub(super) type Model<'a> = Option<(&'a Term, &'a str)>;

pub(super) struct Speller<'a> {
    turtle: &'a Turtle<'a>,
    plan: &'a Plan<'a>,
    /// The new namespace of each directive that changes.
    mended: &'a FxHashMap<usize, String>,
    scope: Scope,
    /// How many directives `scope` has seen.
    seen: usize,
}

impl<'a> Speller<'a> {
    pub fn new(
        turtle: &'a Turtle<'a>,
        plan: &'a Plan<'a>,
        mended: &'a FxHashMap<usize, String>,
    ) -> Self {
        Self { turtle, plan, mended, scope: Scope::new(turtle.source, turtle.is_terse()), seen: 0 }
    }

    /// Takes the prefixes and the base that hold at `at`.
    pub fn go_to(&mut self, at: usize) {
        let directives = &self.turtle.parts.directives;
        let due = directives.partition_point(|it| it.span.end <= at);
        if due < self.seen {
            *self = Self::new(self.turtle, self.plan, self.mended);
        }
        for (number, directive) in directives.iter().enumerate().take(due).skip(self.seen) {
            directive.apply(&mut self.scope);
            self.scope
                .prefixes
                .extend(directive.prefix.clone().zip(self.mended.get(&number).cloned()));
        }
        self.seen = due;
    }

    pub fn term(&mut self, term: &Term, position: usize, model: Model<'_>) -> String {
        match term.kind() {
            TermKind::Iri
                if position == 1 && term.text() == rdf::TYPE && self.turtle.is_terse() =>
            {
                "a".into()
            }
            TermKind::Iri => self.iri(term, model),
            TermKind::Literal => self.literal(term, model),
            TermKind::Blank => format!("_:{}", self.plan.label(term)),
            TermKind::Triple => {
                let label = |word: &str| match word.strip_prefix("_:") {
                    Some(label) => format!("_:{}", self.plan.label(&Term::blank(label))),
                    None => word.into(),
                };
                let parts = Vec::from_iter(term.text().splitn(3, ' ').map(label));
                format!("<<( {} )>>", parts.join(" "))
            }
        }
    }

    fn reads_as(&mut self, written: &str, term: &Term) -> bool {
        let (mut lexer, mut key) = (Lexer { text: written, at: 0 }, String::new());
        self.scope.term(&mut lexer, Role::Object, &mut key).is_ok()
            && lexer.peek().is_none()
            && key == term.as_ref().key()
    }

    fn iri(&mut self, term: &Term, model: Model<'_>) -> String {
        let (iri, full) = (term.text(), term.to_string());
        let model = model.filter(|it| it.0.kind() == TermKind::Iri);
        let bracketed =
            model.and_then(|(old, it)| Some((old, it.strip_prefix('<')?.strip_suffix('>')?)));
        let alike = bracketed.and_then(|(old, it)| in_same_namespace(it, old.text(), iri));
        let is_name = |it: &&str| it.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c));
        let prefixes = self.scope.prefixes.iter();
        let prefixed = prefixes.filter_map(|(prefix, namespace)| {
            Some(format!("{prefix}:{}", iri.strip_prefix(namespace.as_str()).filter(is_name)?))
        });
        let mut prefixed = Vec::from_iter(prefixed);
        let prefix_of = |name: &str| name.split(':').next().map(str::to_owned);
        let own = model.and_then(|it| prefix_of(it.1));
        prefixed.sort_by_key(|it| (prefix_of(it) != own, it.len(), it.clone()));
        // An IRI that was written relative stays so, even if its mended name lies further away.
        let shortened =
            bracketed.and_then(|(old, it)| iri.strip_prefix(old.text().strip_suffix(it)?));
        let shortened =
            shortened.filter(|it| it.len() < iri.len()).map(|it| Term::iri(it).to_string());
        let known = self.turtle.habits.relative.get(term).map(|it| it.to_string());
        let mut choices = alike
            .map(|it| format!("<{it}>"))
            .into_iter()
            .chain(known)
            .chain(shortened)
            .chain(prefixed);
        choices.find(|it| self.reads_as(it, term)).unwrap_or(full)
    }

    fn literal(&mut self, term: &Term, model: Model<'_>) -> String {
        let model = model.filter(|it| it.0.kind() == TermKind::Literal);
        let quoted = model.and_then(|(old, written)| {
            let mut lexer = Lexer { text: written, at: 0 };
            written
                .starts_with(['"', '\''])
                .then(|| lexer.string(true, &mut String::new()).ok())??;
            Some((old, written.split_at(lexer.at)))
        });
        let was_typed = quoted.is_some_and(|(old, _)| old.datatype() != Some(xsd::STRING));
        if !was_typed && self.reads_as(term.text(), term) {
            return term.text().into();
        }
        let body = match quoted {
            Some((old, (body, _))) if old.text() == term.text() => body.into(),
            _ => string(term.text(), quoted.map_or("\"\"", |(_, (body, _))| body)),
        };
        let sort = |it: &Term| (it.language().map(str::to_owned), it.datatype().map(str::to_owned));
        match (quoted, term.language(), term.datatype()) {
            (Some((old, (_, suffix))), ..)
                if sort(old) == sort(term) && !self.is_mended(suffix) =>
            {
                body + suffix
            }
            (_, Some(tag), _) => {
                format!("{body}@{}", self.turtle.habits.tags.get(tag).unwrap_or(&tag))
            }
            (_, _, None | Some(xsd::STRING)) => body,
            (_, _, Some(datatype)) => format!("{body}^^{}", self.iri(&Term::iri(datatype), None)),
        }
    }

    fn is_mended(&self, suffix: &str) -> bool {
        let mut prefixes =
            self.mended.keys().filter_map(|&at| self.turtle.parts.directives[at].prefix.as_ref());
        prefixes.any(|prefix| suffix.contains(&format!("^^{prefix}:")))
    }
}

/// `text` in the quotes and with the escapes of `old`.
fn string(text: &str, old: &str) -> String {
    let is_long = old.len() >= 6 && (old.starts_with("\"\"\"") || old.starts_with("'''"));
    let (quotes, quote) = (&old[..if is_long { 3 } else { 1 }], char::from(old.as_bytes()[0]));
    let inside = &old[quotes.len()..old.len() - quotes.len()];
    let may_be_bare = is_long && !text.ends_with(quote) && !text.contains(quotes);
    let body = spelt_like(inside, text, |c| {
        let escaped = match c {
            '\n' => "\\n".into(),
            '\r' => "\\r".into(),
            '\t' => "\\t".into(),
            '\\' | '"' | '\'' => format!("\\{c}"),
            _ if c.is_ascii() && !c.is_control() => return Vec::new(),
            _ if c > '\u{ffff}' => format!("\\U{:08X}", u32::from(c)),
            _ => format!("\\u{:04X}", u32::from(c)),
        };
        let lower = escaped[..2].to_owned() + &escaped[2..].to_lowercase();
        match c {
            '\n' | '\r' if is_long => vec![c.into(), escaped],
            '\t' => vec![c.into(), escaped],
            _ if c == '\\' || c.is_control() || (c == quote && !may_be_bare) => vec![escaped],
            _ => vec![escaped, lower, c.into()],
        }
    });
    [quotes, &body, quotes].concat()
}
