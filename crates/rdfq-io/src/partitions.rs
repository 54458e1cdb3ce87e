//! Folders in which Spark, Hive and their like have written one table as many files.

use rdfq_core::read::Format;
use rdfq_core::read::internal::stem;
use std::path::{Path, PathBuf};

pub(crate) fn is_marker(file: &Path) -> bool {
    file.file_name().is_some_and(|name| {
        ["_SUCCESS", "_metadata", "_common_metadata"].iter().any(|it| name == *it)
    })
}

fn partitions(file: &Path) -> impl Iterator<Item = (&str, &str)> {
    file.ancestors().skip(1).map_while(|it| it.file_name()?.to_str()?.split_once('='))
}

/// The columns that the folders of a part give it, as in `year=2020/month=3`.
pub(crate) fn constants(file: &Path) -> Vec<(String, String)> {
    let decoded = |text| {
        percent_encoding::percent_decode_str(text)
            .decode_utf8_lossy()
            .replace("__HIVE_DEFAULT_PARTITION__", "")
    };
    let mut constants =
        Vec::from_iter(partitions(file).map(|(name, value)| (decoded(name), decoded(value))));
    constants.reverse();
    constants
}

/// The folder of the table of which a file is a part, if its name or its place says that it is one.
fn table_of(file: &Path, format: Option<Format>) -> Option<&Path> {
    let name = file.to_str()?;
    let mut numbered = ["part-", "part.", "part_", "data_", "chunk-", "chunk_", "00000"]
        .iter()
        .filter_map(|it| stem(name).strip_prefix(it));
    let is_numbered =
        numbered.any(|rest| rest.starts_with('0') || rest.parse::<u32>().is_ok_and(|it| it < 1000));
    let is_table = matches!(
        format.or(Format::of_file(name))?,
        Format::Csv | Format::Tsv | Format::JsonLines | Format::Parquet
    );
    let depth = partitions(file).count();
    file.ancestors().nth(1 + depth).filter(|_| is_table && (is_numbered || depth > 0))
}

/// The files in their order, with the parts of one table together and after its folder.
pub(crate) fn by_table(
    files: impl Iterator<Item = PathBuf>,
    format: Option<Format>,
) -> Vec<(Option<PathBuf>, Vec<PathBuf>)> {
    let mut groups = Vec::<(Option<PathBuf>, Vec<PathBuf>)>::new();
    for file in files {
        let table = table_of(&file, format).map(Path::to_owned);
        match table.as_ref().and_then(|_| groups.iter_mut().rfind(|it| it.0 == table)) {
            Some(group) => group.1.push(file),
            None => groups.push((table, vec![file])),
        }
    }
    groups
}
