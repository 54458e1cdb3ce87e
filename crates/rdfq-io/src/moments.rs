//! Days, times and durations that a file gives as counts, in XSD's spelling.
#![allow(dead_code, reason = "it depends on the features")]

use rdfq_core::Term;
use rdfq_core::internal::xsd;

pub(crate) const SECOND: i128 = 1_000_000_000;
pub(crate) const DAY: i128 = 86_400 * SECOND;

/// Counted from 1970-01-01. Eras of 400 years start on 1 March, so that a leap day ends its year.
pub(crate) fn date(days: i128) -> Term {
    let (era, day_of_era) =
        ((days + 719_468).div_euclid(146_097), (days + 719_468).rem_euclid(146_097));
    let year = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day = day_of_era - (365 * year + year / 4 - year / 100);
    let since_march = (5 * day + 2) / 153;
    let (year, month) =
        (year + 400 * era + i128::from(since_march >= 10), (since_march + 2) % 12 + 1);
    let (sign, day) = (if year < 0 { "-" } else { "" }, day - (153 * since_march + 2) / 5 + 1);
    Term::typed(&format!("{sign}{:04}-{month:02}-{day:02}", year.abs()), xsd::DATE)
}

fn fraction(nanos: i128) -> String {
    format!(".{:09}", nanos % SECOND).trim_end_matches('0').trim_end_matches('.').into()
}

pub(crate) fn time(nanos: i128, zone: &str) -> Term {
    let seconds = nanos / SECOND;
    let clock = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    Term::typed(&format!("{clock}{}{zone}", fraction(nanos)), xsd::TIME)
}

pub(crate) fn date_time(nanos: i128, zone: &str) -> Term {
    let (day, time) = (date(nanos.div_euclid(DAY)), time(nanos.rem_euclid(DAY), zone));
    Term::typed(&format!("{}T{}", day.text(), time.text()), xsd::DATE_TIME)
}

pub(crate) fn duration(nanos: i128) -> Term {
    let (sign, seconds) = (if nanos < 0 { "-" } else { "" }, nanos.abs() / SECOND);
    let text = format!(
        "{sign}PT{}H{}M{}{}S",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        fraction(nanos.abs())
    );
    Term::typed(&text, xsd::DURATION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_day_follows_the_one_before() {
        let (mut year, mut month, mut day) = (1600, 1, 1);
        for days in -135_140..160_000 {
            assert_eq!(date(days).text(), format!("{year}-{month:02}-{day:02}"));
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let length =
                [31, 28 + usize::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
            (year, month, day) = if day < length {
                (year, month, day + 1)
            } else {
                (year + month / 12, month % 12 + 1, 1)
            };
        }
        assert_eq!(date_time(-SECOND / 2, "Z").text(), "1969-12-31T23:59:59.5Z");
        assert_eq!(duration(-5400 * SECOND).text(), "-PT1H30M0S");
    }
}
