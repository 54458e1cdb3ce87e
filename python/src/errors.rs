//! The library's errors, as the package's exceptions.

use pyo3::prelude::*;
use rdfq::Error;
use rdfq::internal::advice;

pyo3::import_exception!(rdfq._errors, InputError);
pyo3::import_exception!(rdfq._errors, OptionError);
pyo3::import_exception!(rdfq._errors, ReadError);

/// The arguments of `rdfq.read` for the options that the library's messages advise.
const ARGUMENTS: &[(&str, &str)] = &[
    (advice::BASE, "base=IRI"),
    (advice::DATE_ORDER, "date_order=\"dmy\" or \"mdy\""),
    (advice::DATE_TYPE, "types={COLUMN: \"date\"}"),
    (advice::DECIMAL_MARK, "decimal_mark=\".\" or \",\""),
    (advice::DELIMITER, "delimiter=CHAR"),
    (advice::ENCODING, "encoding=NAME"),
    (advice::FORMAT, "format=NAME"),
    (advice::HEADER_LINE, "header_line=N"),
    (advice::TRIG, "format=\"trig\""),
    (advice::TURTLE, "format=\"turtle\""),
];

pub fn hinted(message: &str) -> String {
    let given = ARGUMENTS.iter().filter(|(advice, _)| message.contains(advice));
    given.fold(message.into(), |text, (advice, argument)| {
        format!("{text}\nhint: to {advice}, use rdfq.read(data, {argument})")
    })
}

pub fn raised(error: Error) -> PyErr {
    let message = hinted(&error.to_string());
    match error {
        Error::InvalidOption { .. } => OptionError::new_err(message),
        Error::Io { .. } => ReadError::new_err(message),
        _ => InputError::new_err(message),
    }
}
