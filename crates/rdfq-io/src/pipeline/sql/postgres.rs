//! A query on PostgreSQL, through a cursor.

use super::Limits;
use crate::database::{Cell, Dialect, EachRow, Session, SqlType};
use crate::limits::Failure;
use postgres::config::SslMode;
use postgres::types::{Kind, Type as Sql};
use postgres::{Client, Config, NoTls, SimpleQueryMessage};
use rdfq_core::internal::reworded;
use rdfq_core::pipeline::{Intake, Schema, Source};
use rdfq_core::{BoxError, Control};
use rustls_platform_verifier::BuilderVerifierExt;
use std::error::Error;

/// A source with the rows of a query on PostgreSQL, run in a transaction that cannot write.
///
/// Integers, floats, booleans and `bytea` keep their types. Decimals, days, times and intervals are typed
/// terms, an array is a list of terms, and all else is text. A column called `document` names the rows.
#[derive(Clone)]
#[must_use]
pub struct Postgres {
    address: String,
    query: String,
    is_typed: bool,
    limits: Limits,
}

impl Postgres {
    /// Runs `query` at an address such as `postgresql://user:password@host/database`.
    /// With `sslmode` as `require`, `verify-ca` or `verify-full` it speaks TLS, and checks the server against the system's roots.
    pub fn new(address: &str, query: &str) -> Self {
        Self {
            address: address.into(),
            query: query.into(),
            is_typed: false,
            limits: Limits::new(),
        }
    }

    /// The time-out of each page, the retries of connecting, and the sizes of a row and a page.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Whether decimals, dates, times and arrays are typed literals. By default they are text.
    pub fn with_types(self, is_typed: bool) -> Self {
        Self { is_typed, ..self }
    }
}

opaque_debug!(Postgres);

impl Source for Postgres {
    fn produces(&self) -> Result<Schema, BoxError> {
        super::schema(
            self.is_typed,
            &open(&self.address, self.limits, &Control::new())?.columns(&self.query)?,
        )
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        super::read(
            self.is_typed,
            &mut open(&self.address, self.limits, intake.control())?,
            &self.query,
            self.limits,
            intake,
        )
    }
}

pub(crate) struct Transaction {
    client: Client,
    page_size: usize,
}

pub(crate) fn open(
    address: &str,
    limits: Limits,
    control: &Control,
) -> Result<Transaction, BoxError> {
    // The library knows neither, and we check the server's certificate and name in any case.
    let address = ["verify-full", "verify-ca"].iter().fold(address.to_owned(), |it, mode| {
        it.replace(&format!("sslmode={mode}"), "sslmode=require")
    });
    let mut config: Config = address.parse().map_err(|_| "its address is not valid")?;
    config.connect_timeout(limits.timeout).tcp_user_timeout(limits.timeout);
    let mut client = limits.retry(control, || {
        let client = match config.get_ssl_mode() {
            SslMode::Require => config.connect(tls().map_err(Failure::Lasting)?),
            _ => config.connect(NoTls),
        };
        client.map_err(|error| match error.source().is_some_and(|it| it.is::<std::io::Error>()) {
            true => Failure::Passing(explained(error), None),
            false => Failure::Lasting(explained(error)),
        })
    })?;
    let timeout = limits.timeout.as_millis().clamp(1, i32::MAX as u128);
    let settings = format!(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL statement_timeout = {timeout}; SET LOCAL DateStyle = ISO; \
             SET LOCAL bytea_output = hex; SET LOCAL IntervalStyle = iso_8601"
    );
    client.batch_execute(&settings).map_err(explained)?;
    Ok(Transaction { client, page_size: limits.page_size })
}

impl Session for Transaction {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

    fn columns(&mut self, query: &str) -> Result<Vec<(String, SqlType)>, BoxError> {
        let statement = self.client.prepare(query).map_err(explained)?;
        Ok(statement.columns().iter().map(|it| (it.name().into(), type_of(it.type_()))).collect())
    }

    fn rows(&mut self, query: &str, each: EachRow<'_>) -> Result<(), BoxError> {
        let columns = self.columns(query)?;
        self.client
            .execute(&format!("DECLARE rdfq NO SCROLL CURSOR FOR {query}"), &[])
            .map_err(explained)?;
        let (fetch, mut has_more) = (format!("FETCH {} FROM rdfq", self.page_size), true);
        while std::mem::take(&mut has_more) {
            for message in self.client.simple_query(&fetch).map_err(explained)? {
                let SimpleQueryMessage::Row(row) = message else { continue };
                let cells = columns
                    .iter()
                    .enumerate()
                    .map(|(at, (_, kind))| Ok(row.try_get(at)?.map(|it| cell(it, kind))));
                each(&cells.collect::<Result<Vec<_>, _>>().map_err(explained)?)?;
                has_more = true;
            }
        }
        self.client.batch_execute("CLOSE rdfq").map_err(explained)
    }
}

#[allow(deprecated, reason = "as for HTTP")]
fn tls() -> Result<tokio_postgres_rustls::MakeRustlsConnect, BoxError> {
    let builder = rustls::ClientConfig::builder_with_provider(
        rustls::crypto::ring::default_provider().into(),
    );
    let config = builder.with_safe_default_protocol_versions()?.with_platform_verifier()?;
    Ok(tokio_postgres_rustls::MakeRustlsConnect::new(config.with_no_client_auth()))
}

/// The library's own message is only "db error".
fn explained(error: postgres::Error) -> BoxError {
    reworded(format!("PostgreSQL: {}", error.source().unwrap_or(&error)), error)
}

fn type_of(declared: &Sql) -> SqlType {
    match (declared, declared.kind()) {
        (_, Kind::Array(item)) => SqlType::Array(type_of(item).into()),
        (_, Kind::Domain(inner)) => type_of(inner),
        (&(Sql::INT2 | Sql::INT4 | Sql::INT8), _) => SqlType::Integer,
        (&(Sql::FLOAT4 | Sql::FLOAT8), _) => SqlType::Double,
        (&Sql::NUMERIC, _) => SqlType::Decimal,
        (&Sql::BOOL, _) => SqlType::Boolean,
        (&Sql::BYTEA, _) => SqlType::Binary,
        (&Sql::DATE, _) => SqlType::Date,
        (&(Sql::TIME | Sql::TIMETZ), _) => SqlType::Time,
        (&(Sql::TIMESTAMP | Sql::TIMESTAMPTZ), _) => SqlType::DateTime,
        (&Sql::INTERVAL, _) => SqlType::Duration,
        _ => SqlType::Text,
    }
}

/// `bytea` comes as `\x` and two digits for each byte.
fn cell<'a>(text: &'a str, kind: &SqlType) -> Cell<'a> {
    let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    let bytes = match kind {
        SqlType::Binary => (2..text.len()).step_by(2).filter_map(byte).collect(),
        _ => text.as_bytes().into(),
    };
    Cell { bytes, stored_as: None }
}
