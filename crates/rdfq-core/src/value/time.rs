//! XSD dates and times, each as the stretch of time that it covers.

use super::Value;
use std::cmp::Ordering;

const DAY: i64 = 86_400;
const NANOS: i128 = 1_000_000_000;
/// A time with no zone may be this far from UTC, either way.
const WIDEST_ZONE: i128 = 14 * 3600 * NANOS;
/// Longer years are valid, but their seconds overflow, so they get no order.
const LONGEST_YEAR: usize = 11;

/// An instant, or the whole of a day, a month or a year. Digits past nanoseconds are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Time {
    /// Since the start of year 0, in UTC if there is a zone.
    seconds: i64,
    nanos: u32,
    /// Zero for an instant.
    length_in_days: u16,
    has_zone: bool,
    is_time_of_day: bool,
}

impl Time {
    /// The first nanosecond covered.
    pub fn first(self) -> i128 {
        i128::from(self.seconds) * NANOS + i128::from(self.nanos)
    }

    /// The last nanosecond covered.
    pub fn last(self) -> i128 {
        self.first() + (i128::from(self.length_in_days) * i128::from(DAY) * NANOS - 1).max(0)
    }

    pub fn has_zone(self) -> bool {
        self.has_zone
    }

    /// Whether this is an `xsd:time`, which cannot be compared with dates.
    pub fn is_time_of_day(self) -> bool {
        self.is_time_of_day
    }

    /// Years since year 0, for statistics.
    pub fn to_years(self) -> f64 {
        self.seconds as f64 / (365.2425 * DAY as f64)
    }

    /// The last nanosecond covered, as late as it can be on the clock of a time that has, or
    /// lacks, a zone.
    pub fn last_against(self, other_has_zone: bool) -> i128 {
        self.last() + if self.has_zone == other_has_zone { 0 } else { WIDEST_ZONE }
    }

    /// The order in rules: `None` where the two overlap or a missing zone leaves it open.
    pub fn compare_spans(self, other: Self) -> Option<Ordering> {
        if self.is_time_of_day != other.is_time_of_day {
            None
        } else if self == other {
            Some(Ordering::Equal)
        } else if self.last_against(other.has_zone) < other.first() {
            Some(Ordering::Less)
        } else {
            (other.last_against(self.has_zone) < self.first()).then_some(Ordering::Greater)
        }
    }

    /// XSD's own order, which looks at first instants only.
    pub fn compare_starts(self, other: Self) -> Option<Ordering> {
        let start = |time| Self { length_in_days: 0, ..time };
        start(self).compare_spans(start(other))
    }
}

pub(super) fn parse(text: &str, datatype: &str) -> Option<Value> {
    let mut cursor = Cursor(text);
    let is_time_of_day = datatype == "time";
    let mut time =
        Time { seconds: 0, nanos: 0, length_in_days: 0, has_zone: false, is_time_of_day };
    let mut is_in_range = true;
    if is_time_of_day {
        (time.seconds, time.nanos) = cursor.clock()?;
        time.seconds %= DAY;
    } else {
        let year;
        (year, is_in_range) = cursor.year()?;
        let month = if datatype == "gYear" { 1 } else { cursor.field("-", 1, 12)? };
        let month_length = days_in_month(year, month);
        let day = if datatype.starts_with('g') { 1 } else { cursor.field("-", 1, month_length)? };
        time.seconds = days_since_year_zero(year, month, day) * DAY;
        match datatype {
            "gYear" => time.length_in_days = 337 + days_in_month(year, 2) as u16,
            "gYearMonth" => time.length_in_days = month_length as u16,
            "date" => time.length_in_days = 1,
            _ => {
                cursor.expect("T")?;
                let (seconds, nanos) = cursor.clock()?;
                time.seconds += seconds;
                time.nanos = nanos;
            }
        }
    }
    match cursor.zone_and_end()? {
        Some(offset) => (time.seconds, time.has_zone) = (time.seconds - offset, true),
        None if datatype == "dateTimeStamp" => return None,
        None => {}
    }
    Some(if is_in_range { Value::Time(time) } else { Value::Opaque })
}

/// Checks a `gMonth`, a `gMonthDay` or a `gDay`.
pub(super) fn check_recurring(text: &str, datatype: &str) -> Option<()> {
    const LEAP_YEAR: i64 = 2000;
    let mut cursor = Cursor(text);
    if datatype == "gDay" {
        cursor.field("---", 1, 31)?;
    } else {
        let month = cursor.field("--", 1, 12)?;
        if datatype == "gMonthDay" {
            cursor.field("-", 1, days_in_month(LEAP_YEAR, month))?;
        }
    }
    cursor.zone_and_end().map(drop)
}

fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 => 28 + i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn days_since_year_zero(year: i64, month: i64, day: i64) -> i64 {
    let multiples_before = |step: i64| (year + step - 1).div_euclid(step);
    let leap_days = multiples_before(4) - multiples_before(100) + multiples_before(400);
    let earlier_months: i64 = (1..month).map(|earlier| days_in_month(year, earlier)).sum();
    365 * year + leap_days + earlier_months + day - 1
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn expect(&mut self, text: &str) -> Option<()> {
        self.0 = self.0.strip_prefix(text)?;
        Some(())
    }

    fn digits(&mut self) -> &'a str {
        let digits;
        (digits, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        digits
    }

    /// Two digits after `separator`, within bounds.
    #[inline(always)]
    fn field(&mut self, separator: &str, least: i64, most: i64) -> Option<i64> {
        self.expect(separator)?;
        let &[tens, ones] = self.digits().as_bytes() else { return None };
        Some(i64::from(10 * (tens - b'0') + (ones - b'0')))
            .filter(|value| (least..=most).contains(value))
    }

    /// The year, and whether it fits. If not, its last digits, which tell a leap year.
    fn year(&mut self) -> Option<(i64, bool)> {
        let sign = if self.expect("-").is_some() { -1 } else { 1 };
        let digits = self.digits();
        if digits.len() < 4 || (digits.len() > 4 && digits.starts_with('0')) {
            return None;
        }
        let year: i64 = digits[digits.len().saturating_sub(LONGEST_YEAR)..].parse().ok()?;
        Some((sign * year, digits.len() <= LONGEST_YEAR))
    }

    fn clock(&mut self) -> Option<(i64, u32)> {
        let seconds = self.field("", 0, 24)? * 3600
            + self.field(":", 0, 59)? * 60
            + self.field(":", 0, 59)?;
        let mut nanos = 0;
        if self.expect(".").is_some() {
            let fraction = Some(self.digits()).filter(|digits| !digits.is_empty())?;
            let padded = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
            nanos = padded.fold(0, |nanos, digit| nanos * 10 + u32::from(digit - b'0'));
        }
        ((seconds, nanos) <= (DAY, 0)).then_some((seconds, nanos))
    }

    /// The zone's offset in seconds, if there is one. Nothing may follow it.
    fn zone_and_end(mut self) -> Option<Option<i64>> {
        let (sign, symbol) = match self.0 {
            "" => return Some(None),
            "Z" => return Some(Some(0)),
            zone if zone.starts_with('-') => (-1, "-"),
            _ => (1, "+"),
        };
        let minutes = self.field(symbol, 0, 14)? * 60 + self.field(":", 0, 59)?;
        (self.0.is_empty() && minutes <= 14 * 60).then_some(Some(sign * minutes * 60))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(text: &str, datatype: &str) -> Time {
        match parse(text, datatype) {
            Some(Value::Time(time)) => time,
            other => panic!("{text} gave {other:?}"),
        }
    }

    #[test]
    fn a_coarse_date_stands_for_its_whole_span() {
        let year = time("1950", "gYear");
        assert_eq!(year.compare_spans(time("1951-03-02", "date")), Some(Ordering::Less));
        assert_eq!(year.compare_spans(time("1950-06-01", "date")), None);
        assert_eq!(year.compare_spans(time("1949-12", "gYearMonth")), Some(Ordering::Greater));
    }

    #[test]
    fn a_missing_zone_leaves_near_times_unordered() {
        let zoned = time("2020-01-01T12:00:00Z", "dateTime");
        assert_eq!(zoned.compare_spans(time("2020-01-01T20:00:00", "dateTime")), None);
        assert_eq!(
            zoned.compare_spans(time("2020-01-02T03:00:00", "dateTime")),
            Some(Ordering::Less)
        );
        assert_eq!(
            zoned.compare_spans(time("2020-01-01T13:00:00+01:00", "dateTime")),
            Some(Ordering::Equal)
        );
    }

    #[test]
    fn years_follow_each_other_without_gaps() {
        for year in -801..=801 {
            let written =
                |year: i32| format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
            let (this, next) = (time(&written(year), "gYear"), time(&written(year + 1), "gYear"));
            assert_eq!(this.last() + 1, next.first(), "after {year}");
        }
    }
}
