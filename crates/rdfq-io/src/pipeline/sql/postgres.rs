//! A query on PostgreSQL, through a cursor.

use super::{Limits, Rows};
use crate::limits::Failure;
use crate::pipeline::columns::distinct;
use postgres::config::SslMode;
use postgres::types::Type as Sql;
use postgres::{Client, Config, NoTls, SimpleQueryMessage};
use rdfq_core::pipeline::{Intake, Schema, Source, Type};
use rdfq_core::{BoxError, Control};
use rustls_platform_verifier::BuilderVerifierExt;
use std::borrow::Cow;
use std::error::Error;

/// A source with the rows of a query on PostgreSQL, run in a transaction that cannot write.
///
/// Integers, floats, booleans and `bytea` keep their types, and all else is text. A column called
/// `document` names the rows.
#[derive(Clone)]
#[must_use]
pub struct Postgres {
    address: String,
    query: String,
    limits: Limits,
}

impl Postgres {
    /// Runs `query` at an address such as `postgresql://user:password@host/database`.
    /// With `?sslmode=require` it speaks TLS, and checks the server against the system's roots.
    pub fn new(address: &str, query: &str) -> Self {
        Self { address: address.into(), query: query.into(), limits: Limits::new() }
    }

    /// The time-out of each page, the retries of connecting, and the sizes of a row and a page.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn connect(&self, control: &Control) -> Result<(Client, Schema), BoxError> {
        let mut config: Config = self.address.parse().map_err(|_| "its address is not valid")?;
        config.connect_timeout(self.limits.timeout).tcp_user_timeout(self.limits.timeout);
        let mut client = self.limits.retry(control, || {
            let client = match config.get_ssl_mode() {
                SslMode::Require => config.connect(tls().map_err(Failure::Lasting)?),
                _ => config.connect(NoTls),
            };
            client.map_err(|error| {
                match error.source().is_some_and(|it| it.is::<std::io::Error>()) {
                    true => Failure::Passing(explained(error), None),
                    false => Failure::Lasting(explained(error)),
                }
            })
        })?;
        let timeout = self.limits.timeout.as_millis().clamp(1, i32::MAX as u128);
        let settings = format!(
            "BEGIN READ ONLY; SET LOCAL statement_timeout = {timeout}; SET LOCAL DateStyle = ISO; \
             SET LOCAL bytea_output = hex"
        );
        client.batch_execute(&settings).map_err(explained)?;
        let statement = client.prepare(&self.query).map_err(explained)?;
        let schema =
            distinct(statement.columns().iter().map(|it| (it.name(), type_of(it.type_()))))?;
        Ok((client, schema))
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
    format!("PostgreSQL: {}", error.source().unwrap_or(&error)).into()
}

fn type_of(declared: &Sql) -> Type {
    match *declared {
        Sql::INT2 | Sql::INT4 | Sql::INT8 => Type::Integer,
        Sql::FLOAT4 | Sql::FLOAT8 => Type::Float,
        Sql::BOOL => Type::Boolean,
        Sql::BYTEA => Type::Bytes,
        _ => Type::Text,
    }
}

/// `bytea` comes as `\x` and two digits for each byte.
fn cell<'a>(text: &'a str, kind: &Type) -> Cow<'a, [u8]> {
    let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    match kind {
        Type::Bytes => (2..text.len()).step_by(2).filter_map(byte).collect(),
        _ => text.as_bytes().into(),
    }
}

opaque_debug!(Postgres);

impl Source for Postgres {
    fn produces(&self) -> Result<Schema, BoxError> {
        Ok(self.connect(&Control::new())?.1)
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        let (mut client, schema) = self.connect(intake.control())?;
        let declare = format!("DECLARE rdfq NO SCROLL CURSOR FOR {}", self.query);
        client.execute(&declare, &[]).map_err(explained)?;
        let fetch = format!("FETCH {} FROM rdfq", self.limits.page_size);
        let mut rows = Rows::new(schema.clone(), self.limits);
        loop {
            let before = rows.count;
            for message in client.simple_query(&fetch).map_err(explained)? {
                let SimpleQueryMessage::Row(row) = message else { continue };
                let columns = schema.columns().enumerate();
                let cells =
                    columns.map(|(at, (_, kind))| Ok(row.try_get(at)?.map(|it| cell(it, kind))));
                rows.push(&cells.collect::<Result<Vec<_>, _>>().map_err(explained)?, intake)?;
            }
            if rows.count == before {
                return Ok(());
            }
        }
    }
}
