//! The settings of each stage.

use super::registry::optional;
use super::{Analysis, Registry, Settings, Vet};
use rdfq_audit::Audit;
use rdfq_core::internal::Names;
use rdfq_core::{BoxError, Error, Term};
use rdfq_extract::{
    self as extract, Constructor, Estimator, Feedback, Markup, OpenTriples, RelationLearner,
    Relations, Transform,
};
use rdfq_lint::Lint;
use rdfq_repair::Repairer;
use rdfq_shacl::{Shapes, Validator};

pub(super) fn register(registry: Registry) -> Registry {
    let registry = registry
        .with_stage("article", |_| Ok(extract::Article::new()))
        .with_stage("sentences", |_| Ok(extract::Sentences::new()))
        .with_stage("transform", transform)
        .with_stage("link", |settings| Ok(extract::Linker::new(&settings.graph("graph")?)))
        .with_stage("open-triples", |settings| {
            let stage =
                settings.apply("names_only", OpenTriples::new(), OpenTriples::with_names_only)?;
            Ok(settings.apply("min_confidence", stage, OpenTriples::with_min_confidence)?)
        })
        .with_stage("markup", |settings| {
            Ok(settings.try_apply("base", Markup::new(), |it, base: String| it.with_base(&base))?)
        })
        .with_stage("recalibrate", |settings| {
            let (file, text) = text(settings, "feedback")?;
            let stage = settings.apply(
                "min_precision",
                Feedback::parse(&file, &text)?,
                Feedback::with_min_precision,
            )?;
            Ok(settings.apply("min_confidence", stage, Feedback::with_min_confidence)?)
        })
        .with_stage("vet", vet)
        .with_stage("learn-relations", learner)
        .with_stage("estimate", estimator)
        .with_stage("relations", |settings| {
            let (file, text) = text(settings, "model")?;
            let relations = Relations::parse(&file, &text)?;
            Ok(settings.apply("min_confidence", relations, Relations::with_min_confidence)?)
        })
        .with_stage("template", |settings| {
            Ok(extract::Template::parse(&settings.require::<String>("triples")?)?)
        })
        .with_stage("triples", |settings| {
            let stage = settings
                .try_apply("base", Constructor::default(), |_, it: String| Constructor::new(&it))?;
            Ok(settings.apply("graph", stage, |it, iri: String| it.with_graph(Term::iri(&iri)))?)
        });
    optional!(registry.with_stage("entities", "models", |settings| {
        use rdfq_io::models::NeuralTagger;
        Ok(extract::NamedEntities::new(NeuralTagger::load(model(
            settings,
            NeuralTagger::DEFAULT,
        )?)?))
    }));
    optional!(registry.with_stage("sentiment", "models", |settings| {
        use rdfq_io::models::NeuralClassifier;
        Ok(extract::Sentiment::new(NeuralClassifier::load(model(
            settings,
            NeuralClassifier::DEFAULT,
        )?)?))
    }));
    optional!(registry.with_stage("fill", "models", |settings| {
        use rdfq_io::models::NeuralAnswerer;
        let schema = settings.graph("schema")?;
        let answerer = NeuralAnswerer::load(model(settings, NeuralAnswerer::DEFAULT)?)?;
        filler(
            settings,
            &schema,
            settings.try_apply("cache", answerer, |it, _: String| {
                it.with_cache(settings.output("cache")?)
            })?,
        )
    }));
    optional!(registry.with_stage("fill-by-chat", "endpoint", |settings| {
        use rdfq_io::pipeline::Chat;
        let chat =
            Chat::new(&super::sources::address(settings)?, &settings.require::<String>("model")?);
        let chat = settings
            .secret("authorization_env")?
            .iter()
            .fold(chat, |it, header| it.with_authorization(header));
        let chat = settings.apply(
            "batch_size",
            chat.with_limits(super::sources::limits(settings)?),
            |it, n: u64| it.with_batch_size(n as usize),
        )?;
        filler(
            settings,
            &settings.graph("schema")?,
            settings.try_apply("cache", chat, |it, _: String| {
                it.with_cache(settings.output("cache")?)
            })?,
        )
    }));
    register_analyses(registry)
}

fn register_analyses(registry: Registry) -> Registry {
    registry
        .with_stage("shapes", |settings| {
            use rdfq_shacl::Discovery;
            let discovery =
                settings.apply("tolerance", Discovery::new(), Discovery::with_tolerance)?;
            let discovery =
                settings.apply("depth", discovery, |it, n: u64| it.with_depth(n as usize))?;
            Ok(Analysis::shapes(
                settings.apply("top", discovery, |it, n: u64| it.with_top(n as usize))?,
            ))
        })
        .with_stage("validate", |settings| {
            Ok(Analysis::validate(Validator::new(&Shapes::from_graph(&settings.graph("shapes")?)?)))
        })
        .with_stage("rules", |settings| {
            use rdfq_dc::Discovery;
            let discovery =
                settings.apply("tolerance", Discovery::new(), Discovery::with_tolerance)?;
            let discovery = settings.apply("seed", discovery, Discovery::with_seed)?;
            Ok(Analysis::rules(
                settings.apply("top", discovery, |it, n: u64| it.with_top(n as usize))?,
            ))
        })
        .with_stage("check", |settings| {
            let (file, text) = text(settings, "rules")?;
            Ok(Analysis::check(&file, &text))
        })
        .with_stage("lint", |settings| Ok(Analysis::lint(lint(settings)?)))
        .with_stage("audit", |settings| {
            let audit = settings.apply("seed", Audit::new(), Audit::with_seed)?;
            let audit = settings.apply("tolerance", audit, Audit::with_tolerance)?;
            Ok(Analysis::audit(audit.with_lint(lint(settings)?)))
        })
        .with_stage("repair", |settings| {
            let repairer = settings.apply("seed", Repairer::new(), Repairer::with_seed)?;
            Ok(Analysis::repair(settings.apply(
                "min_confidence",
                repairer,
                Repairer::with_min_confidence,
            )?))
        })
}

