//! Two records, field by field.

use crate::records::{Field, Records};
use crate::text::{Likeness, has_a_letter_for_a_sort, likeness, plain};
use rdfq_check::{Meaning, Node, Role, TermKind};
use std::cmp::Ordering;
use std::collections::BTreeSet;

/// Of a cell with more values, the rest are compared only as terms.
const MOST_COMPARED: usize = 4;
const MOST_PARTS: usize = 64;

/// How the two cells of a field compare, where both have values.
#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub likeness: Likeness,
    /// The two values that are most alike.
    pub values: [Node; 2],
}

impl<'a> Records<'a> {
    /// There is none where different values would say nothing, as with the members of two clubs.
    pub fn compare(&self, field: &Field<'a>, pair: [u32; 2]) -> Option<Verdict> {
        let [own, other] = pair.map(|it| self.values(field, it));
        let values = [*own.first()?, *other.first()?];
        if let Some(values) = self.other_names(field, [own, other]) {
            return Some(Verdict { likeness: Likeness::Different, values });
        }
        let (short, long) = if own.len() <= other.len() { (own, other) } else { (other, own) };
        let shared = || short.iter().filter(|it| long.binary_search(it).is_ok());
        let rarest = shared().take(64).min_by_key(|&&it| field.holders.get(it).len());
        if let Some(&value) = rarest.filter(|_| 2 * shared().count() >= short.len()) {
            return Some(Verdict { likeness: Likeness::Same, values: [value; 2] });
        }
        if self.context.kind(values[0]) != TermKind::Literal {
            if !field.is_backward && self.owns(pair[0], values[0]) && self.owns(pair[1], values[1])
            {
                let [one, other] = pair.map(|it| self.contents(it, self.values(field, it)));
                return (!one.is_subset(&other) && !other.is_subset(&one))
                    .then_some(Verdict { likeness: Likeness::Different, values });
            }
            let tells = self.context.kind(values[0]) == TermKind::Iri
                && (field.is_single || !field.is_backward && short.len() > 2);
            return tells.then_some(Verdict { likeness: Likeness::Different, values });
        }
        let pairs = own
            .iter()
            .take(MOST_COMPARED)
            .flat_map(|&a| other.iter().take(MOST_COMPARED).map(move |&b| [a, b]));
        let comparable = pairs.filter(|it| {
            own.len() == 1 || self.context.language(it[0]) == self.context.language(it[1])
        });
        let verdicts =
            comparable.map(|values| Verdict { likeness: self.likeness(field, values), values });
        verdicts
            .max_by_key(|it| it.likeness)
            .or(Some(Verdict { likeness: Likeness::Different, values }))
    }

    /// The names of the two in a language in which each has just one, if those differ. Two things
    /// may well share their name in another language.
    fn other_names(&self, field: &Field<'_>, [own, other]: [&[Node]; 2]) -> Option<[Node; 2]> {
        if !field.is_text() || own.len().max(other.len()) > MOST_PARTS {
            return None;
        }
        let only = |names: &[Node], language| {
            let mut names = names.iter().filter(|&&it| self.context.language(it) == Some(language));
            names.next().copied().filter(|_| names.next().is_none())
        };
        let languages = own.iter().filter_map(|&it| self.context.language(it));
        let mut pairs = languages.filter_map(|it| Some([only(own, it)?, only(other, it)?]));
        pairs.find(|&it| it[0] != it[1] && self.likeness(field, it) < Likeness::Near)
    }

    /// Whether [`compare`](Self::compare) would find them different, as far as it takes no text to see.
    pub fn plainly_differ(&self, field: &Field<'a>, pair: [u32; 2]) -> bool {
        let [&[one], &[other]] = pair.map(|it| self.values(field, it)) else { return false };
        one != other
            && match [one, other].map(|it| self.context.meaning(it)) {
                [Meaning::Number(a), Meaning::Number(b)] => {
                    a.partial_cmp(&b).is_some_and(Ordering::is_ne)
                }
                _ => {
                    field.is_single
                        && self.context.kind(one) == TermKind::Iri
                        && !self.owns(pair[0], one)
                }
            }
    }

