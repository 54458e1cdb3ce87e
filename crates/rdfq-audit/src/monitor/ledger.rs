//! The evidence that stands at present, by the place that it blames.

use rdfq_check::{Context, Dossier, Evidence, Site};
use rdfq_core::internal::digest;
use rdfq_core::{Finding, Term, Triple};
use rustc_hash::FxHashMap;

/// What gives some evidence, and later replaces all of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Witness {
    Rule(usize, Term),
    Shape(usize, Term),
    Lint(Triple),
}

/// Evidence about a value or a cell is one finding. About anything else, there is one for each claim.
type Place = (Site, Option<String>);
type Case = Vec<(Witness, Evidence)>;

pub(super) struct Ledger {
    /// Of no data, so that a finding costs nothing for the size of the graph.
    context: Context,
    places: FxHashMap<Witness, Vec<Place>>,
    cases: FxHashMap<Place, Case>,
}

impl Ledger {
    pub fn new(context: Context) -> Self {
        Self { context, places: FxHashMap::default(), cases: FxHashMap::default() }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn evidence_of(&self, witness: &Witness) -> Vec<Evidence> {
        let pieces = self.places.get(witness).into_iter().flatten().flat_map(|it| &self.cases[it]);
        pieces.filter(|it| it.0 == *witness).map(|it| it.1.clone()).collect()
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.cases.iter().flat_map(|(place, case)| self.finding(place, case)).collect()
    }

    /// Gives each place that was touched, with its case as it was.
    pub fn record(&mut self, news: Vec<(Witness, Vec<Evidence>)>) -> FxHashMap<Place, Case> {
        let mut before = FxHashMap::<Place, Case>::default();
        for (witness, evidence) in news {
            for place in self.places.remove(&witness).into_iter().flatten() {
                let case = self.cases.entry(place.clone()).or_default();
                before.entry(place).or_insert_with(|| case.clone());
                case.retain(|it| it.0 != witness);
            }
            for piece in evidence {
                let Some(site) = piece.sites().first().cloned() else { continue };
                let is_merged = matches!(site, Site::Value(_) | Site::Property(_) | Site::Cell(..));
                let place = (site, (!is_merged).then(|| piece.claim().to_owned()));
                let case = self.cases.entry(place.clone()).or_default();
                before.entry(place.clone()).or_insert_with(|| case.clone());
                case.push((witness.clone(), piece));
                let places = self.places.entry(witness.clone()).or_default();
                places.extend((!places.contains(&place)).then_some(place));
            }
        }
        for place in before.keys() {
            if self.cases[place].is_empty() {
                self.cases.remove(place);
            }
        }
        before
    }

    /// The findings that have gained a claim since, and those that are gone.
    pub fn differences(&self, before: &FxHashMap<Place, Case>) -> [Vec<Finding>; 2] {
        let [mut added, mut removed] = [Vec::new(), Vec::new()];
        for (place, old) in before {
            let is_new = |new: &(_, Evidence)| old.iter().all(|it| it.1.claim() != new.1.claim());
            match self.cases.get(place) {
                Some(case) if case.iter().any(is_new) => added.extend(self.finding(place, case)),
                Some(_) => {}
                None => removed.extend(self.finding(place, old)),
            }
        }
        [added, removed]
    }

    fn finding(&self, (site, claim): &Place, case: &Case) -> Option<Finding> {
        let mut pieces = Vec::from_iter(case.iter().map(|it| it.1.clone()));
        pieces.sort_by(|a, b| a.claim().cmp(b.claim()));
        let mut dossier = Dossier::new();
        dossier.extend(pieces);
        let mut finding = dossier.into_findings(&self.context).into_parts().0.into_iter().next()?;
        let terms = [finding.entity(), finding.property(), finding.value()]
            .map(|it| it.map(Term::to_string));
        let side = matches!(site, Site::Property(_)).then(|| "property".into());
        finding.particulars_mut().id =
            digest(terms.into_iter().chain([side, claim.clone()]).map(Option::unwrap_or_default));
        Some(finding)
    }
}
