//! The data sets of a lake, from their files.

use crate::Loader;
use rdfq_core::{Error, Graph};
use rdfq_lake::Dataset;
use std::path::Path;

impl Loader {
    /// Reads one data set of a lake. Its file is sought from `folder`, which is where the schema is.
    ///
    /// ```no_run
    /// let schema = rdfq_lake::Schema::parse("hr.lake", &rdfq_io::read_text("lake/hr.lake")?)?;
    /// let loader = rdfq_io::Loader::new();
    /// let report = rdfq_lake::Check::new().run(&schema, |it| loader.load_dataset("lake", it))?;
    /// # Ok::<_, rdfq_core::Error>(())
    /// ```
    pub fn load_dataset(
        &self,
        folder: impl AsRef<Path>,
        dataset: &Dataset,
    ) -> Result<Graph, Error> {
        let path = folder.as_ref().join(dataset.file());
        if dataset.is_nested() {
            return dataset.read_nested(&crate::read_text(path)?, self.options.clone());
        }
        dataset.sheet().into_iter().fold(self.clone(), Self::with_sheet).load([path])
    }
}
