//! Dates as people write them.

use crate::read::DateOrder;
use crate::value::Value;
use crate::vocabulary::xsd;

pub(super) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

pub(super) struct Date {
    /// As XSD spells it.
    pub spelling: String,
    pub datatype: &'static str,
    /// Its year had two digits, and was put between 1969 and 2068, as POSIX does.
    pub lacks_century: bool,
}

/// `order` only matters to a date in digits that ends with its year, and has no dots.
pub(super) fn parse(text: &str, order: DateOrder) -> Option<Date> {
    let valid = |spelling: String, lacks_century| {
        let datatype = if spelling.contains('T') { xsd::DATE_TIME } else { xsd::DATE };
        let is_valid = Value::parse(&spelling, datatype) != Value::IllTyped;
        is_valid.then_some(Date { spelling, datatype, lacks_century })
    };
    if !(6..=48).contains(&text.len()) || !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if let Some(date) = valid(text.into(), false) {
        return Some(date);
    }
    let (day, clock) = match text.find(':') {
        Some(colon) => text.split_at(text[..colon].rfind([' ', 'T'])?),
        None => (text, ""),
    };
    let mut fields = day.split(['-', '/', '.', ' ', ',']).filter(|field| !field.is_empty());
    let ([Some(a), Some(b), Some(c)], None) = ([(); 3].map(|()| fields.next()), fields.next())
    else {
        return None;
    };
    let (year, month, day) = match (month_named(a), month_named(b)) {
        (Some(month), _) => (c, month, b),
        (_, Some(month)) if a.len() == 4 && number(a).is_some() => (a, month, c),
        (_, Some(month)) => (c, month, a),
        _ if !day.contains(['-', '/', '.']) => return None,
        _ if a.len() == 4 => (a, number(b)?, c),
        _ if order == DateOrder::DayFirst || day.contains('.') => (c, number(b)?, a),
        _ => (c, number(a)?, b),
    };
    let day = ["st", "nd", "rd", "th"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day);
    let day = number(day).filter(|_| day.len() <= 2)?;
    let (lacks_century, year) = match (year.len(), number(year)?) {
        (4, year) => (false, year),
        (2, year) => (true, year + if year < 69 { 2000 } else { 1900 }),
        _ => return None,
    };
    let time = if clock.is_empty() { String::new() } else { time_of_day(&clock[1..])? };
    valid(format!("{year:04}-{month:02}-{day:02}{time}"), lacks_century)
}

/// The day that `text` is in this order, as XSD spells it.
pub fn day(text: &str, order: DateOrder) -> Option<String> {
    parse(text, order).filter(|it| it.datatype == xsd::DATE).map(|it| it.spelling)
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn month_named(word: &str) -> Option<u32> {
    let starts =
        |month: &&str| month.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    MONTHS.iter().position(starts).filter(|_| word.len() >= 3).map(|index| index as u32 + 1)
}

/// `T`, the time and any zone.
fn time_of_day(text: &str) -> Option<String> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.');
    let (clock, rest) = text.split_at(end.unwrap_or(text.len()));
    let (hour, after_hour) = clock.split_once(':')?;
    let seconds = if after_hour.contains(':') { "" } else { ":00" };
    let hour = number(hour)?;
    let (hour, zone) = match &*rest.to_ascii_uppercase().replace([' ', '.', ':', '\u{202f}'], "") {
        "" => (hour, String::new()),
        "AM" if (1..=12).contains(&hour) => (hour % 12, String::new()),
        "PM" if (1..=12).contains(&hour) => (hour % 12 + 12, String::new()),
        "Z" | "UTC" | "GMT" => (hour, "Z".into()),
        zone if zone.starts_with(['+', '-']) => {
            let (hours, minutes) = zone.split_at_checked(3)?;
            (hour, format!("{hours}:{minutes:0<2}"))
        }
        _ => return None,
    };
    Some(format!("T{hour:02}:{after_hour}{seconds}{zone}"))
}
