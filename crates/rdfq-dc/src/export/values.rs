//! Comparing numbers and dates by value, in SPARQL.

use rdfq_core::internal::xsd;
use rdfq_views::internal::relation::Family;

/// Comparisons of two values, none of which can raise an error.
pub(super) struct Values {
    pub shared: Vec<Family>,
}

impl Values {
    /// The condition of each family that both sides have, under a guard for that family.
    fn any(&self, x: &str, y: &str, condition: impl Fn(Family) -> String) -> Vec<String> {
        let guarded = |&family: &Family| {
            format!(
                "COALESCE({} && {} && {}, false)",
                is_in(family, x),
                is_in(family, y),
                condition(family)
            )
        };
        self.shared.iter().map(guarded).collect()
    }

    pub fn same(&self, x: &str, y: &str) -> String {
        let by_value = self.any(x, y, |family| match family {
            Family::Number => format!("{x} = {y}"),
            _ => format!("DATATYPE({x}) = DATATYPE({y}) && {x} = {y}"),
        });
        [vec![format!("sameTerm({x}, {y})")], by_value].concat().join(" || ")
    }

    /// An expression that is one term for all that are the same, so that a store can join on it.
    pub fn key(&self, value: &str) -> String {
        let of_family = |&family: &Family| match family {
            // Adding zero turns -0 into 0.
            Family::Number => format!("<{}>(STR({value})) + 0e0", xsd::DOUBLE),
            _ => {
                let (datatype, start) = match family {
                    Family::Date => (xsd::DATE_TIME, "1970-01-01T00:00:00"),
                    _ => (xsd::TIME, "00:00:00"),
                };
                // Not every store subtracts times, but each knows their seconds.
                let [zoned, local] =
                    ["Z", ""].map(|zone| format!(r#"{value} - "{start}{zone}"^^<{datatype}>"#));
                let instant = format!(r#"COALESCE({zoned}, {local}, SECONDS({value}), "")"#);
                let day = format!(r#"REPLACE(STR({value}), "Z$|[+-][0-9]+:[0-9]+$", "")"#);
                format!("IF(DATATYPE({value}) = <{datatype}>, {instant}, {day})")
            }
        };
        let keys = self.shared.iter().map(|family| {
            format!("IF({}, {}, ?unbound), ", is_in(*family, value), of_family(family))
        });
        // A key that may be unbound is no key to an optimiser, hence the last choice.
        format!("COALESCE({}{value})", keys.collect::<String>())
    }

    pub fn less(&self, x: &str, y: &str) -> String {
        let below = self.any(x, y, |family| below(family, x, y));
        if below.is_empty() { "false".to_owned() } else { below.join(" || ") }
    }

    pub fn differ(&self, x: &str, y: &str) -> String {
        let clashes = self.any(x, y, |family| match family {
            Family::Number => format!("{x} = {y}"),
            _ => format!("!COALESCE({} || {}, false)", below(family, x, y), below(family, y, x)),
        });
        format!("!({})", [vec![format!("sameTerm({x}, {y})")], clashes].concat().join(" || "))
    }
}

fn is_in(family: Family, value: &str) -> String {
    let datatypes: &[_] = match family {
        Family::Date => &["date", "dateTime", "gYear", "gYearMonth"],
        Family::TimeOfDay => &["time"],
        _ => return format!("isNumeric({value})"),
    };
    let iris: Vec<_> = datatypes.iter().map(|name| format!("<{}{name}>", xsd::NAMESPACE)).collect();
    format!("DATATYPE({value}) IN ({})", iris.join(", "))
}

/// SPARQL cannot compare a year with a date, so each becomes a number such as 19500699 for its last
/// day, or 19500600 for its first.
fn below(family: Family, x: &str, y: &str) -> String {
    if family != Family::Date {
        return format!("{x} < {y}");
    }
    let day_number = |value: &str, padding: &str| {
        let integer = format!("<{}>", xsd::INTEGER);
        let year = format!(r#"{integer}(REPLACE(STR({value}), "^(-?[0-9]+).*$", "$1"))"#);
        let rest = format!(
            r#"REPLACE(REPLACE(STR({value}), "^-?[0-9]+|T.*$|Z$|[+-][0-9]+:[0-9]+$", ""), "-", "")"#
        );
        format!(r#"({year} * 10000 + {integer}(SUBSTR(CONCAT({rest}, "{padding}"), 1, 4)))"#)
    };
    let are_instants = format!("DATATYPE({x}) = <{0}> && DATATYPE({y}) = <{0}>", xsd::DATE_TIME);
    format!("IF({are_instants}, {x} < {y}, {} < {})", day_number(x, "9999"), day_number(y, "0000"))
}
