//! Finding the rules and shapes by which to repair, in each part of the data on its own.

use crate::Repairer;
use rayon::prelude::*;
use rdfq_check::Context;
use rdfq_check::internal::is_owl_structure;
use rdfq_core::internal::Stop;
use rdfq_core::{Error, Term};
use rdfq_dc::Rules;
use rdfq_shacl::{Discovered, Shapes};
use std::sync::OnceLock;

/// Under a time limit, the rest is for checking what was found.
const SHARE_OF_TIME: f64 = 0.5;

/// What the audit needs of a repairer.
#[doc(hidden)]
impl Repairer {
    /// A repairer that has been given what this one would discover, and the shapes among that.
    /// Nothing is kept that names a term which `is_barred`.
    pub fn settled(
        &self,
        context: &Context,
        is_barred: impl Fn(&Term) -> bool + Sync,
    ) -> Result<(Self, Option<Discovered>), Error> {
        let settled = self.clone().with_discovery(false);
        if !self.discovers {
            return Ok((settled, None));
        }
        let is_barred = |term: &Term| is_barred(term) || is_owl_structure(term.text());
        let control = context.control().share(SHARE_OF_TIME);
        let mut rules =
            rdfq_dc::Discovery::new().with_seed(self.seed).with_control(control.clone());
        let mut shapes = rdfq_shacl::Discovery::new().with_control(control.clone());
        if let Some(share) = self.tolerance {
            (rules, shapes) = (rules.with_tolerance(share), shapes.with_tolerance(share));
        }
        let parts = match context.parts() {
            [] => std::slice::from_ref(context),
            parts => parts,
        };
        let skipped = OnceLock::new();
        let is_in_time = |&(position, _): &(usize, &Context)| {
            position == 0 || control.check().map_err(|stop| skipped.get_or_init(|| stop)).is_ok()
        };
        let discover = |(_, part): (usize, &Context)| {
            let (rules, shapes) =
                rayon::join(|| rules.run(part.graph()), || shapes.run(part.graph()));
            let rules =
                rules?.filtered(|it| !it.properties().chain(it.constants()).any(&is_barred));
            let mark = (parts.len() > 1).then(|| part.mark());
            Ok(((rules, mark.clone()), (shapes?, mark)))
        };
        let (rules, shapes): (Vec<_>, Vec<_>) = parts
            .par_iter()
            .enumerate()
            .filter(is_in_time)
            .map(discover)
            .collect::<Result<_, Error>>()?;
        let skipped = skipped.into_inner().map(Stop::into_incomplete).transpose()?;
        let (graph, given) = (context.graph(), self.shapes.as_ref());
        let discovered = Discovered::joined(graph, given, &shapes, is_barred)?;
        let settled = Self {
            rules: Some(Rules::joined(graph, self.rules.as_ref(), &rules)),
            shapes: Some(
                given.map_or_else(|| discovered.shapes().clone(), |it| it.beside(&discovered)),
            ),
            shapes_incomplete: skipped
                .or(discovered.incomplete().cloned())
                .or(self.shapes_incomplete.clone()),
            ..settled
        };
        Ok((settled, Some(discovered)))
    }

    pub fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    pub fn shapes(&self) -> Option<&Shapes> {
        self.shapes.as_ref()
    }

    pub fn protected(&self) -> &[Term] {
        &self.protected
    }

    pub fn tolerance(&self) -> Option<f64> {
        self.tolerance
    }

    pub fn validator(&self) -> Option<&rdfq_shacl::Validator> {
        self.validator.as_ref()
    }

    pub fn control(&self) -> &rdfq_core::Control {
        &self.control
    }

    /// Whether the caller has vouched for what an entity has for a property.
    pub fn is_confirmed(&self) -> impl Fn([&Term; 2]) -> bool {
        let checked = self.labels.iter().map(|it| [it.subject(), it.property()]);
        let checked: rustc_hash::FxHashSet<_> =
            checked.chain(self.blanks.iter().map(|(a, b)| [a, b])).collect();
        move |[entity, property]| checked.contains(&[entity, property])
    }
}
