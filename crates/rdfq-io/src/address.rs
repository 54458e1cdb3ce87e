//! Addresses, which may hold passwords and keys.

/// Its scheme in lower case, if `text` is an address.
pub(crate) fn scheme_of(text: &str) -> Option<String> {
    let (scheme, _) = text.split_once("://")?;
    let is_scheme = scheme.len() > 1
        && scheme.bytes().all(|it| it.is_ascii_alphanumeric() || b"+-.:".contains(&it));
    is_scheme.then(|| scheme.to_ascii_lowercase())
}

/// An address that is fit for messages: it has no user, password, query or fragment. A password may
/// hold any character unescaped, so where the host cannot be told from one, it is left out too.
pub fn without_secrets(address: &str) -> String {
    let Some((scheme, (_, rest))) = scheme_of(address).zip(address.split_once("://")) else {
        return "the address".into();
    };
    let (before, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    let place = if before.contains(['?', '#', ';']) { "…" } else { place };
    format!("{scheme}://{}", place.split(['?', '#', ';', '&', ' ']).next().unwrap_or_default())
}

/// `text` without the values that `address` hides, since a server may echo a request.
#[cfg(any(feature = "endpoint", test))]
pub(crate) fn scrubbed(text: &str, address: &str) -> String {
    const SHORTEST: usize = 4;
    let shown = without_secrets(address);
    let parts =
        address.split([':', '@', '?', '&', '#', ';', '/']).filter(|it| !it.starts_with("query="));
    let values = parts.map(|it| it.split_once('=').map_or(it, |it| it.1));
    let secrets = values.filter(|it| {
        it.len() >= SHORTEST && !shown.contains(&it.to_ascii_lowercase()) && !shown.contains(it)
    });
    let forms = secrets
        .flat_map(|it| [it.into(), percent_encoding::percent_decode_str(it).decode_utf8_lossy()]);
    // Secrets may overlap, so all are found before any is replaced.
    let mut is_secret = vec![false; text.len()];
    for secret in forms {
        let starts = text.char_indices().filter(|it| text[it.0..].starts_with(&*secret));
        starts.for_each(|(at, _)| is_secret[at..at + secret.len()].fill(true));
    }
    let shown = |(at, c): (usize, char)| match is_secret[at] {
        true => (at == 0 || !is_secret[at - 1]).then_some('…'),
        false => Some(c),
    };
    text.char_indices().filter_map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_secret_is_left_in_any_address() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut secret = || {
                String::from_iter((0..rng.usize(1..4)).flat_map(|_| {
                    ["SECRET", ["", "/", "?", "@", "#", ":", "%2F", "&", ";"][rng.usize(..9)]]
                }))
            };
            let (password, key) = (secret(), secret());
            let scheme =
                ["http", "HTTPS", "postgres", "PostgreSQL", "mysql", "jdbc:mysql"][rng.usize(..6)];
            let user = [String::new(), format!("ada:{password}@"), format!("{password}@")]
                [rng.usize(..3)]
            .clone();
            let query = [
                String::new(),
                format!("?key={key}"),
                format!("?mail=a@b&password={key}"),
                format!("#{key}"),
            ][rng.usize(..4)]
            .clone();
            let address = format!("{scheme}://{user}host.invalid/db{query}");
            assert!(!without_secrets(&address).contains("SECRET"), "{address}");
            assert!(
                !scrubbed(&format!("cannot GET {address}"), &address).contains("SECRET"),
                "{address}"
            );
            assert!(
                !user.is_empty()
                    || query.contains('@')
                    || without_secrets(&address).ends_with("://host.invalid/db")
            );
        }
        assert_eq!(without_secrets("host=h password=SECRET"), "the address");
    }
}
