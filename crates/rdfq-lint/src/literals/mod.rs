//! Faults of literals. Each distinct literal is looked at once, and gets one fix for all of them.

mod datatypes;
mod languages;

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use crate::namespaces::{rdf, xsd};
use crate::text::{self, code_point, windows_1252};
use datatypes::Retypings;
use rayon::prelude::*;
use rdfq_check::prose::{list, thousands};
use rdfq_check::{Meaning, Node};
use rdfq_core::Term;
use rdfq_core::read::ColumnType;
use std::borrow::Cow;

const CONVENTIONAL: usize = 20;

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let retypings = Retypings::new(data);
    let ids = Vec::from_iter(data.literals()).into_par_iter();
    ids.flat_map_iter(|id| examine(data, id, &retypings)).collect()
}

fn examine(data: &Data<'_>, id: Node, retypings: &Retypings<'_>) -> Vec<Fault> {
    let site = Site::Term(id);
    let (mut text, mut language) =
        (Cow::Borrowed(data.text(id)), data.language(id).map(Cow::Borrowed));
    let mut datatype = Cow::Borrowed(data.datatype(id).unwrap_or(xsd::STRING));
    let is_text = data.meaning(id) == Meaning::Text;
    let may_be_empty = text.is_empty() && datatype.ends_with("Binary");
    if data.runs(Check::Placeholder) && data.is_placeholder(id) && !may_be_empty {
        let group = match text.trim() {
            "" => "Empty text stands for a missing value".into(),
            text => format!("“{}” stands for a missing value", text.to_uppercase()),
        };
        let fault = Fault::new(Check::Placeholder, site, group);
        // A question mark may record a doubt, which removing it would lose.
        return vec![if text.contains('?') { fault } else { fault.removed() }];
    }

    let mut faults = Vec::new();
    if is_text {
        faults = mend_text(data, site, &mut text);
    } else {
        let retyping = retypings.of(&datatype);
        if let Some(retyping) = retyping {
            faults
                .push(Fault::new(retyping.check, site, &retyping.group).guessed(retyping.is_guess));
            datatype = retyping.datatype.as_deref().map_or(datatype, Cow::Borrowed);
        }
        let value = retyping.map_or(data.meaning(id), |_| Meaning::of(&text, &datatype));
        if data.runs(Check::IllTyped)
            && (value == Meaning::IllTyped || datatype == rdf::LANG_STRING)
        {
            faults.push(datatypes::mend(data, site, &mut text, &mut datatype));
        }
    }
    if let Some(tag) = &mut language {
        faults.extend(languages::mend(data, id, tag));
        faults.extend(languages::mend_unknown(data, id, tag));
    } else if let Some(&reason) = data.poor_terms.get(&id) {
        faults.push(Fault::new(Check::InvalidIri, site, "An IRI is not valid").because(reason));
    }
    if faults.is_empty() {
        return faults;
    }
    let new =
        language.map_or_else(|| Term::typed(&text, &datatype), |tag| Term::tagged(&text, &tag));
    let new = Some(new).filter(|new| *new != data.term(id));
    faults.into_iter().map(|fault| fault.replaced_by(new.clone())).collect()
}

fn mend_text(data: &Data<'_>, site: Site, text: &mut Cow<'_, str>) -> Vec<Fault> {
    let is_odd = |byte: u8| !(b' '..=b'~').contains(&byte) | (byte == b'&');
    let mut faults = Vec::new();
    if text.bytes().fold(false, |any, byte| any | is_odd(byte)) {
        faults = text::mend(data, site, "Text", text);
        if data.runs(Check::ControlCharacter)
            && let Some(c) = text.chars().find(|&c| is_stray_control(c))
        {
            let group = "Text has a control character";
            let reason = format!("it has the control character {}", code_point(c));
            faults.push(Fault::new(Check::ControlCharacter, site, group).because(reason));
            *text = text.chars().filter_map(without_control).collect();
        }
    }
    let is_space = |c: char| c.is_whitespace() || c == '\u{200b}';
    let trimmed = text.trim_matches(is_space);
    // Text of several lines is laid out on purpose.
    if trimmed.len() < text.len() && !trimmed.contains('\n') && data.runs(Check::OuterWhiteSpace) {
        let ends = [("starts", text.chars().next()), ("ends", text.chars().next_back())];
        let ends = ends.into_iter().filter_map(|(end, c)| {
            Some(match c.filter(|&c| is_space(c))? {
                ' ' => format!("{end} with a space"),
                '\n' | '\r' => format!("{end} with a line break"),
                c => format!("{end} with {}", code_point(c)),
            })
        });
        let fault =
            Fault::new(Check::OuterWhiteSpace, site, "Text starts or ends with white space");
        faults.push(fault.because(format!("it {}", list(ends, "and"))));
        *text = trimmed.to_owned().into();
    }
    faults
}

fn is_stray_control(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r')) || c == '\u{feff}'
}

fn without_control(c: char) -> Option<char> {
    match c {
        '\u{b}' | '\u{c}' => Some(' '),
        _ if is_stray_control(c) => windows_1252(c),
        _ => Some(c),
    }
}

/// The capital that ends a long run of digits, as X may end an ISBN.
fn check_letter(text: &str) -> Option<u8> {
    let (last, digits) = text.as_bytes().split_last()?;
    (last.is_ascii_uppercase() && digits.len() >= 6 && digits.iter().all(u8::is_ascii_digit))
        .then_some(*last)
}

/// Whether many of these texts end in the same check letter.
fn are_codes<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    const MANY: usize = 5;
    let mut letters: Vec<_> = texts.filter_map(check_letter).collect();
    letters.sort_unstable();
    letters.chunk_by(PartialEq::eq).any(|it| it.len() >= MANY)
}

/// The reader leaves a cell as text if it lacks the type that nearly all of its column has.
pub(crate) fn misfit_cells(data: &Data<'_>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for property in data.properties() {
        let Some(column_type) = data.column_type(property.node()) else { continue };
        let kind = match column_type {
            ColumnType::Integer => "whole numbers",
            ColumnType::Decimal | ColumnType::Double => "numbers",
            ColumnType::Date | ColumnType::DateTime => "dates",
            ColumnType::Time => "times",
            ColumnType::Boolean => "true or false",
            _ => continue,
        };

        let (name, cells) = (data.name(property.node()), property.by_object());
        let texts: Vec<_> =
            cells.groups().filter(|(id, _)| data.meaning(*id) == Meaning::Text).collect();
        let typed = cells.keys().len() - texts.iter().map(|(_, rows)| rows.len()).sum::<usize>();
        let has_check_letters = column_type == ColumnType::Integer
            && are_codes(texts.iter().map(|&(value, _)| data.text(value)));
        for (value, rows) in texts {
            if has_check_letters && check_letter(data.text(value)).is_some() {
                continue;
            }
            // A word that several rows have is a convention of the table, such as "unknown". So is any
            // text that many have, such as the season 1930/31 among years.
            let is_word = !data.text(value).contains(|c: char| c.is_ascii_digit());
            if !(is_word && rows.len() > 1
                || rows.len() >= CONVENTIONAL
                || data.is_placeholder(value))
            {
                let group = format!("{name} has text among its {kind}");
                let reason = format!(
                    "{} of its {} cells are {kind}",
                    thousands(typed),
                    thousands(cells.keys().len())
                );
                faults.extend(rows.iter().map(|&row| {
                    let site = Site::Triple([row, property.node(), value]);
                    Fault::new(Check::MisfitCell, site, &group).because(&reason)
                }));
            }
        }
    }
    faults
}
