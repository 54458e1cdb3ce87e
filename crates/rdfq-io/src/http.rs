//! What all requests over HTTP share.

use crate::address::{scrubbed, without_secrets};
use crate::limits::{Failure, Limits};
use base64::prelude::{BASE64_STANDARD, Engine};
use rdfq_core::internal::reworded;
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
#[derive(Clone)]
pub(crate) struct Client {
    agent: ureq::Agent,
    limits: Limits,
}

impl Client {
    pub fn new(limits: Limits, redirects: u32) -> Self {
        Self {
            agent: config().http_status_as_error(false).max_redirects(redirects).build().into(),
            limits,
        }
    }

    /// One that shares its connections.
    pub fn within(&self, timeout: Duration, retries: u32) -> Self {
        Self {
            agent: self.agent.clone(),
            limits: self.limits.with_timeout(timeout).with_retries(retries),
        }
    }

    fn run(
        &self,
        request: Request<impl ureq::AsSendBody>,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        self.agent.run(
            self.agent.configure_request(request).timeout_global(Some(self.limits.timeout)).build(),
        )
    }

    /// The whole answer, whatever its status, once the server is no longer busy.
    pub fn send(&self, request: &Request<&[u8]>, control: &Control) -> Result<Answer, BoxError> {
        let (address, request) =
            (request.uri().to_string(), &with_basic_authorization(request.clone())?);
        self.limits.retry(control, || {
            let answer = match request.body().is_empty() {
                true => self.run(request.clone().map(|_| ())),
                false => self.run(request.clone()),
            };
            let (head, body) = answer.map_err(failure)?.into_parts();
            let mut bytes = Vec::new();
            // Counted here, after any decompression.
            let mut body = body.into_reader().take(self.limits.max_size.saturating_add(1));
            body.read_to_end(&mut bytes).map_err(|cause| failure(cause.into()))?;
            self.limits.check_size(bytes.len()).map_err(|cause| Failure::Lasting(cause.into()))?;
            let answer = Answer(Response::from_parts(head, bytes), address.clone());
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

/// Moves the user and the password from the address to a header, decoded.
fn with_basic_authorization(mut request: Request<&[u8]>) -> Result<Request<&[u8]>, BoxError> {
    let mut address = address(&request.uri().to_string())?;
    if address.username().is_empty() && address.password().is_none() {
        return Ok(request);
    }
    let pair = format!("{}:{}", address.username(), address.password().unwrap_or_default());
    let header = format!(
        "Basic {}",
        BASE64_STANDARD.encode(Vec::from_iter(percent_encoding::percent_decode_str(&pair)))
    );
    request.headers_mut().entry("Authorization").or_insert(header.parse()?);
    let _has_a_host = (address.set_username(""), address.set_password(None));
    *request.uri_mut() = address.as_str().parse()?;
    Ok(request)
}

/// With the address that was asked, whose secrets it may echo.
pub(crate) struct Answer(Response<Vec<u8>>, String);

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

    /// With the server's own words, unless they are a page of markup.
    fn refusal(&self) -> BoxError {
        const LONGEST: usize = 300;
        const PLACES: [&str; 6] = [
            "/error/message",
            "/error/reason",
            "/error/root_cause/0/reason",
            "/RemoteException/exception",
            "/RemoteException/message",
            "/message",
        ];
        let json: serde_json::Value = serde_json::from_slice(self.0.body()).unwrap_or_default();
        let is_plain = self.header("content-type").is_some_and(|it| it.starts_with("text/plain"));
        let plain = str::from_utf8(self.0.body())
            .ok()
            .filter(|_| is_plain)
            .and_then(|it| it.lines().find(|it| !it.trim().is_empty()));
        let mut words =
            Vec::from_iter(PLACES.iter().filter_map(|at| json.pointer(at)?.as_str()).chain(plain));
        words.dedup();
        let words = scrubbed(&String::from_iter(words.iter().flat_map(|it| [": ", it])), &self.1);
        let words = words[..words.floor_char_boundary(LONGEST)].replace(char::is_control, " ");
        format!("the server answered {}{words}", self.status()).into()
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
    move |cause| reworded(format!("{}: {cause}", without_secrets(address)), cause)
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
