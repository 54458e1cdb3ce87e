//! When a pipeline runs again.

use crate::limits::wait;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rdfq_core::{Control, Error};
use std::time::SystemTime;

/// The times of a cron expression, in UTC.
///
/// ```
/// use std::time::{Duration, UNIX_EPOCH};
///
/// let hourly = rdfq_io::pipeline::Schedule::parse("15 * * * *")?;
/// assert_eq!(hourly.next_after(UNIX_EPOCH)?, UNIX_EPOCH + Duration::from_secs(15 * 60));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schedule(croner::Cron);

fn invalid(cause: impl ToString) -> Error {
    Error::invalid_option("schedule", cause.to_string())
}

impl Schedule {
    /// Reads five fields, or six with the seconds first, or a name such as `@daily`. One that never
    /// comes true is an error.
    pub fn parse(expression: &str) -> Result<Self, Error> {
        let schedule = Self(expression.parse().map_err(invalid)?);
        schedule.next_after(SystemTime::now()).map(|_| schedule)
    }

    /// The first of its times that is later than `time`.
    pub fn next_after(&self, time: SystemTime) -> Result<SystemTime, Error> {
        let second =
            Timestamp::try_from(time).and_then(|it| Timestamp::from_second(it.as_second()));
        let time = jiff::ZonedDateTime::new(second.map_err(invalid)?, TimeZone::UTC);
        self.0
            .find_next_occurrence(&time, false)
            .map_err(invalid)?
            .timestamp()
            .try_into()
            .map_err(invalid)
    }

    /// Sleeps until the next time. It says `false` if the control's time limit comes first.
    pub fn wait(&self, control: &Control) -> Result<bool, Error> {
        let next = self.next_after(SystemTime::now())?;
        let came =
            wait(next.duration_since(SystemTime::now()).unwrap_or_default(), control).is_ok();
        if control.is_cancelled() { Err(Error::Cancelled) } else { Ok(came) }
    }
}
