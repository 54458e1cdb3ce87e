//! Adds a check of its own to the audit: a country's code should be in capitals.

use rdfq::check::{Context, Detector, Dossier, Evidence, Site};
use rdfq::{Audit, BoxError, Edit, Graph, Term};

struct CapitalCodes;

impl Detector for CapitalCodes {
    fn code(&self) -> &str {
        "lower-case-code"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        let Some(codes) = context.property_named("urn:code") else { return Ok(()) };
        for (country, code) in codes.by_subject().pairs() {
            let capitals = context.text(code).to_uppercase();
            if capitals != context.text(code) {
                let fact = context.triple([country, codes.node(), code]);
                dossier.push(
                    Evidence::new(self.code(), "A country's code is not in capitals")
                        .at(Site::Value(fact.clone()))
                        .with_reason(format!("ISO 3166 writes it {capitals}"))
                        .with_edit(Edit::replace(fact, Term::string(&capitals)).safe()),
                );
            }
        }
        Ok(())
    }
}

#[allow(clippy::disallowed_methods, reason = "an example prints")]
fn main() -> Result<(), BoxError> {
    let graph = Graph::from_turtle("<urn:chad> <urn:code> 'TD' . <urn:peru> <urn:code> 'pe' .")?;
    let report = Audit::new().with_detector(CapitalCodes).run(&graph)?;
    report.write_text(std::io::stdout())?;
    report.safe_patch().write_rdf_patch(std::io::stdout())?;
    Ok(())
}
