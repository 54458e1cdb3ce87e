//! `rdfq estimate`

use crate::input::Reading;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::{Context, Result, anyhow, ensure};
use rdfq::extract::{Estimator, Index, Layout, LexicalEmbedder, Membership, Struck};
use rdfq::internal::Names;
use rdfq::{Graph, Term};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq estimate --kb people.nt --corpus news.jsonl --property nationality --name 'Ada Byron'
  rdfq estimate --kb people.nt --corpus news.jsonl --property weight --names new.txt --format triples")]
pub struct Arguments {
    /// The graph of what is known; may be repeated
    #[arg(long, required = true, value_name = "DATA")]
    kb: Vec<PathBuf>,
    /// The documents, as JSON Lines of {id, text}
    #[arg(long, value_name = "FILE")]
    corpus: PathBuf,
    /// The property to estimate
    #[arg(long)]
    property: String,
    /// A name to estimate it for; may be repeated
    #[arg(long, value_name = "TEXT", required_unless_present = "names")]
    name: Vec<String>,
    /// A file with a name on each line
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// Decline when the best value scores less [default: 0.4]
    #[arg(long, value_name = "P")]
    min_confidence: Option<f64>,
    /// How to judge whether the name belongs to a community
    #[arg(long, value_enum, default_value = "similarity")]
    membership: Method,
    /// Compare sentences by this model, a folder or a name such as sentence-transformers/all-MiniLM-L6-v2 [default: by their words]
    #[arg(long, value_name = "MODEL")]
    embedder: Option<PathBuf>,
    /// Leave out the document with this id; may be repeated
    #[arg(long, value_name = "ID")]
    without_document: Vec<String>,
    /// Leave out this anchor; may be repeated
    #[arg(long, value_name = "IRI")]
    without_anchor: Vec<String>,
    /// Leave out the community with this link to this anchor; may be repeated
    #[arg(long, value_names = ["PROPERTY", "IRI"], num_args = 2)]
    without_community: Vec<String>,
    /// The start of the IRIs that triples give to the names
    #[arg(long, value_name = "IRI", default_value = "urn:rdfq:extracted:")]
    namespace: String,
    /// What to write
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Similarity,
    Classifier,
    Unjudged,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Triples,
    Lineage,
    Prov,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.kb.iter().chain([&self.corpus]).chain(&self.names))?;
        let listed = self.names.as_ref().map(rdfq::io::read_text).transpose()?.unwrap_or_default();
        let listed = listed.split(['\n', '\r']).map(str::trim).filter(|name| !name.is_empty());
        let names: Vec<_> = self.name.iter().map(String::as_str).chain(listed).collect();
        ensure!(!names.is_empty(), "the file of names has none");
        let graph = self.reading.load(&self.kb, session)?;
        let estimates = self.estimator(&graph, session)?.run(&names, &self.struck(&graph)?)?;
        session.warn_if(estimates.incomplete());
        let lines = |layout: Layout| layout.lines(&estimates.to_table(&self.namespace)?);
        self.output.write(session, |out| {
            let layout = match self.format {
                Format::Text => return estimates.write_text(out),
                Format::Json => return estimates.write_json(out),
                Format::Triples => Layout::Triples,
                Format::Lineage => Layout::Lineage,
                Format::Prov => Layout::Prov,
            };
            out.write_all(lines(layout).map_err(std::io::Error::other)?.as_bytes())
        })?;
        Ok(Outcome::Done)
    }

    fn estimator(&self, graph: &Graph, session: &Session) -> Result<Estimator> {
        let property = property(graph, &self.property)?;
        let corpus = Index::new(rdfq::io::pipeline::read_documents(&self.corpus)?);
        let estimator =
            Estimator::new(graph, corpus.clone(), &property)?.with_control(session.control());
        let estimator =
            self.min_confidence.into_iter().fold(estimator, Estimator::with_min_confidence);
        let estimator = estimator.with_membership(match self.membership {
            Method::Similarity => Membership::Similarity,
            Method::Classifier => Membership::Classifier,
            Method::Unjudged => Membership::Unjudged,
        });
        match &self.embedder {
            Some(model) => with_model(estimator, model),
            None => Ok(estimator.with_embedder(LexicalEmbedder::new().with_corpus(&corpus))),
        }
    }

    fn struck(&self, graph: &Graph) -> Result<Struck> {
        let entity = |text: &str| {
            let entity = Term::iri(text.trim_start_matches('<').trim_end_matches('>'));
            graph
                .store()
                .id(&entity)
                .map(|_| entity)
                .with_context(|| format!("the graph has no entity {text}"))
        };
        let mut struck =
            self.without_document.iter().fold(Struck::new(), |it, id| it.with_document(id));
        for anchor in &self.without_anchor {
            struck = struck.with_anchor(&entity(anchor)?);
        }
        for [link, anchor] in self.without_community.as_chunks().0 {
            struck = struck.with_community(&entity(anchor)?, &property(graph, link)?);
        }
        Ok(struck)
    }
}

fn property(graph: &Graph, name: &str) -> Result<Term> {
    Names::new(graph).find_property(name).map_err(|cause| anyhow!(cause))
}

#[cfg(feature = "models")]
fn with_model(estimator: Estimator, model: &Path) -> Result<Estimator> {
    Ok(estimator.with_embedder(rdfq::io::models::NeuralEmbedder::load(model)?))
}

#[cfg(not(feature = "models"))]
fn with_model(_: Estimator, _: &Path) -> Result<Estimator> {
    anyhow::bail!("--embedder needs rdfq built with the feature `models`")
}
