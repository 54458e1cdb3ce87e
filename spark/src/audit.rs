//! The audit: its tasks, and its rounds as the driver runs them.

use crate::graph::read_lines;
use crate::{failed, written};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rdfq::Error;
use rdfq::cluster::{self, Cluster, Post};
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// Sends the triples of some lines to their homes.
#[pyfunction]
pub fn deal_lines(file: &str, lines: &[u8], parts: u32) -> PyResult<Post> {
    Ok(cluster::deal(&read_lines(file, lines)?, parts))
}

#[pyfunction]
pub fn work(order: &str, part: u32, letters: Vec<PyBackedBytes>) -> PyResult<Post> {
    cluster::work(order, part, &letters).map_err(failed)
}

/// A Python object with the methods of a [`Cluster`], and what it has raised.
struct Spark<'py>(Bound<'py, PyAny>, OnceCell<PyErr>);

impl<'py> Spark<'py> {
    fn call<T>(&self, call: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>) -> Result<T, Error> {
        call(&self.0).map_err(|raised| {
            self.1.get_or_init(|| raised);
            Error::Cancelled
        })
    }
}

impl<'py> Cluster for Spark<'py> {
    type Mail = Bound<'py, PyAny>;

    fn exchange(&self, order: &str, mails: &[&Self::Mail]) -> Result<Self::Mail, Error> {
        self.call(|it| it.call_method1("exchange", (order, mails.to_vec())))
    }

    fn collect(&self, order: &str, mails: &[&Self::Mail]) -> Result<Vec<Vec<u8>>, Error> {
        self.call(|it| it.call_method1("collect", (order, mails.to_vec()))?.extract())
    }
}

/// The summary, and each file of the report by its name.
#[pyfunction]
pub fn audit<'py>(
    spark: Bound<'py, PyAny>,
    homes: Bound<'py, PyAny>,
    parts: u32,
    sample: usize,
) -> PyResult<(String, BTreeMap<&'static str, String>)> {
    let spark = Spark(spark, OnceCell::new());
    let report = cluster::audit_on(&spark, &homes, parts, sample);
    let report = report.map_err(|error| spark.1.into_inner().unwrap_or_else(|| failed(error)))?;
    let files = [
        ("report.json", written(|out| report.write_json(out))?),
        ("report.html", written(|out| report.write_html(out))?),
        ("repairs.rdfp", written(|out| report.patch().write_rdf_patch(out))?),
        ("safe.rdfp", written(|out| report.safe_patch().write_rdf_patch(out))?),
        ("rules.dc", written(|out| report.write_rules(out))?),
        ("shapes.ttl", written(|out| report.write_shapes(out))?),
    ];
    let incomplete = report.incomplete().map(|it| format!("\nThe audit is incomplete: {it}.\n"));
    Ok((written(|out| report.write_text(out))? + &incomplete.unwrap_or_default(), files.into()))
}
