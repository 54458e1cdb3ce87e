//! What a run needs of a catalog, so as to do each row once.
//!
//! The sinks commit first, and the journal then records their marks together with the rows that
//! led to them. After a crash between the two, each sink is opened at its older mark, and the
//! same rows come again.

use crate::BoxError;

/// Stands for a row, or for one version of a document.
pub type Key = u128;

/// The memory of a pipeline's earlier runs.
pub trait Journal {
    /// Whether a commit has listed this key for this source.
    fn has(&self, source: &str, key: Key) -> Result<bool, BoxError>;

    /// The sink's last mark, which is empty if it has none.
    fn mark(&self, sink: &str) -> Result<String, BoxError>;

    /// Records all of this or none: each key with its document, and each sink with its mark.
    fn commit(
        &mut self,
        source: Option<&str>,
        done: &[(Key, String)],
        marks: &[(&str, String)],
    ) -> Result<(), BoxError>;
}
