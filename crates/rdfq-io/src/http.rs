//! What all requests over HTTP share.

use crate::limits::{Failure, Limits};
use rdfq_core::{BoxError, Control};
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;
use ureq::config::ConfigBuilder;
use ureq::http::{Request, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use url::Url;

/// Trusts the system's own authorities, as a company's proxy needs.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster")]
pub(crate) fn config() -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("rdfq/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(Duration::from_secs(30)))
}

/// Sends requests within some [`Limits`]. Its errors never hold an address, which may have a key.
pub(crate) struct Client {
    agent: ureq::Agent,
    limits: Limits,
}

impl Client {
    pub fn new(limits: Limits, redirects: u32) -> Self {
        let config = config().http_status_as_error(false).timeout_global(Some(limits.timeout));
        Self { agent: config.max_redirects(redirects).build().into(), limits }
    }

    /// The whole answer, whatever its status, once the server is no longer busy.
    pub fn send(&self, request: &Request<&[u8]>, control: &Control) -> Result<Answer, BoxError> {
        self.limits.retry(control, || {
            let answer = match request.body().is_empty() {
                true => self.agent.run(request.clone().map(|_| ())),
                false => self.agent.run(request.clone()),
            };
            let (head, body) = answer.map_err(failure)?.into_parts();
            let mut bytes = Vec::new();
            // Counted here, after any decompression.
            let mut body = body.into_reader().take(self.limits.max_size.saturating_add(1));
            body.read_to_end(&mut bytes).map_err(|cause| failure(cause.into()))?;
            self.limits.check_size(bytes.len()).map_err(|cause| Failure::Lasting(cause.into()))?;
            let answer = Answer(Response::from_parts(head, bytes));
            match answer.status().as_u16() {
                408 | 429 | 500 | 502..=504 => {
                    Err(Failure::Passing(answer.refusal(), answer.pause()))
                }
                _ => Ok(answer),
            }
        })
    }

    #[allow(dead_code, reason = "it depends on the features")]
    pub fn get(&self, address: &Url, control: &Control) -> Result<Answer, BoxError> {
        self.send(&Request::get(address.as_str()).body(&[][..])?, control)
    }
}

pub(crate) fn failure(error: ureq::Error) -> Failure {
    use ureq::Error::{BadUri, ConnectionFailed, HostNotFound, Io, Timeout};
    match error {
        Timeout(_) => Failure::Passing("the server took too long".into(), None),
        Io(cause) => Failure::Passing(cause.into(), None),
        ConnectionFailed | HostNotFound => Failure::Passing(error.into(), None),
        BadUri(_) => Failure::Lasting("the address is not valid".into()),
        _ => Failure::Lasting(error.into()),
    }
}

pub(crate) struct Answer(Response<Vec<u8>>);

impl Answer {
    pub fn status(&self) -> StatusCode {
        self.0.status()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.0.headers().get(name)?.to_str().ok()
    }

    /// The body, if the request succeeded.
    pub fn body(&self) -> Result<&[u8], BoxError> {
        if self.status().is_success() { Ok(self.0.body()) } else { Err(self.refusal()) }
    }

    #[allow(dead_code, reason = "it depends on the features")]
    pub fn json(&self) -> Result<serde_json::Value, BoxError> {
        Ok(serde_json::from_slice(self.body()?).map_err(|_| "the server's answer is not JSON")?)
    }

    /// With the server's own words where it has a place for them. A page may echo the request.
    fn refusal(&self) -> BoxError {
        let json: serde_json::Value = serde_json::from_slice(self.0.body()).unwrap_or_default();
        let words =
            ["/error/reason", "/RemoteException/exception"].map(|at| json.pointer(at)?.as_str());
        let words = words.into_iter().flatten().map(|words| format!(": {words}"));
        format!("the server answered {}{}", self.status(), words.collect::<String>()).into()
    }

    fn pause(&self) -> Option<Duration> {
        let text = self.header("retry-after")?.trim();
        text.parse().ok().map(Duration::from_secs).or_else(|| {
            let until = jiff::fmt::rfc2822::parse(text).ok()?.timestamp();
            Some(until.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
        })
    }
}

pub(crate) fn address(text: &str) -> Result<Url, BoxError> {
    let address = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    Ok(address.ok_or("the address does not start with http:// or https:// and a host")?)
}

/// Says at which server something went wrong.
pub(crate) fn at(address: &str) -> impl Fn(BoxError) -> BoxError {
    move |cause| format!("{}: {cause}", crate::loader::without_secrets(address)).into()
}

pub(crate) fn post(
    address: &Url,
    media_type: &str,
    authorization: &Option<String>,
) -> ureq::http::request::Builder {
    let request = Request::post(address.as_str()).header("Content-Type", media_type);
    authorization.iter().fold(request, |request, value| request.header("Authorization", value))
}

/// The address with these segments after its path. Each stays one, whatever it holds.
#[allow(dead_code, reason = "it depends on the features")]
pub(crate) fn under<'a>(
    base: &str,
    segments: impl IntoIterator<Item = &'a str>,
) -> Result<Url, BoxError> {
    let mut address = address(base)?;
    address.path_segments_mut().expect("it has a host").pop_if_empty().extend(segments);
    Ok(address)
}
