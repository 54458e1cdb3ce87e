//! Faults in the text of an IRI.

use crate::Check;
use crate::data::{Data, split};
use crate::fault::{Fault, Site};
use crate::text::{self, code_point, is_invisible};
use rayon::prelude::*;
use rdfq_check::Node;
use rdfq_core::Term;
use std::borrow::Cow;

/// What the reader resolves a relative IRI against, where no base is stated.
const NO_BASE: &str = "file:///";

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let ids = Vec::from_iter(data.iris_in("")).into_par_iter();
    let doubtful = ids.filter(|id| !is_plain(data.text(*id)) || data.poor_terms.contains_key(id));
    doubtful.flat_map_iter(|id| examine(data, id)).collect()
}

/// A quick test that passes most IRIs.
fn is_plain(iri: &str) -> bool {
    let is_odd = |byte: u8| !byte.is_ascii_graphic() | (byte == b';') | needs_escape(byte.into());
    let rest = iri.strip_prefix("http://").or_else(|| iri.strip_prefix("https://"));
    (rest.is_some_and(|rest| !rest.starts_with(['h', '/'])) || iri.starts_with("urn:"))
        && !iri.bytes().fold(false, |any, byte| any | is_odd(byte))
}

fn examine(data: &Data<'_>, id: Node) -> Vec<Fault> {
    let (site, written) = (Site::Term(id), data.text(id));
    let mut iri = Cow::Borrowed(written);
    let mut faults = text::mend(data, site, "An IRI", &mut iri);

    let outer_space = (iri.starts_with(' ') || iri.ends_with(' ')).then_some(' ');
    if data.runs(Check::InvisibleCharacter)
        && let Some(c) = iri.chars().find(|&c| is_invisible(c)).or(outer_space)
    {
        let group = "An IRI has a character that cannot be seen";
        let reason = format!("{} has {}", data.spelt(written), code_point(c));
        faults.push(Fault::new(Check::InvisibleCharacter, site, group).because(reason));
        iri = without_invisible(&iri).into();
    }
    if data.runs(Check::MissingScheme) {
        let relative = iri.strip_prefix(NO_BASE).filter(|_| !data.is_described(id));
        let address = relative.unwrap_or(&iri);
        if let Some(whole) = with_scheme(address) {
            let group = "An address has no scheme such as http://, or a broken one";
            let reason =
                format!("<{}> should be <{}>", text::visible(address), text::visible(&whole));
            faults.push(Fault::new(Check::MissingScheme, site, group).because(reason));
            iri = whole.into();
        } else if !iri.contains(':') {
            faults.push(Fault::new(Check::MissingScheme, site, "An IRI has no scheme"));
        }
    }
    let is_explained = !faults.is_empty() && !iri.contains(needs_escape);
    if data.runs(Check::InvalidIri) && !is_explained {
        let reason = data.poor_terms.get(&id).map(|&reason| reason.to_owned());
        if is_run_together(written) {
            let group = "An IRI holds several addresses";
            faults.push(Fault { reason, ..Fault::new(Check::InvalidIri, site, group) });
        } else if iri.contains(needs_escape) {
            let group = "An IRI has a space, or another character that must be percent-encoded";
            faults.push(Fault { reason, ..Fault::new(Check::InvalidIri, site, group) });
        } else if let Some(reason) = reason {
            faults.push(Fault::new(Check::InvalidIri, site, "An IRI is not valid").because(reason));
        }
    }
    if faults.is_empty() {
        return faults;
    }
    let escape = |c| if needs_escape(c) { format!("%{:02X}", u32::from(c)) } else { c.into() };
    let iri: String = iri.chars().map(escape).collect();
    let new = (iri != written && !is_run_together(written)).then(|| Term::iri(&iri));
    // To give one described entity the name of another is to merge them.
    let other = new.as_ref().and_then(|new| data.node(new));
    if data.is_described(id) && other.is_some_and(|other| data.is_described(other)) {
        faults[0].is_guess = true;
    }
    faults.into_iter().map(|fault| fault.replaced_by(new.clone())).collect()
}

/// To encode the spaces of a list would make one address that looks right and leads nowhere.
fn is_run_together(iri: &str) -> bool {
    iri.split_whitespace().skip(1).any(|part| part.contains("://") || part.starts_with("www."))
}

