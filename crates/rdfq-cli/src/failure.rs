//! An error, as the user reads it.

use crate::hints::hints_for;
use std::error::Error;
use std::fmt::Display;
use std::io::Write;

/// Each context, and then the cause. The library's errors, also within an I/O error, already give
/// the words of their sources.
pub fn message(error: &anyhow::Error) -> String {
    let is_whole = |it: &(dyn Error + 'static)| it.is::<rdfq::Error>() || it.is::<std::io::Error>();
    let contexts = error.chain().take_while(|it| !is_whole(*it)).count();
    error.chain().take(contexts + 1).map(|it| it.to_string()).collect::<Vec<_>>().join(": ")
}

pub fn print(error: &anyhow::Error) {
    let message = message(error);
    tell(format_args!("error: {message}"));
    hints_for(&message).for_each(tell);
}

/// Writes to standard error, which may be full or closed. A message can quote data, which must not
/// command the terminal.
pub fn tell(message: impl Display) {
    let text = message.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    let _ = writeln!(std::io::stderr(), "{text}");
}
