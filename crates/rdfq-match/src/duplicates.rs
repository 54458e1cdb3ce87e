//! What a matcher found.

use rdfq_core::internal::json_terms::{self, Entity};
use rdfq_core::internal::{Document, count, percent, thousands, write_document};
use rdfq_core::{Incomplete, Term};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

/// The clusters of a graph, the likeliest first.
#[derive(Clone, Debug)]
pub struct Duplicates {
    pub(crate) clusters: Vec<Cluster>,
    pub(crate) incomplete: Option<Incomplete>,
}

/// Entities or rows that are one thing.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub(crate) entities: Vec<Term>,
    /// That of the first.
    pub(crate) label: String,
    /// For each but the first.
    pub(crate) copies: Vec<Copy>,
}

#[derive(Clone, Debug)]
pub(crate) struct Copy {
    /// The member with which its finding's id is made.
    pub partner: Term,
    pub label: String,
    pub score: f64,
    pub reasons: Vec<String>,
}

impl Cluster {
    /// Two or more. The first is the one to keep: the earliest row, or the entity of which most is said.
    pub fn entities(&self) -> &[Term] {
        &self.entities
    }

    /// How likely its least likely member is to belong, from 0 to 1.
    pub fn score(&self) -> f64 {
        self.copies.iter().map(|it| it.score).fold(1.0, f64::min)
    }

    /// What its second member and the one most like it agree and differ in.
    pub fn reasons(&self) -> &[String] {
        &self.copies[0].reasons[1..]
    }
}

#[derive(Serialize)]
struct Body<'a> {
    clusters: Vec<ClusterJson<'a>>,
}

#[derive(Serialize)]
struct ClusterJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    entities: Vec<Entity>,
    score: f64,
    reasons: &'a [String],
}

impl Duplicates {
    /// The clusters.
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters
    }

    /// Why some tables or classes were not compared, if any were not.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// Writes the first `shown` clusters for people.
    pub fn write_text(&self, mut out: impl Write, shown: usize) -> io::Result<()> {
        const MEMBERS: usize = 4;
        let copies: usize = self.clusters.iter().map(|it| it.copies.len()).sum();
        writeln!(
            out,
            "{} in {}",
            count(copies, "duplicate", "duplicates"),
            count(self.clusters.len(), "cluster", "clusters")
        )?;
        for cluster in self.clusters.iter().take(shown) {
            let labels = cluster.copies.iter().take(MEMBERS).map(|it| it.label.clone());
            let more = (cluster.copies.len() > MEMBERS)
                .then(|| format!("{} more", thousands(cluster.copies.len() - MEMBERS)));
            let copies = Vec::from_iter(labels.chain(more)).join(" = ");
            writeln!(out, "\n{} = {copies} ({})", cluster.label, percent(cluster.score()))?;
            cluster.reasons().iter().try_for_each(|it| writeln!(out, "  {it}"))?;
        }
        if self.clusters.len() > shown {
            writeln!(
                out,
                "\nand {} more, which JSON lists",
                thousands(self.clusters.len() - shown)
            )?;
        }
        self.incomplete.iter().try_for_each(|reason| writeln!(out, "\nIncomplete: {reason}"))
    }

    /// Writes all the clusters as JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_document(out, self.body(), self.incomplete())
    }

    fn body(&self) -> Body<'_> {
        let clusters = self.clusters.iter().map(|it| ClusterJson {
            table: json_terms::table_of(&it.entities[0]),
            entities: it.entities.iter().map(json_terms::entity).collect(),
            score: it.score(),
            reasons: it.reasons(),
        });
        Body { clusters: clusters.collect() }
    }
}

/// The document that [`write_json`](Self::write_json) writes.
impl Serialize for Duplicates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(self.body(), self.incomplete()).serialize(serializer)
    }
}
