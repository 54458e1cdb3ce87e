//! Ctrl-C and SIGTERM end the program at once, but never in the middle of writing a file.

use anyhow::Result;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// What shells report for a program that SIGINT ended.
const INTERRUPTED: i32 = 130;

static WRITING: Mutex<()> = Mutex::new(());

pub fn on_interrupt(tidy: impl Fn() + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(move || exit(INTERRUPTED, "interrupted", &tidy))?)
}

/// Ends the program from any thread.
pub fn exit(code: i32, message: &str, tidy: impl Fn()) {
    let _nothing_is_being_written = WRITING.lock();
    tidy();
    crate::failure::tell(message);
    std::process::exit(code);
}

/// Writes a file whole or not at all, and leaves no draft behind.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Ok(uninterrupted(|| rdfq::io::save(path, write))?)
}

pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}
