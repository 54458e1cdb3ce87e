//! What a property's values are for.

use crate::{Context, Node};
use rdfq_core::TermKind;
use rdfq_core::internal::{Names, PropertyIndex, Value};

/// How many of a property's values are read.
const SAMPLE: usize = 200;
/// A number whose name ends in one of these names something, and measures nothing.
const CODE_ENDINGS: &str = "category class code district fax fips group id identifier key level no nr \
    num number phone postcode precinct region status tract type ward zip zone";
const COORDINATES: [&str; 6] = ["lat", "latitude", "lng", "lon", "long", "longitude"];
const MOST_CATEGORIES: usize = 50;
const WORDS_IN_PROSE: usize = 12;

/// What most of a property's values are for, judged by the values and by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Other entities.
    Link,
    /// Codes of which nearly each belongs to one entity.
    Identifier,
    /// Short tokens or numbers that stand for something, as postcodes do.
    Code,
    /// One of a few words.
    Category,
    /// Short text.
    Name,
    /// Sentences.
    Prose,
    /// Whole numbers of things.
    Count,
    /// Other amounts.
    Measure,
    /// Dates, years and times.
    Date,
    /// Latitudes or longitudes.
    Coordinate,
}

impl Role {
    /// Whether each entity has a value of its own, which no vote of others can overrule.
    #[doc(hidden)]
    pub fn is_quantity(self) -> bool {
        matches!(self, Self::Count | Self::Measure | Self::Coordinate)
    }

    #[doc(hidden)]
    pub fn of(names: &Names, index: &PropertyIndex) -> Self {
        let (store, values) = (names.graph().store(), index.by_object().keys());
        let sample: Vec<_> =
            values.iter().copied().step_by(values.len().div_ceil(SAMPLE)).collect();
        let most = |test: &dyn Fn(Node) -> bool| {
            2 * sample.iter().filter(|&&it| test(it)).count() > sample.len()
        };
        let distinct = values.chunk_by(PartialEq::eq).count();
        let code = if 20 * distinct >= 19 * values.len() { Self::Identifier } else { Self::Code };
        let numbers: Vec<_> = sample
            .iter()
            .filter_map(|&it| match store.value(it) {
                Value::Number(number) => Some(number.to_f64()),
                _ => None,
            })
            .collect();
        let text = |node| store.term(node).text();
        match () {
            () if most(&|it| store.kind(it) != TermKind::Literal) => Self::Link,
            () if most(&|it| matches!(store.value(it), Value::Time(_))) => Self::Date,
            () if 2 * numbers.len() > sample.len() => {
                of_numbers(&names.bare_name(&store.term(index.id()).to_term()), &numbers)
                    .unwrap_or(code)
            }
            () if most(&|it| text(it).split(' ').nth(WORDS_IN_PROSE).is_some()) => Self::Prose,
            () if most(&|it| {
                !text(it).contains(' ') && text(it).contains(|c: char| c.is_ascii_digit())
            }) =>
            {
                code
            }
            () if distinct <= MOST_CATEGORIES && 2 * distinct <= values.len() => Self::Category,
            () => Self::Name,
        }
    }
}

/// `None` for codes.
fn of_numbers(name: &str, numbers: &[f64]) -> Option<Role> {
    // What stands in brackets is a unit or a type.
    let name = name.split(['(', '[']).next().unwrap_or(name).trim();
    let last_word = last_word(name);
    let nearly_all = |test: &dyn Fn(f64) -> bool| {
        5 * numbers.iter().filter(|&&it| test(it)).count() >= 4 * numbers.len()
    };
    let are_whole = nearly_all(&|it| it.fract() == 0.0);
    let width = |number: f64| number.log10().floor();
    let has_one_width =
        || width(numbers[0]) >= 4.0 && numbers.iter().all(|&it| width(it) == width(numbers[0]));
    let is_code =
        |ending: &str| last_word == ending || ending.len() > 2 && last_word.ends_with(ending);
    match () {
        () if COORDINATES.contains(&&*last_word) => Some(Role::Coordinate),
        () if are_whole
            && name.to_lowercase().contains("year")
            && nearly_all(&|it| it > 1000.0) =>
        {
            Some(Role::Date)
        }
        () if CODE_ENDINGS.split(' ').any(is_code) || are_whole && has_one_width() => None,
        () if are_whole && nearly_all(&|it| it >= 0.0) => Some(Role::Count),
        () => Some(Role::Measure),
    }
}

/// Of `areaCode`, `area_code` or `CMSRegion`, in lower case.
fn last_word(name: &str) -> String {
    let word =
        name.rsplit(|c: char| !c.is_alphabetic()).find(|it| !it.is_empty()).unwrap_or_default();
    let capitals = word.trim_end_matches(char::is_uppercase).len();
    let start =
        if capitals < word.len() { capitals } else { word.rfind(char::is_uppercase).unwrap_or(0) };
    word[start..].to_lowercase()
}

impl Context {
    /// What the values of `property` are for, if it is one.
    pub fn role(&self, property: Node) -> Option<Role> {
        Some(Role::of(self.names(), self.store().property(property)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rdfq_core::Graph;

    #[test]
    fn roles_follow_from_values_and_names() {
        let header =
            ["shopID", "areaCode", "size", "owner", "visits", "rent (EUR)", "opened", "lat"];
        let row = |n: usize| {
            let size = ["small", "large"][n % 2];
            format!(
                "{n},{},{size},Ann Lee {n},{},{n}.5,2020-01-0{},5{}.1",
                n % 9,
                n * 7 % 30,
                1 + n % 9,
                n % 9
            )
        };
        let rows = (0..100).map(|n| Vec::from_iter(row(n).split(',').map(str::to_owned)));
        let context = Context::new(&Graph::from_rows(&header, rows).unwrap());
        let role = |name| {
            context
                .properties()
                .find(|it| context.name(it.node()) == name)
                .and_then(|it| context.role(it.node()))
        };
        use Role::*;
        assert_eq!(
            header.map(role),
            [Identifier, Code, Category, Name, Count, Measure, Date, Coordinate].map(Some)
        );
    }
}
