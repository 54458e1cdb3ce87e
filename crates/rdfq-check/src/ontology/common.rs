//! What the common vocabularies state, from the table in `common.txt`.

use rdfq_core::{Graph, Term, Triple};

const TABLE: &str = include_str!("common.txt");

/// The axioms of each vocabulary whose namespace `is_used`.
pub(super) fn axioms(is_used: impl Fn(&str) -> bool) -> Graph {
    let blocks = TABLE.split("\n@").skip(1).filter_map(|block| {
        let (head, lines) = block.split_once('\n')?;
        head.split_once(' ').map(|(prefix, namespaces)| (prefix, namespaces, lines))
    });
    let blocks: Vec<_> = blocks.collect();
    let mut triples = Vec::new();
    for &(_, namespaces, lines) in &blocks {
        for own in namespaces.split(' ').filter(|it| is_used(it)) {
            let iri = |name: &str| {
                let (prefix, name) = name.split_once(':').unwrap_or(("", name));
                let namespace = blocks.iter().find(|it| it.0 == prefix).map_or(own, |it| it.1);
                Term::iri(&format!("{namespace}{name}"))
            };
            for line in lines.lines() {
                let mut words = line.split(' ');
                let (Some(property), Some(value)) = (words.next(), words.next()) else { continue };
                let subjects = words.skip(1).map(iri);
                triples.extend(subjects.map(|it| Triple::new(it, iri(property), iri(value))));
            }
        }
    }
    triples.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_table_is_read_and_every_prefix_is_declared() {
        let lines = TABLE.lines().filter(|it| !it.is_empty() && !it.starts_with(['#', '@']));
        for words in lines.map(|line| line.split(' ').collect::<Vec<_>>()) {
            assert!(words.len() > 3 && words[2] == "<-", "{words:?}");
            for (prefix, _) in words.iter().filter_map(|it| it.split_once(':')) {
                assert!(TABLE.contains(&format!("\n@{prefix} ")), "{prefix}");
            }
        }
        assert!(axioms(|_| false).is_empty());
        assert!(axioms(|_| true).len() > 1000);
    }
}
