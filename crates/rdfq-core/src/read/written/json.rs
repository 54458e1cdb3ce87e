//! JSON as a tree that knows where its values are written.

use super::splice::{Span, Splices};
use super::text::{indent, line_end, spelt_like};
use crate::read::json_ld::check_json;
use crate::read::problems::Fault;
use crate::read::table::json_lines::without_non_finite;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::read) enum Kind {
    Object,
    Array,
    String,
    /// A number or a boolean.
    Bare,
    Null,
}

pub(in crate::read) struct Value {
    pub kind: Kind,
    pub span: Span,
    pub key: Option<(String, Span)>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

/// Its values are in the order of their starts, so the root is the first.
pub(in crate::read) struct Tree<'t> {
    pub text: &'t str,
    pub values: Vec<Value>,
}

impl<'t> Tree<'t> {
    pub fn parse(text: &'t str, span: Span) -> Result<Self, Fault> {
        check_json(&without_non_finite(&text[span.clone()]))
            .map_err(|it| Fault::new(span.start + it.at, it.cause))?;
        let (mut values, mut open, mut key) = (Vec::<Value>::new(), None::<usize>, None);
        let (bytes, mut at) = (&text.as_bytes()[..span.end], span.start);
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            let kind = match byte {
                b'{' => Kind::Object,
                b'[' => Kind::Array,
                b'}' | b']' => {
                    open.into_iter().for_each(|it| values[it].span.end = at);
                    open = open.and_then(|it| values[it].parent);
                    continue;
                }
                b'"' => {
                    while bytes[at] != b'"' {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                    at += 1;
                    Kind::String
                }
                b'-' | b'0'..=b'9' | b't' | b'f' | b'n' | b'N' | b'I' => {
                    at += bytes[at..]
                        .iter()
                        .take_while(|it| it.is_ascii_alphanumeric() || b"+-.".contains(it))
                        .count();
                    if matches!(byte, b'n' | b'N') { Kind::Null } else { Kind::Bare }
                }
                _ => continue,
            };
            if key.is_none() && open.is_some_and(|it| values[it].kind == Kind::Object) {
                key = Some((unquoted(&text[start..at]), start..at));
                continue;
            }
            let number = values.len();
            values.push(Value {
                kind,
                span: start..at,
                key: key.take(),
                parent: open,
                children: Vec::new(),
            });
            open.into_iter().for_each(|it| values[it].children.push(number));
            open = matches!(kind, Kind::Object | Kind::Array).then_some(number).or(open);
        }
        Ok(Self { text, values })
    }

    pub fn written(&self, value: usize) -> &'t str {
        &self.text[self.values[value].span.clone()]
    }

    /// The text of a string, a number or a boolean.
    pub fn scalar(&self, value: usize) -> String {
        match self.values[value].kind {
            Kind::String => unquoted(self.written(value)),
            Kind::Bare => self.written(value).into(),
            _ => String::new(),
        }
    }

    pub fn key(&self, value: usize) -> &str {
        self.values[value].key.as_ref().map_or("", |it| &it.0)
    }

    pub fn member(&self, object: usize, key: &str) -> Option<usize> {
        self.values[object].children.iter().copied().find(|&it| self.key(it) == key)
    }

    /// With its key.
    fn whole(&self, value: usize) -> Span {
        let Value { span, key, .. } = &self.values[value];
        key.as_ref().map_or(span.start, |it| it.1.start)..span.end
    }

    /// `"key": value`, spaced as the first key is.
    pub fn entry(&self, key: &str, value: &str) -> String {
        let first = self.values.iter().find_map(|it| Some(it.key.as_ref()?.1.end..it.span.start));
        [quoted(key, "").as_str(), first.map_or(": ", |it| &self.text[it]), value].concat()
    }

    /// Takes values out of their arrays and objects, and puts new members at the end of others.
    pub(super) fn edit(
        &self,
        removed: &BTreeSet<usize>,
        added: &BTreeMap<usize, Vec<String>>,
        splices: &mut Splices<'_>,
    ) {
        let parents = removed.iter().filter_map(|&it| self.values[it].parent);
        for parent in BTreeSet::from_iter(parents.chain(added.keys().copied())) {
            let Value { children, span, .. } = &self.values[parent];
            let items = Vec::from_iter(children.iter().map(|&it| self.whole(it)));
            let last_kept = children.iter().rposition(|it| !removed.contains(it));
            if let Some(new) = added.get(&parent) {
                let between: String = match &items[..] {
                    [first, second, ..] => self.text[first.end..second.start].into(),
                    [only] if let Some(indent) = indent(self.text, only.start) => {
                        format!(",{}{indent}", line_end(self.text))
                    }
                    _ => ", ".to_owned(),
                };
                let (at, start) = match last_kept {
                    Some(last) => (items[last].end, between.as_str()),
                    None => (items.first().map_or(span.start + 1, |it| it.start), ""),
                };
                splices.insert(at, [start, &new.join(between.as_str())].concat());
            }
            splices.remove_items(&items, |at| removed.contains(&children[at]));
        }
    }
}

fn unquoted(string: &str) -> String {
    serde_json::from_str(string).unwrap_or_default()
}

/// A string with the escapes that `old` has.
pub(super) fn quoted(text: &str, old: &str) -> String {
    let body = spelt_like(old, text, |c| {
        let units =
            |case: fn(&u16) -> String| c.encode_utf16(&mut [0; 2]).iter().map(case).collect();
        match c {
            '/' => vec!["\\/".into(), "/".into()],
            '"' | '\\' | '\0'..='\u{1f}' => {
                let quoted = serde_json::Value::from(c.to_string()).to_string();
                vec![quoted[1..quoted.len() - 1].into()]
            }
            _ if c.is_ascii() => Vec::new(),
            _ => vec![
                units(|it| format!("\\u{it:04x}")),
                units(|it| format!("\\u{it:04X}")),
                c.into(),
            ],
        }
    });
    format!("\"{body}\"")
}

/// Whether `text` is a number or a boolean of JSON.
pub(super) fn is_bare(text: &str) -> bool {
    matches!(text, "true" | "false")
        || (text.trim() == text && text.parse::<serde_json::Number>().is_ok())
}
