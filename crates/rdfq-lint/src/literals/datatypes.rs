//! Datatypes that do not exist, and values that their datatype does not allow.

use crate::Check;
use crate::data::{Data, split};
use crate::fault::{Fault, Site};
use crate::namespaces::XSD;
use crate::namespaces::{rdf, xsd};
use crate::vocabulary::{Role, judge};
use rdfq_check::Meaning;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cmp::Reverse;

/// The XSD datatypes that some text fails, so that fitting one means something.
const TELLING: [&str; 10] = [
    "date",
    "dateTime",
    "time",
    "gYearMonth",
    "integer",
    "gYear",
    "decimal",
    "double",
    "boolean",
    "duration",
];

/// What is wrong with a datatype's IRI, and the one to use in its place.
pub(super) struct Retyping {
    pub check: Check,
    pub group: String,
    pub datatype: Option<String>,
    /// Whether the datatype is more than another spelling of the one that was written.
    pub is_guess: bool,
}

pub(super) struct Retypings<'a>(FxHashMap<&'a str, Retyping>);

impl<'a> Retypings<'a> {
    pub fn new(data: &'a Data<'_>) -> Self {
        let mut texts = FxHashMap::<_, Vec<_>>::default();
        for id in data.literals().filter(|&id| data.meaning(id) == Meaning::Other) {
            texts.entry(data.datatype(id).unwrap_or(xsd::STRING)).or_default().push(data.text(id));
        }
        let retyping = |(datatype, texts): (&'a str, Vec<_>)| {
            Some((datatype, retyping(data, datatype, &texts)?))
        };
        Self(texts.into_iter().filter_map(retyping).collect())
    }

    pub fn of(&self, datatype: &str) -> Option<&Retyping> {
        self.0.get(datatype)
    }
}

fn retyping(data: &Data<'_>, datatype: &str, texts: &[&str]) -> Option<Retyping> {
    let verdict = judge(data, datatype, Role::Datatype)?;
    if verdict.check != Check::UnknownTerm || !datatype.starts_with(XSD) {
        return Some(Retyping {
            check: verdict.check,
            group: verdict.group,
            datatype: verdict.meant,
            is_guess: verdict.check == Check::UnknownTerm,
        });
    }
    // The values have the last word: the nearest spelling may leave them all ill-typed.
    let fits_most = |candidate: &String| {
        2 * texts.iter().filter(|text| fits(text, candidate)).count() > texts.len()
    };
    let mut telling = TELLING.map(|name| format!("{}{name}", XSD));
    let likeness =
        |other: &str| (strsim::jaro_winkler(split(datatype).1, split(other).1) * 10.0) as u8;
    telling.sort_by_key(|candidate| Reverse(likeness(candidate).max(6)));
    let meant = verdict.meant.into_iter().chain(telling).find(fits_most);
    let mut group = format!("Values are typed {}, which does not exist", data.spelt(datatype));
    group.extend(meant.iter().map(|meant| format!("; {} fits them", data.spelt(meant))));
    let is_guess = meant.as_ref().is_none_or(|meant| likeness(meant) < 8);
    Some(Retyping { check: Check::UnknownTerm, group, datatype: meant, is_guess })
}

fn fits(text: &str, datatype: &str) -> bool {
    Meaning::of(text, datatype) != Meaning::IllTyped
}

/// The same value, spelt as XSD wants it.
type Respelling = fn(&str, &str) -> Option<String>;

const RESPELLINGS: [(&str, Respelling); 5] = [
    ("are padded with white space", |text, _| Some(text.trim().into())),
    ("have a time zone with no colon", |text, _| {
        let (start, minutes) = text.split_at_checked(text.len().checked_sub(2)?)?;
        text.contains(':').then(|| format!("{start}:{minutes}"))
    }),
    ("have a space in place of the T", |text, _| Some(text.replacen(' ', "T", 1))),
    ("have a year of fewer than four digits", |text, name| {
        let (sign, rest) = text.split_at(usize::from(text.starts_with('-')));
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        // Two digits may as well be a year of this century, or a day.
        let is_year = digits == 3 || (digits > 0 && !sign.is_empty());
        (is_year && name != "time")
            .then(|| format!("{sign}{}{rest}", "0".repeat(4usize.saturating_sub(digits))))
    }),
    ("are not in lower case", |text, name| (name == "boolean").then(|| text.to_lowercase())),
];

fn with_day_and_month_swapped(text: &str) -> Option<String> {
    let (year, rest) = text.split_at(text.get(1..)?.find('-')? + 1);
    let (day, month, rest) = (rest.get(..3)?, rest.get(3..6)?, rest.get(6..)?);
    Some([year, month, day, rest].concat())
}

/// Datatypes that are mistaken for each other.
const FAMILIES: [&[&str]; 2] = [
    &["dateTimeStamp", "dateTime", "date", "gYearMonth", "gYear"],
    &["byte", "short", "int", "long", "integer", "decimal", "double"],
];

/// Describes an ill-typed value, and mends it if what it means is plain.
pub(super) fn mend(
    data: &Data<'_>,
    site: Site,
    text: &mut Cow<'_, str>,
    datatype: &mut Cow<'_, str>,
) -> Fault {
    let (shown, name) = (data.spelt(datatype), split(datatype).1);
    let fault =
        |what: &str| Fault::new(Check::IllTyped, site, format!("Values typed {shown} {what}"));
    if datatype == rdf::LANG_STRING {
        *datatype = xsd::STRING.into();
        return fault("have no language");
    }
    for (what, respell) in RESPELLINGS {
        if let Some(new) = respell(text, name).filter(|new| fits(new, datatype)) {
            // A year that has a zero before it already may have lost a digit at its end.
            let may_be_cut = new.len() > text.len()
                && text.trim_start_matches('-').starts_with('0')
                && new.ends_with(text.trim_start_matches('-'));
            *text = new.into();
            return if may_be_cut { fault(what).guessed(true) } else { fault(what) };
        }
    }
    if let Some(new) = with_day_and_month_swapped(text).filter(|new| fits(new, datatype)) {
        *text = new.into();
        return fault("have their day before their month").guessed(true);
    }
    let family = FAMILIES.into_iter().find(|family| family.contains(&name)).unwrap_or_default();
    let others = family.iter().filter(|other| TELLING.contains(other));
    let mut others = others.map(|other| format!("{}{other}", XSD));
    // Eight digits are a date with no hyphens, not a far year.
    let is_fit = |other: &String| fits(text, other) && (other != xsd::G_YEAR || text.len() <= 5);
    let Some(other) = others.find(is_fit) else { return fault("are not valid for that type") };
    let fault = fault(&format!("are not valid for that type; {} fits them", data.spelt(&other)));
    *datatype = other.into();
    fault.guessed(true)
}
