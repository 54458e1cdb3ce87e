//! The keyword arguments of one call.

use crate::data::Data;
use crate::errors::{OptionError, raised};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rdfq::io::Loader;
use rdfq::read::{self, ColumnType};
use rdfq::{Control, Error, Graph};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

#[derive(FromPyObject)]
pub struct Options<'py>(Bound<'py, PyDict>);

pub fn invalid(name: &str, cause: impl Display) -> PyErr {
    OptionError::new_err(format!("invalid {name}: {cause}"))
}

impl<'py> Options<'py> {
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let given = self.0.get_item(name)?.filter(|it| !it.is_none());
        let value = given.map(|it| it.extract::<T>().map_err(Into::<PyErr>::into)).transpose();
        value.map_err(|cause| invalid(name, cause.value(self.0.py())))
    }

    pub fn names(&self, name: &str) -> PyResult<Vec<String>> {
        Ok(self.get(name)?.unwrap_or_default())
    }

    pub fn graph(&self, name: &str) -> PyResult<Option<Graph>> {
        Ok(self.get::<Py<Data>>(name)?.map(|it| it.get().graph.clone()))
    }

    /// Calls the setter only for an option that was given.
    pub fn set<B, T: FromPyObjectOwned<'py>>(
        &self,
        builder: B,
        name: &str,
        with: impl Fn(B, T) -> B,
    ) -> PyResult<B> {
        Ok(self.get(name)?.into_iter().fold(builder, with))
    }

    fn parsed<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get::<String>(name)?.map(|it| it.parse()).transpose().map_err(raised)
    }

    pub fn control(&self) -> PyResult<Control> {
        let Some(seconds) = self.get::<f64>("time_limit")? else { return Ok(Control::new()) };
        let limit = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds > 0.0);
        let limit =
            limit.ok_or_else(|| invalid("time_limit", "expected a number of seconds above 0"))?;
        Ok(Control::new().with_time_limit(limit))
    }

    pub fn reading(&self, control: &Control) -> PyResult<read::Options> {
        let mut it = read::Options::new().with_control(control.clone());
        it = self.set::<_, String>(it, "base", read::Options::with_base)?;
        it = self.set::<_, String>(it, "encoding", read::Options::with_encoding)?;
        it = self.set(it, "skip_invalid", read::Options::with_skip_invalid)?;
        it = self.set(it, "decimal_mark", read::Options::with_decimal_mark)?;
        it = self.set(it, "delimiter", read::Options::with_delimiter)?;
        it = self.set(it, "header_line", read::Options::with_header_line)?;
        it = self.names("null")?.into_iter().fold(it, read::Options::with_null);
        it = self.parsed("date_order")?.into_iter().fold(it, read::Options::with_date_order);
        for (column, kind) in self.get::<BTreeMap<String, String>>("types")?.unwrap_or_default() {
            it = it.with_column_type(column, kind.parse::<ColumnType>().map_err(raised)?);
        }
        Ok(it)
    }

    pub fn loader(&self, control: &Control) -> PyResult<Loader> {
        let loader = Loader::new().with_options(self.reading(control)?);
        let loader = self.parsed("format")?.into_iter().fold(loader, Loader::with_format);
        self.set::<_, String>(loader, "sheet", Loader::with_sheet)
    }
}
