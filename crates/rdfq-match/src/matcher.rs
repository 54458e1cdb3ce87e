//! The options of matching, and its outline.

use crate::records::Records;
use crate::{Duplicates, clusters, lists, weighing};
use rayon::prelude::*;
use rdfq_check::{BoxError, Context, Detector, Dossier, Edit, Evidence, Site};
use rdfq_core::internal::Stop;
use rdfq_core::{Control, Error, Graph, Term, Triple};

const SAME_AS: &str = "http://www.w3.org/2002/07/owl#sameAs";

/// Finds duplicates. It is also the [`Detector`] `duplicate`, which an audit runs.
#[derive(Clone, Debug, Default)]
pub struct Matcher {
    merges: bool,
    control: Control,
}

impl Matcher {
    /// A matcher whose fix is an `owl:sameAs`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the fix merges each entity into the first of its cluster instead.
    #[must_use]
    pub fn with_merging(self, merges: bool) -> Self {
        Self { merges, ..self }
    }

    /// Sets the control. At its time limit, the tables and classes that have not been finished are
    /// left out, and the result says so.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Finds the duplicates in each table and each class of `graph`.
    pub fn run(&self, graph: &Graph) -> Result<Duplicates, Error> {
        self.find(&Context::new(graph))
    }

    fn find(&self, context: &Context) -> Result<Duplicates, Error> {
        let control = self.control.and(context.control());
        let of_records = |records: Records<'_>| {
            control.check()?;
            let links =
                lists::links(&records).map_or_else(|| weighing::links(&records, &control), Ok)?;
            Ok(clusters::of(&records, links))
        };
        let sorts =
            context.parts().par_iter().filter(|_| control.check().is_ok()).flat_map(Records::all);
        let outcomes: Vec<Result<_, Stop>> = sorts.map(of_records).collect();
        let stop =
            outcomes.iter().find_map(|it| it.as_ref().err().cloned()).or(control.check().err());
        let mut clusters: Vec<_> = outcomes.into_iter().flatten().flatten().collect();
        clusters.sort_by_cached_key(|it| {
            (std::cmp::Reverse(it.score().to_bits()), it.entities[0].row(), it.entities[0].clone())
        });
        Ok(Duplicates { clusters, incomplete: stop.map(Stop::into_incomplete).transpose()? })
    }
}

impl Detector for Matcher {
    fn code(&self) -> &str {
        "duplicate"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        let duplicates = self.find(context)?;
        duplicates.incomplete.iter().for_each(|it| dossier.mark_incomplete(it));
        for cluster in duplicates.clusters {
            let (kept, is_row) = (&cluster.entities[0], cluster.entities[0].row().is_some());
            let claim =
                if is_row { "A row is recorded twice" } else { "An entity is recorded twice" };
            for (entity, copy) in cluster.entities[1..].iter().zip(cluster.copies) {
                let doubt = Evidence::new(self.code(), claim)
                    .at(Site::Entity(entity.clone()))
                    .at(Site::Entity(copy.partner));
                let doubt = doubt
                    .with_estimate(copy.score)
                    .with_witnesses(context.entities(context.node(kept)));
                let edit = match self.merges {
                    true => Edit::merge(entity.clone(), kept.clone()),
                    false => {
                        Edit::add(Triple::new(entity.clone(), Term::iri(SAME_AS), kept.clone()))
                    }
                };
                // A patch changes cells, and cannot take a row out. Nor does it join on a doubt.
                let doubt = if is_row || copy.score < 0.5 { doubt } else { doubt.with_edit(edit) };
                dossier.push(copy.reasons.into_iter().fold(doubt, Evidence::with_reason));
            }
        }
        Ok(())
    }
}
