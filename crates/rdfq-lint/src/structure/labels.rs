//! The integrity conditions S13 and S14 of [SKOS](https://www.w3.org/TR/skos-reference/#labels).

use crate::Check;
use crate::data::{Data, SKOS};
use crate::fault::{Fault, Site};
use crate::text::visible;

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let mut faults = rival_preferred_labels(data);
    for (first, second) in
        [("prefLabel", "altLabel"), ("prefLabel", "hiddenLabel"), ("altLabel", "hiddenLabel")]
    {
        let (Some(kept), Some(lesser)) = (data.property(SKOS, first), data.property(SKOS, second))
        else {
            continue;
        };
        let group =
            format!("An entity has one label as both its skos:{first} and its skos:{second}");
        for (entity, label) in lesser.by_subject().pairs() {
            if kept.by_subject().get(entity).binary_search(&label).is_ok() {
                let site = Site::Triple([entity, lesser.id(), label]);
                faults.push(Fault::new(Check::LabelClash, site, &group).removed());
            }
        }
    }
    faults
}

fn rival_preferred_labels(data: &Data<'_>) -> Vec<Fault> {
    let Some(preferred) = data.property(SKOS, "prefLabel") else { return Vec::new() };
    let (mut faults, mut by_language) = (Vec::new(), Vec::new());
    for (entity, labels) in preferred.by_subject().groups().filter(|(_, labels)| labels.len() > 1) {
        by_language.clear();
        by_language.extend(labels.iter().map(|&label| (data.store.term(label).language(), label)));
        by_language.sort_unstable();
        for rivals in by_language.chunk_by(|a, b| a.0 == b.0) {
            for &(language, label) in &rivals[1..] {
                let group = "An entity has several skos:prefLabel values in one language";
                let language = language
                    .map_or("with no language".into(), |tag| format!("in @{}", visible(tag)));
                let reason =
                    format!("{} is also its preferred label {language}", data.label(rivals[0].1));
                let site = Site::Triple([entity, preferred.id(), label]);
                faults.push(Fault::new(Check::LabelClash, site, group).because(reason));
            }
        }
    }
    faults
}
