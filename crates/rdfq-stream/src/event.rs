//! Triples at an instant.

use rdfq_core::internal::{Value, xsd};
use rdfq_core::read::internal::parse_triples;
use rdfq_core::{Error, Triple};
use std::borrow::Cow;
use std::time::{Duration, SystemTime};

/// Milliseconds since 1970.
pub(crate) type Millis = i64;

const YEAR_ZERO_TO_1970: Millis = 62_167_219_200_000;
/// The start of the year 9000, which leaves room for the windows that follow.
const LATEST: Millis = 221_845_392_000_000;

/// Some triples, and the time at which they happened.
#[derive(Clone, Debug)]
pub struct Event {
    pub(crate) time: Millis,
    pub(crate) triples: Vec<Triple>,
}

#[derive(serde::Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    time: Cow<'a, str>,
    #[serde(borrow)]
    triples: Cow<'a, str>,
}

impl Event {
    /// An event at a time from 1970 to 8999, which counts to the millisecond.
    pub fn new(time: SystemTime, triples: impl IntoIterator<Item = Triple>) -> Result<Self, Error> {
        let since =
            time.duration_since(SystemTime::UNIX_EPOCH).map_or(-1, |it| it.as_millis() as i128);
        Self::at(since, triples.into_iter().collect())
    }

    /// Reads `{"time": …, "triples": …}`: an `xsd:dateTime`, in UTC if it has no zone, and N-Triples.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let line: Line<'_> = serde_json::from_str(json).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column", " at column");
            Error::invalid_input("event", cause)
        })?;
        let Value::Time(time) = Value::parse(&line.time, xsd::DATE_TIME) else {
            let cause = format!("{:?} is no xsd:dateTime, such as 2030-01-31T09:00:00Z", line.time);
            return Err(Error::invalid_input("time", cause));
        };
        let triples =
            parse_triples(&line.triples).map_err(|cause| Error::invalid_input("triples", cause))?;
        Self::at(time.first().div_euclid(1_000_000) - i128::from(YEAR_ZERO_TO_1970), triples)
    }

    /// What happened.
    pub fn triples(&self) -> &[Triple] {
        &self.triples
    }

    fn at(time: i128, triples: Vec<Triple>) -> Result<Self, Error> {
        match Millis::try_from(time) {
            Ok(time @ 0..LATEST) => Ok(Self { time, triples }),
            _ => Err(Error::invalid_input("time", "it must be in the years from 1970 to 8999")),
        }
    }
}

pub(crate) fn duration(millis: Millis) -> Duration {
    Duration::from_millis(millis.max(0) as u64)
}

/// A century is longer than any stream, and keeps sums of times far from overflow.
pub(crate) fn millis(duration: Duration) -> Millis {
    duration.as_millis().min(100 * 365 * 86_400_000) as Millis
}
