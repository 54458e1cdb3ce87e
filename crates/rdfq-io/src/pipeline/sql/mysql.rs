//! A query on MySQL or MariaDB, streamed.

use super::Limits;
use crate::database::{Cell, Dialect, EachRow, Session, SqlType};
use crate::limits::Failure;
use mysql::consts::{ColumnFlags, ColumnType as Sql};
use mysql::prelude::Queryable;
use mysql::{Column, Conn, Opts, OptsBuilder, SslOpts};
use rdfq_core::pipeline::{Intake, Schema, Source};
use rdfq_core::{BoxError, Control};

/// The number of the character set `binary`.
const BINARY: u16 = 63;

/// A source with the rows of a query on MySQL or MariaDB, run in a transaction that cannot write.
///
/// Integers, floats and binary strings keep their types. Decimals, days, times and `BIGINT UNSIGNED` are
/// typed terms, and all else is text. A column called `document` names the rows.
#[derive(Clone)]
#[must_use]
pub struct MySql {
    address: String,
    query: String,
    is_typed: bool,
    requires_tls: bool,
    limits: Limits,
}

impl MySql {
    /// Runs `query` at an address such as `mysql://user:password@host/database`.
    pub fn new(address: &str, query: &str) -> Self {
        Self {
            address: address.into(),
            query: query.into(),
            is_typed: false,
            requires_tls: false,
            limits: Limits::new(),
        }
    }

    /// Whether to speak TLS, and check the server against the web's public roots. The default is no.
    pub fn with_tls(self, requires_tls: bool) -> Self {
        Self { requires_tls, ..self }
    }

    /// The time-out of each read, the retries of connecting, and the size of a row.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Whether decimals, dates, times and arrays are typed literals. By default they are text.
    pub fn with_types(self, is_typed: bool) -> Self {
        Self { is_typed, ..self }
    }
}

opaque_debug!(MySql);

impl Source for MySql {
    fn produces(&self) -> Result<Schema, BoxError> {
        super::schema(
            self.is_typed,
            &open(&self.address, self.requires_tls, self.limits, &Control::new())?
                .columns(&self.query)?,
        )
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        super::read(
            self.is_typed,
            &mut open(&self.address, self.requires_tls, self.limits, intake.control())?,
            &self.query,
            self.limits,
            intake,
        )
    }
}

pub(crate) fn open(
    address: &str,
    requires_tls: bool,
    limits: Limits,
    control: &Control,
) -> Result<Conn, BoxError> {
    let (options, timeout) = (Opts::from_url(address), Some(limits.timeout));
    let options = OptsBuilder::from_opts(options.map_err(|_| "its address is not valid")?)
        .ssl_opts(requires_tls.then(SslOpts::default))
        .prefer_socket(false)
        .tcp_connect_timeout(timeout)
        .read_timeout(timeout);
    let mut connection = limits.retry(control, || {
        Conn::new(options.clone()).map_err(|error| match error.is_connectivity_error() {
            true => Failure::Passing(explained(error), None),
            false => Failure::Lasting(explained(error)),
        })
    })?;
    // The server would hang up on a pipeline that takes over a minute for some rows.
    for setting in ["SET SESSION net_write_timeout = 86400", "START TRANSACTION READ ONLY"] {
        connection.query_drop(setting).map_err(explained)?;
    }
    Ok(connection)
}

impl Session for Conn {
    fn dialect(&self) -> Dialect {
        Dialect::MySql
    }

    fn columns(&mut self, query: &str) -> Result<Vec<(String, SqlType)>, BoxError> {
        Ok(self
            .prep(query)
            .map_err(explained)?
            .columns()
            .iter()
            .map(|it| (it.name_str().into(), type_of(it)))
            .collect())
    }

    fn rows(&mut self, query: &str, each: EachRow<'_>) -> Result<(), BoxError> {
        let cell = |value| match value {
            mysql::Value::Bytes(bytes) => Some(Cell { bytes: bytes.into(), stored_as: None }),
            _ => None,
        };
        self.query_iter(query).map_err(explained)?.try_for_each(|row| {
            each(&Vec::from_iter(row.map_err(explained)?.unwrap().into_iter().map(cell)))
        })
    }
}

fn explained(error: mysql::Error) -> BoxError {
    match error {
        mysql::Error::MySqlError(error) => format!("MySQL: {}", error.message),
        other => format!("MySQL: {other}"),
    }
    .into()
}

fn type_of(column: &Column) -> SqlType {
    let is_unsigned = column.flags().contains(ColumnFlags::UNSIGNED_FLAG);
    match column.column_type() {
        Sql::MYSQL_TYPE_LONGLONG if is_unsigned => SqlType::Decimal,
        Sql::MYSQL_TYPE_DECIMAL | Sql::MYSQL_TYPE_NEWDECIMAL => SqlType::Decimal,
        Sql::MYSQL_TYPE_DATE => SqlType::Date,
        Sql::MYSQL_TYPE_TIME => SqlType::Time,
        Sql::MYSQL_TYPE_DATETIME | Sql::MYSQL_TYPE_TIMESTAMP => SqlType::DateTime,
        Sql::MYSQL_TYPE_TINY | Sql::MYSQL_TYPE_SHORT | Sql::MYSQL_TYPE_INT24 => SqlType::Integer,
        Sql::MYSQL_TYPE_LONG | Sql::MYSQL_TYPE_LONGLONG => SqlType::Integer,
        Sql::MYSQL_TYPE_FLOAT | Sql::MYSQL_TYPE_DOUBLE => SqlType::Double,
        Sql::MYSQL_TYPE_BIT | Sql::MYSQL_TYPE_GEOMETRY => SqlType::Binary,
        kind if kind.is_character_type() && column.character_set() == BINARY => SqlType::Binary,
        _ => SqlType::Text,
    }
}
