//! The `rdfq` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    rdfq_cli::run(std::env::args_os().collect()).into()
}
