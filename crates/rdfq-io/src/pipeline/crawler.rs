//! Fetching pages as a guest should: by [robots.txt](https://www.rfc-editor.org/rfc/rfc9309).

use super::Limits;
use super::documents::{HTML, PLAIN, declared_encoding, text_of};
use crate::http::{Answer, Client};
use crate::limits::{LONGEST_PAUSE, wait};
use rdfq_core::{BoxError, Control};
use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};
use texting_robots::Robot;
use url::{Origin, Url};

const MOST_REDIRECTS: usize = 5;

pub(super) struct Crawler {
    /// It follows no redirect itself, because each needs its own permission.
    client: Client,
    sites: HashMap<Origin, Site>,
}

struct Site {
    rules: Result<Robot, String>,
    last_visit: Option<Instant>,
}

impl Crawler {
    pub fn new(limits: Limits) -> Self {
        Self { client: Client::new(limits, 0), sites: HashMap::new() }
    }

    /// A page's media type and text. `named` is the address that the user gave, which led here.
    pub fn page(
        &mut self,
        address: &Url,
        named: &Url,
        control: &Control,
    ) -> Result<[String; 2], BoxError> {
        let answer = follow(address, named, |address| {
            self.ask_leave(address, named, control)?;
            self.client.get(address, control)
        })?;
        let (bytes, content_type) = (answer.body()?, answer.header("content-type").unwrap_or(HTML));
        let media_type = content_type.split(';').next().unwrap_or_default().trim().to_lowercase();
        if !media_type.contains("html") && media_type != PLAIN {
            return Err(format!("it is {media_type}, not HTML or plain text").into());
        }
        let encoding =
            declared_encoding(content_type.as_bytes()).or_else(|| declared_encoding(bytes));
        Ok([media_type, text_of(bytes, encoding)?])
    }

    /// Fetches what the user named and no crawler found, so that robots.txt has no say.
    #[cfg(feature = "feeds")]
    pub fn fetch(&self, named: &Url, control: &Control) -> Result<Answer, BoxError> {
        follow(named, named, |address| self.client.get(address, control))
    }

    fn ask_leave(&mut self, address: &Url, named: &Url, control: &Control) -> Result<(), BoxError> {
        let read_rules = || -> Result<_, BoxError> {
            let answer =
                follow(&address.join("/robots.txt")?, named, |it| self.client.get(it, control))?;
            // A site with no such file has no rules.
            let text = if answer.status().is_client_error() { &[] } else { answer.body()? };
            Ok(Robot::new("rdfq", text)?)
        };
        let site = self.sites.entry(address.origin()).or_insert_with(|| Site {
            rules: read_rules().map_err(|cause| format!("its robots.txt cannot be read: {cause}")),
            last_visit: None,
        });
        let rules = site.rules.as_ref().map_err(String::as_str)?;
        if !rules.allowed(address.as_str()) {
            return Err("its robots.txt forbids it".into());
        }
        let delay =
            Duration::try_from_secs_f32(rules.delay.unwrap_or(0.0)).unwrap_or(Duration::MAX);
        if let Some(last) = site.last_visit {
            if delay > LONGEST_PAUSE {
                return Err("its robots.txt asks for over two minutes between pages".into());
            }
            wait(delay.saturating_sub(last.elapsed()), control)?;
        }
        site.last_visit = Some(Instant::now());
        Ok(())
    }
}

fn follow(
    address: &Url,
    named: &Url,
    mut get: impl FnMut(&Url) -> Result<Answer, BoxError>,
) -> Result<Answer, BoxError> {
    let mut address = address.clone();
    for _ in 0..=MOST_REDIRECTS {
        check_reach(&address, named)?;
        let answer = get(&address)?;
        match answer.header("location").filter(|_| answer.status().is_redirection()) {
            Some(next) => address = address.join(next)?,
            None => return Ok(answer),
        }
    }
    Err(format!("it redirects more than {MOST_REDIRECTS} times").into())
}

/// Whoever writes a feed or a redirect must not get to read the user's own network through it.
fn check_reach(address: &Url, named: &Url) -> Result<(), BoxError> {
    let hosts = || address.socket_addrs(|| None).unwrap_or_default();
    if !matches!(address.scheme(), "http" | "https") {
        Err("it leads to an address that is not on the web".into())
    } else if address.host() != named.host() && hosts().iter().any(|host| is_private(host.ip())) {
        Err("it leads to a private address on another host".into())
    } else {
        Ok(())
    }
}

fn is_private(host: IpAddr) -> bool {
    let host = host.to_canonical();
    host.is_loopback()
        || host.is_unspecified()
        || match host {
            IpAddr::V4(host) => {
                host.is_private()
                    || host.is_link_local()
                    || matches!(host.octets(), [100, 64..128, ..])
            }
            IpAddr::V6(host) => host.is_unique_local() || host.is_unicast_link_local(),
        }
}

/// The address without its user and password.
pub(super) fn name_of(address: &Url) -> String {
    let mut address = address.clone();
    let _has_none = (address.set_username(""), address.set_password(None));
    // A query tells one page from another, so only what gives access is left out.
    let is_secret = |name: &str| {
        let name = name.to_ascii_lowercase();
        ["auth", "credential", "key", "password", "secret", "sig", "signature", "token"]
            .iter()
            .any(|it| name.ends_with(it))
    };
    if let Some(query) = address.query().map(str::to_owned) {
        let kept = Vec::from_iter(
            query.split('&').filter(|it| !is_secret(it.split('=').next().unwrap_or(it))),
        )
        .join("&");
        address.set_query(Some(&*kept).filter(|it| !it.is_empty()));
    }
    address.into()
}