    /// Whether `node` is a part of the record, which nothing else can share.
    fn owns(&self, record: u32, node: Node) -> bool {
        self.context.kind(node) == TermKind::Blank
            || self.is_named_below(node, self.entities[record as usize])
    }

    pub fn is_named_below(&self, part: Node, whole: Node) -> bool {
        let rest =
            self.context.text(part).strip_prefix(self.context.text(whole).trim_end_matches('/'));
        self.context.kind(part) == TermKind::Iri
            && rest.is_some_and(|it| it.starts_with(['/', '#']))
    }

    /// What is said of some parts of a record and of their parts, but for the record's own number.
    fn contents(&self, record: u32, parts: &[Node]) -> BTreeSet<Node> {
        let iri = self.context.text(self.entities[record as usize]);
        let (mut contents, mut seen, mut next) = (BTreeSet::new(), BTreeSet::new(), parts.to_vec());
        while let Some(node) = next.pop().filter(|_| seen.len() < MOST_PARTS) {
            if !self.owns(record, node) {
                contents.extend((!iri.ends_with(self.context.text(node))).then_some(node));
            } else if seen.insert(node) {
                next.extend(
                    self.context
                        .properties_of(node)
                        .iter()
                        .flat_map(|&it| self.context.values(node, it)),
                );
            }
        }
        contents
    }

    fn likeness(&self, field: &Field<'_>, values: [Node; 2]) -> Likeness {
        let texts = values.map(|it| self.context.text(it));
        match values.map(|it| self.context.meaning(it)) {
            [Meaning::Number(a), Meaning::Number(b)] if a == b => Likeness::Same,
            // Symbols differ in case alone: mm and Mm.
            [Meaning::Text, Meaning::Text] if texts[0].len().min(texts[1].len()) > 4 => {
                match likeness(&plain(texts[0]), &plain(texts[1])) {
                    Likeness::Sibling if !field.is_text() => Likeness::Different,
                    Likeness::Near if field.role == Role::Category => Likeness::Different,
                    // Keys lie close together: `C-GCUQ` and `C-GCKQ`, microfauna and macrofauna.
                    Likeness::Near if field.is_a_key && !texts.concat().contains([' ', '@']) => {
                        Likeness::Different
                    }
                    Likeness::Near if texts.into_iter().any(has_a_letter_for_a_sort) => {
                        Likeness::Sibling
                    }
                    likeness => likeness,
                }
            }
            _ if texts[0] == texts[1] => Likeness::Same,
            _ => Likeness::Different,
        }
    }

    /// What agrees and what differs, in words.
    pub fn reasons(&self, pair: [u32; 2]) -> Vec<String> {
        const SHOWN: usize = 4;
        let mut fields: Vec<_> = self.fields.iter().filter(|it| !it.is_serial).collect();
        fields.sort_by(|a, b| b.information().total_cmp(&a.information()));
        let verdicts: Vec<_> =
            fields.into_iter().filter_map(|it| Some((it, self.compare(it, pair)?))).collect();
        let line = |heading: &str, wanted: &[Likeness]| {
            let own: Vec<_> =
                verdicts.iter().filter(|it| wanted.contains(&it.1.likeness)).collect();
            let shown = own.iter().take(SHOWN).map(|(field, verdict)| {
                match verdict.values.map(|it| self.context.label(it)) {
                    [one, other] if one == other => format!("{} {one}", field.name),
                    [one, other] => format!("{} ({one} and {other})", field.name),
                }
            });
            let more = (own.len() > SHOWN).then(|| format!("{} more", own.len() - SHOWN));
            (!own.is_empty()).then(|| {
                format!("they {heading} {}", rdfq_check::prose::list(shown.chain(more), "and"))
            })
        };
        [
            line("agree in", &[Likeness::Same]),
            line("nearly agree in", &[Likeness::Near]),
            line("differ in", &[Likeness::Different, Likeness::Sibling]),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
