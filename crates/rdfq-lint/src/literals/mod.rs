//! Faults of literals. Each distinct literal is looked at once, and gets one fix for all of them.

mod datatypes;
mod languages;

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use crate::text::{self, code_point, windows_1252};
use datatypes::Retypings;
use rayon::prelude::*;
use rdfq_core::Term;
use rdfq_core::internal::{TermId, Value, is_placeholder, list, rdf, thousands, xsd};
use rdfq_core::read::ColumnType;
use std::borrow::Cow;

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let retypings = Retypings::new(data);
    let ids = data.literals().into_par_iter().map(TermId);
    ids.flat_map_iter(|id| examine(data, id, &retypings)).collect()
}

fn examine(data: &Data<'_>, id: TermId, retypings: &Retypings<'_>) -> Vec<Fault> {
    let (site, term) = (Site::Term(id), data.store.term(id));
    let (mut text, mut language) = (Cow::Borrowed(term.text()), term.language().map(Cow::Borrowed));
    let mut datatype = Cow::Borrowed(term.datatype().unwrap_or(xsd::STRING));
    let is_text = data.store.value(id) == Value::Text;
    let may_be_empty = text.is_empty() && datatype.ends_with("Binary");
    if data.runs(Check::Placeholder) && is_placeholder(term) && !may_be_empty {
        let group = match text.trim() {
            "" => "Empty text stands for a missing value".into(),
            text => format!("“{}” stands for a missing value", text.to_uppercase()),
        };
        return vec![Fault::new(Check::Placeholder, site, group).removed()];
    }

    let mut faults = Vec::new();
    if is_text {
        faults = mend_text(data, site, &mut text);
    } else {
        let retyping = retypings.of(&datatype);
        if let Some(retyping) = retyping {
            faults.push(Fault::new(retyping.check, site, &retyping.group));
            datatype = retyping.datatype.as_deref().map_or(datatype, Cow::Borrowed);
        }
        let value = retyping.map_or(data.store.value(id), |_| Value::parse(&text, &datatype));
        if data.runs(Check::IllTyped) && (value == Value::IllTyped || datatype == rdf::LANG_STRING)
        {
            faults.push(datatypes::mend(data, site, &mut text, &mut datatype));
        }
    }
    if let Some(tag) = &mut language {
        faults.extend(languages::mend(data, id, tag));
    } else if let Some(&reason) = data.poor_terms.get(&id) {
        faults.push(Fault::new(Check::InvalidIri, site, "An IRI is not valid").because(reason));
    }
    if faults.is_empty() {
        return faults;
    }
    let new =
        language.map_or_else(|| Term::typed(&text, &datatype), |tag| Term::tagged(&text, &tag));
    let new = Some(new).filter(|new| new.as_ref() != term);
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

/// The reader leaves a cell as text if it lacks the type that nearly all of its column has.
pub(crate) fn misfit_cells(data: &Data<'_>) -> Vec<Fault> {
    let store = data.store;
    let mut faults = Vec::new();
    for column in store.provenance().tables.iter().flat_map(|table| &table.columns) {
        let kind = match column.column_type {
            ColumnType::Integer => "whole numbers",
            ColumnType::Decimal | ColumnType::Double => "numbers",
            ColumnType::Date | ColumnType::DateTime => "dates",
            ColumnType::Time => "times",
            ColumnType::Boolean => "true or false",
            _ => continue,
        };
        let Some(property) = store.property_named(column.property.text()) else { continue };
        let (name, cells) = (data.name(property.id()), property.by_object());
        let texts: Vec<_> =
            cells.groups().filter(|(id, _)| store.value(*id) == Value::Text).collect();
        let typed = cells.len() - texts.iter().map(|(_, rows)| rows.len()).sum::<usize>();
        for (value, rows) in texts {
            // A word that several rows have is a convention of the table, such as "unknown".
            let is_word = !data.text(value).contains(|c: char| c.is_ascii_digit());
            if !(is_word && rows.len() > 1 || is_placeholder(store.term(value))) {
                let group = format!("{name} has text among its {kind}");
                let reason = format!(
                    "{} of its {} cells are {kind}",
                    thousands(typed),
                    thousands(cells.len())
                );
                faults.extend(rows.iter().map(|&row| {
                    let site = Site::Triple([row, property.id(), value]);
                    Fault::new(Check::MisfitCell, site, &group).because(&reason)
                }));
            }
        }
    }
    faults
}