/// White space within an IRI parts two words, so it becomes what parts the others.
fn without_invisible(iri: &str) -> String {
    let name = split(iri).1;
    let separator = ["_", "-"].into_iter().find(|mark| name.contains(mark)).unwrap_or(" ");
    let is_gap = |c: char| is_invisible(c) && c.is_whitespace() && !c.is_control();
    iri.trim().replace(is_gap, separator).replace(is_invisible, "").trim().to_owned()
}

fn needs_escape(c: char) -> bool {
    matches!(c, ' ' | '<' | '>' | '"' | '{' | '}' | '|' | '^' | '`' | '\\')
}

/// The address that was meant, if this is one with no scheme or with a broken one.
fn with_scheme(address: &str) -> Option<String> {
    const BROKEN: [(&str, &str); 8] = [
        ("http://http://", "http"),
        ("http://https://", "https"),
        ("https://https://", "https"),
        ("https://http://", "http"),
        ("htp://", "http"),
        ("ttp://", "http"),
        ("ttps://", "https"),
        ("htps://", "https"),
    ];
    for (broken, scheme) in BROKEN {
        if let Some(rest) = address.strip_prefix(broken) {
            return Some(format!("{scheme}://{rest}"));
        }
    }
    for scheme in ["https", "http"] {
        let Some(rest) = address.strip_prefix(scheme) else { continue };
        let bare = rest.trim_start_matches([':', ';', '/']);
        if bare.len() < rest.len() {
            let is_broken = &rest[..rest.len() - bare.len()] != "://" && starts_with_host(bare);
            return is_broken.then(|| format!("{scheme}://{bare}"));
        }
    }
    match address.split_once('@') {
        Some((user, host)) if !user.contains([':', '/']) && !host.contains('/') => {
            (!user.is_empty() && starts_with_host(host)).then(|| format!("mailto:{address}"))
        }
        _ => starts_with_host(address).then(|| format!("http://{address}")),
    }
}

/// Tells `example.org/page` from `page.html` and `St._Louis`.
fn starts_with_host(address: &str) -> bool {
    const GENERIC: [&str; 8] = ["com", "org", "net", "edu", "gov", "mil", "int", "info"];
    const FILE_ENDINGS: [&str; 14] =
        ["cc", "db", "gz", "js", "md", "nq", "nt", "pl", "ps", "py", "rq", "rs", "sh", "ts"];
    let authority = address.split(['/', '#', '?']).next().unwrap_or(address);
    let host = match authority.split_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => host,
        _ => authority,
    };
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let Some((_, last)) = host.rsplit_once('.') else { return false };
    let is_country = last.len() == 2
        && last.bytes().all(|byte| byte.is_ascii_lowercase())
        && !FILE_ENDINGS.contains(&last);
    host.split('.').all(is_label)
        && (host.starts_with("www.") || GENERIC.contains(&last) || is_country)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rdfq_core::{Graph, Triple};

    #[test]
    fn only_addresses_get_a_scheme() {
        for (written, meant) in [
            ("www.example.museum", "http://www.example.museum"),
            ("example.de:8080/~a", "http://example.de:8080/~a"),
            ("https:/example.org", "https://example.org"),
            ("http//example.org", "http://example.org"),
            ("http://https://example.org", "https://example.org"),
            ("ada@example.org", "mailto:ada@example.org"),
        ] {
            assert_eq!(with_scheme(written).as_deref(), Some(meant));
        }
        for fine in
            ["St._Louis", "page.html", "data.nt#a", "mailto:a@b.org", "http://a.org", "urn:a.de"]
        {
            assert_eq!(with_scheme(fine), None, "{fine}");
        }
    }

    #[test]
    fn the_quick_test_passes_nothing_that_has_a_fault() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pieces = ["http://", "urn:", "a.org", "/", "&amp;", " ", "\u{200b}", "Ã©", "b"];
        let mut iri = |_| {
            let rest = (0..3).map(|_| pieces[rng.usize(..pieces.len())]);
            Term::iri(&["http://"].into_iter().chain(rest).collect::<String>())
        };
        let triples = (0..2000).map(&mut iri).map(|iri| Triple::new(iri.clone(), iri.clone(), iri));
        let graph: Graph = triples.collect();
        let context = rdfq_check::Context::new(&graph);
        let data = Data::new(&context, &[]);
        let naive = data.iris_in("").flat_map(|id| examine(&data, id)).count();
        assert!(naive > 0);
        assert_eq!(faults(&data).len(), naive);
    }
}
