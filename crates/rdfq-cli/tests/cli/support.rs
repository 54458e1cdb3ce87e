//! What the tests of the commands share.

use assert_cmd::Command;
use serde_json::Value as Json;
use std::io::Read;
use std::path::{Path, PathBuf};

pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/data/countries.ttl");

pub fn rdfq() -> Command {
    Command::new(env!("CARGO_BIN_EXE_rdfq"))
}

/// A file of the corpus, whether or not it is gzipped there.
pub fn corpus(name: &str) -> PathBuf {
    let path = Path::new(&std::env::var("RDFQ_CORPUS").expect("RDFQ_CORPUS is set")).join(name);
    if path.exists() { path } else { path.with_added_extension("gz") }
}

pub fn corpus_text(name: &str) -> String {
    let path = corpus(name);
    let mut file = std::fs::File::open(&path).unwrap();
    let mut text = String::new();
    match path.extension().is_some_and(|extension| extension == "gz") {
        true => flate2::read::MultiGzDecoder::new(file).read_to_string(&mut text).unwrap(),
        false => file.read_to_string(&mut text).unwrap(),
    };
    text
}

/// Runs a command for its JSON, which must be complete.
pub fn json(command: &str, data: impl AsRef<Path>, options: &[&str]) -> Json {
    let output = rdfq()
        .arg(command)
        .arg(data.as_ref())
        .args(["--format", "json"])
        .args(options)
        .output()
        .unwrap();
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let document: Json = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(document["complete"], true, "{}", document["reason"]);
    document
}

pub fn items<'a>(document: &'a Json, key: &str) -> &'a [Json] {
    document[key].as_array().unwrap()
}

pub fn texts<'a>(document: &'a Json, key: &str) -> Vec<&'a str> {
    items(document, key).iter().map(|item| item["text"].as_str().unwrap()).collect()
}

/// Runs a command that must fail with status 2, for its message.
pub fn error(arguments: &[&str]) -> String {
    let (status, _, message) = outcome(rdfq().args(arguments));
    assert_eq!(status, 2, "{message}");
    message
}

/// The exit status, standard output and standard error.
pub fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// A folder that is removed when this is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self::new();
        files.iter().for_each(|(name, text)| _ = scratch.file(name, text));
        scratch
    }

    /// The command with these arguments, to be run in this folder.
    pub fn rdfq(&self, arguments: &str) -> Command {
        let mut command = rdfq();
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}
