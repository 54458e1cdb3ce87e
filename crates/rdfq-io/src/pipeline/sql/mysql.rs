//! A query on MySQL or MariaDB, streamed.

use super::{Limits, Rows};
use crate::limits::Failure;
use crate::pipeline::columns::distinct;
use mysql::consts::{ColumnFlags, ColumnType as Sql};
use mysql::prelude::Queryable;
use mysql::{Column, Conn, Opts, OptsBuilder, SslOpts};
use rdfq_core::pipeline::{Intake, Schema, Source, Type};
use rdfq_core::{BoxError, Control};

/// The number of the character set `binary`.
const BINARY: u16 = 63;

/// A source with the rows of a query on MySQL or MariaDB, run in a transaction that cannot write.
///
/// Integers, floats and binary strings keep their types, and all else is text, as is
/// `BIGINT UNSIGNED`. A column called `document` names the rows.
#[derive(Clone)]
#[must_use]
pub struct MySql {
    address: String,
    query: String,
    requires_tls: bool,
    limits: Limits,
}

impl MySql {
    /// Runs `query` at an address such as `mysql://user:password@host/database`.
    pub fn new(address: &str, query: &str) -> Self {
        Self {
            address: address.into(),
            query: query.into(),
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

    fn connect(&self, control: &Control) -> Result<(Conn, Schema), BoxError> {
        let (options, timeout) = (Opts::from_url(&self.address), Some(self.limits.timeout));
        let options = OptsBuilder::from_opts(options.map_err(|_| "its address is not valid")?)
            .ssl_opts(self.requires_tls.then(SslOpts::default))
            .prefer_socket(false)
            .tcp_connect_timeout(timeout)
            .read_timeout(timeout);
        let mut connection = self.limits.retry(control, || {
            Conn::new(options.clone()).map_err(|error| match error.is_connectivity_error() {
                true => Failure::Passing(explained(error), None),
                false => Failure::Lasting(explained(error)),
            })
        })?;
        // The server would hang up on a pipeline that takes over a minute for some rows.
        for setting in ["SET SESSION net_write_timeout = 86400", "START TRANSACTION READ ONLY"] {
            connection.query_drop(setting).map_err(explained)?;
        }
        let statement = connection.prep(&self.query).map_err(explained)?;
        let columns = statement.columns();
        let names: Vec<_> = columns.iter().map(Column::name_str).collect();
        Ok((
            connection,
            distinct(names.iter().map(|name| &**name).zip(columns.iter().map(type_of)))?,
        ))
    }
}

fn explained(error: mysql::Error) -> BoxError {
    match error {
        mysql::Error::MySqlError(error) => format!("MySQL: {}", error.message),
        other => format!("MySQL: {other}"),
    }
    .into()
}

fn type_of(column: &Column) -> Type {
    let is_unsigned = column.flags().contains(ColumnFlags::UNSIGNED_FLAG);
    match column.column_type() {
        Sql::MYSQL_TYPE_LONGLONG if is_unsigned => Type::Text,
        Sql::MYSQL_TYPE_TINY | Sql::MYSQL_TYPE_SHORT | Sql::MYSQL_TYPE_INT24 => Type::Integer,
        Sql::MYSQL_TYPE_LONG | Sql::MYSQL_TYPE_LONGLONG => Type::Integer,
        Sql::MYSQL_TYPE_FLOAT | Sql::MYSQL_TYPE_DOUBLE => Type::Float,
        Sql::MYSQL_TYPE_BIT | Sql::MYSQL_TYPE_GEOMETRY => Type::Bytes,
        kind if kind.is_character_type() && column.character_set() == BINARY => Type::Bytes,
        _ => Type::Text,
    }
}

opaque_debug!(MySql);

impl Source for MySql {
    fn produces(&self) -> Result<Schema, BoxError> {
        Ok(self.connect(&Control::new())?.1)
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        let (mut connection, schema) = self.connect(intake.control())?;
        let mut rows = Rows::new(schema, self.limits);
        for row in connection.query_iter(&self.query).map_err(explained)? {
            let bytes =
                |cell| if let mysql::Value::Bytes(bytes) = cell { Some(bytes) } else { None };
            let cells: Vec<_> = row.map_err(explained)?.unwrap().into_iter().map(bytes).collect();
            rows.push(&cells, intake)?;
        }
        Ok(())
    }
}
