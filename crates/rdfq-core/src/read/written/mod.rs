//! A second look at the files of a graph: where a fact is written, and how to change it there.
//!
//! Each syntax gives an outline of its statements and their tokens. A plan says which tokens get new
//! text and which statements come and go, and the syntax turns that into splices.

mod cells;
mod draft;
pub(super) mod json;
mod json_ld;
mod likeness;
mod locate;
mod outline;
mod rewrite;
mod splice;
mod text;
mod turtle;
mod xml;

pub use cells::rewrite_table;
pub use rewrite::{Replacement, Rewritten};

use super::Options;
use crate::Error;
use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

type Bytes = Box<dyn Read + Send>;
type Open = dyn Fn(&str) -> io::Result<Option<Bytes>> + Send + Sync;

/// The way back to the files that a graph was read from. A graph keeps no lines and no text, so
/// that loading stays quick.
///
/// ```
/// use rdfq_core::patch::Patch;
/// use rdfq_core::read::{Format, Options, Reader, Sources};
///
/// const TEXT: &str = "<urn:ada> <urn:city> 'Lodnon' . # moved in 1835\n";
/// let graph = Reader::new(Options::new())?.read("a.ttl", Format::Turtle, TEXT.as_bytes())?.finish()?;
/// let patch = "D <urn:ada> <urn:city> \"Lodnon\" .\nA <urn:ada> <urn:city> \"London\" .";
/// let sources = Sources::new(Options::new(), |_name| Ok(Some(TEXT.as_bytes())));
/// let files = sources.rewrite(&graph, &Patch::parse("fixes", patch)?)?;
/// assert_eq!(files[0].bytes(), b"<urn:ada> <urn:city> 'London' . # moved in 1835\n");
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Sources {
    options: Options,
    open: Arc<Open>,
}

impl Sources {
    /// `options` are those that the graph was read with. `open` gives the uncompressed bytes that
    /// were read under a name, or `None` if they cannot be read again.
    pub fn new<R: Read + Send + 'static>(
        options: Options,
        open: impl Fn(&str) -> io::Result<Option<R>> + Send + Sync + 'static,
    ) -> Self {
        let open = move |name: &str| Ok(open(name)?.map(|it| Box::new(it) as Bytes));
        Self { options, open: Arc::new(open) }
    }

    fn open(&self, name: &str) -> Result<Option<Bytes>, Error> {
        (self.open)(name).map_err(|cause| Error::io(name, cause))
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sources").finish_non_exhaustive()
    }
}