#[cfg(any(feature = "endpoint", feature = "models"))]
fn filler(
    settings: &Settings<'_>,
    schema: &rdfq_core::Graph,
    answerer: impl extract::Answerer + 'static,
) -> Result<extract::SlotFiller, BoxError> {
    let filler = extract::SlotFiller::new(schema, answerer)
        .map_err(|it| settings.error("schema", it.to_string()))?;
    let filler = settings
        .try_apply("properties", filler, |it, names: Vec<String>| it.with_properties(&names))?;
    Ok(settings.apply("min_confidence", filler, extract::SlotFiller::with_min_confidence)?)
}

fn vet(settings: &Settings<'_>) -> Result<Vet, BoxError> {
    let mut vet = Vet::new();
    if settings.value("shapes").is_some() {
        vet = vet.with_shapes(Shapes::from_graph(&settings.graph("shapes")?)?);
    }
    if settings.value("rules").is_some() {
        let (file, text) = text(settings, "rules")?;
        vet = vet.with_rules(&file, &text);
    }
    Ok(if settings.value("graph").is_some() {
        vet.with_graph(&settings.graph("graph")?)
    } else {
        vet
    })
}

fn lint(settings: &Settings<'_>) -> Result<Lint, BoxError> {
    let mut lint = Lint::new();
    for name in settings.get::<Vec<String>>("without")?.unwrap_or_default() {
        lint = lint.without(name.parse()?);
    }
    Ok(settings.try_apply("ontology", lint, |it, _: String| {
        Ok(it.with_ontology(&settings.graph("ontology")?))
    })?)
}

fn transform(settings: &Settings<'_>) -> Result<Transform, BoxError> {
    let stage = Transform::new(&settings.get("column")?.unwrap_or_else(|| "text".to_owned()));
    let with: String = settings.get("with")?.unwrap_or_default();
    let stage = settings
        .try_apply("replace", stage, |it, pattern: String| it.with_replacement(&pattern, &with))?;
    let stage =
        settings.apply("tidy", stage, |it, is_on| if is_on { it.with_tidy() } else { it })?;
    let stage = settings.apply(
        "lowercase",
        stage,
        |it, is_on| if is_on { it.with_lowercase() } else { it },
    )?;
    Ok(settings.try_apply("keep", stage, |it, pattern: String| it.with_filter(&pattern))?)
}

fn learner(settings: &Settings<'_>) -> Result<RelationLearner, BoxError> {
    let graph = settings.graph("graph")?;
    let mut learner =
        settings.apply("seed", RelationLearner::new(&graph), RelationLearner::with_seed)?;
    for name in settings.get::<Vec<String>>("properties")?.unwrap_or_default() {
        let property = Names::new(&graph).find_property(&name);
        learner =
            learner.with_property(property.map_err(|cause| settings.error("properties", cause))?);
    }
    Ok(learner)
}

fn estimator(settings: &Settings<'_>) -> Result<Estimator, BoxError> {
    let graph = settings.graph("graph")?;
    let property = Names::new(&graph).find_property(&settings.require::<String>("property")?);
    let property = property.map_err(|cause| settings.error("property", cause))?;
    let corpus = extract::Index::new(rdfq_io::pipeline::read_documents(settings.input("corpus")?)?);
    let estimator = Estimator::new(&graph, corpus.clone(), &property)?;
    let estimator = settings.apply("min_confidence", estimator, Estimator::with_min_confidence)?;
    match settings.get::<String>("model")? {
        None => Ok(estimator.with_embedder(extract::LexicalEmbedder::new().with_corpus(&corpus))),
        #[cfg(feature = "models")]
        Some(name) => Ok(estimator
            .with_embedder(rdfq_io::models::NeuralEmbedder::load(model(settings, &name)?)?)),
        #[cfg(not(feature = "models"))]
        Some(_) => Err(settings.error("model", super::file::needs("models")).into()),
    }
}

/// The name and the text of the file that a key names.
fn text(settings: &Settings<'_>, key: &str) -> Result<(String, String), Error> {
    let path = settings.input(key)?;
    Ok((path.display().to_string(), rdfq_io::read_text(&path)?))
}

/// A folder beside the pipeline's file, or else a name on the hub.
#[cfg(feature = "models")]
fn model(settings: &Settings<'_>, default: &str) -> Result<std::path::PathBuf, Error> {
    let name: String = settings.get("model")?.unwrap_or_else(|| default.into());
    let folder = settings.note_input(&name);
    Ok(if folder.is_dir() { folder } else { name.into() })
}
