//! Changes to a text, and to the lists in it.

use super::text::indent;
use std::cmp::Reverse;

pub(super) type Span = std::ops::Range<usize>;

/// A splice that lies within another is void.
pub(super) struct Splices<'t> {
    text: &'t str,
    list: Vec<(Span, String)>,
}

impl<'t> Splices<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, list: Vec::new() }
    }

    pub fn replace(&mut self, span: Span, new: impl Into<String>) {
        self.list.push((span, new.into()));
    }

    pub fn insert(&mut self, at: usize, new: impl Into<String>) {
        self.replace(at..at, new);
    }

    /// Takes the lines of `span` too, if they hold nothing else.
    pub fn delete_lines(&mut self, span: Span) {
        let rest = self.text[span.end..].trim_start_matches([' ', '\t']);
        let next = ["\r\n", "\n", "\r"].iter().find_map(|end| rest.strip_prefix(end));
        let whole = indent(self.text, span.start).zip(next.or(rest.is_empty().then_some("")));
        let lines =
            whole.map(|(indent, next)| span.start - indent.len()..self.text.len() - next.len());
        self.replace(lines.unwrap_or(span), "");
    }

    /// Removes some items from a list that has a separator between each two. Comments stay.
    pub fn remove_items(&mut self, items: &[Span], is_removed: impl Fn(usize) -> bool) {
        let Some(last_kept) = (0..items.len()).rfind(|&at| !is_removed(at)) else {
            let all = items.first().zip(items.last());
            return all
                .into_iter()
                .for_each(|(first, last)| self.replace(first.start..last.end, ""));
        };
        for at in (0..items.len()).filter(|&at| is_removed(at)) {
            if at < last_kept {
                let gap = comments(&self.text[items[at].end..items[at + 1].start]);
                self.replace(items[at].start..items[at + 1].start, gap.trim_start_matches(' '));
            } else {
                let gap = comments(&self.text[items[at - 1].end..items[at].start]);
                self.replace(items[at - 1].end..items[at].end, gap);
            }
        }
    }

    /// The text of `span` with the splices in it made, so that it can stand elsewhere.
    pub fn take(&mut self, span: Span) -> String {
        let is_inside = |it: &mut (Span, String)| span.start <= it.0.start && it.0.end <= span.end;
        let inside = Self { text: self.text, list: self.list.extract_if(.., is_inside).collect() };
        spliced(self.text, span, &inside.finish())
    }

    /// In order, and with no two overlapping. Of those at one place, the first made comes first.
    pub fn finish(mut self) -> Vec<(Span, String)> {
        self.list.sort_by_key(|(span, _)| (span.start, !span.is_empty(), Reverse(span.end)));
        let mut done = 0;
        self.list.retain(|(span, _)| {
            let is_free = span.start >= done;
            done = if is_free { span.end } else { done };
            is_free
        });
        self.list
    }
}

pub(super) fn spliced(text: &str, span: Span, splices: &[(Span, String)]) -> String {
    let (mut new, mut copied) = (String::with_capacity(span.len()), span.start);
    for (old, with) in splices {
        new.extend([&text[copied..old.start], with]);
        copied = old.end;
    }
    new + &text[copied..span.end]
}

/// The gap between two items without its separators, or nothing if it has no comment.
fn comments(gap: &str) -> String {
    let line = |line: &str| {
        let (before, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        before.replace(" ;", "").replace([',', ';'], "") + comment
    };
    gap.split_inclusive(['\n', '\r']).filter(|_| gap.contains('#')).map(line).collect()
}
