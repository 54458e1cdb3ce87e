//! Faults of literals. Each distinct literal is looked at once, and gets one fix for all of them.

pub(crate) mod cells;
mod datatypes;
mod languages;
mod placeholders;

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use crate::namespaces::{rdf, xsd};
use crate::text::{self, code_point, windows_1252};
use datatypes::Retypings;
use rayon::prelude::*;
use rdfq_check::prose::list;
use rdfq_check::{Meaning, Node};
use rdfq_core::Term;
use std::borrow::Cow;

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
        return placeholders::faults(data, id);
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
