//! What a run is aimed at, and how bytes get there.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::{BoxFuture, TryFutureExt};
use http::{Request, Response, Uri};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Collected, LengthLimitError, Limited};
use hyper::body::Body as _;
use kinesis_emulator::{Clock, Config, Emulator};

pub use crate::endpoint::Endpoint;

use crate::aws::{Aws, Login, is_aws};
use crate::endpoint::Http;
use crate::history::Caller;

/// The largest page is 10 MiB of data in base64, and 10,000 records' keys and numbers.
const MAX_REPLY_BYTES: usize = 32 << 20;

/// Any failure to exchange bytes.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// The body of a reply as it arrives.
pub type Body = UnsyncBoxBody<Bytes, BoxError>;

/// Carries one signed request to a target.
pub trait Transport: Send + Sync {
    /// Sends the request, and gives the reply once its headers are in.
    fn send(&self, request: Request<Bytes>) -> BoxFuture<'_, Result<Response<Body>, BoxError>>;
}

/// Makes the in-process target of one case, which must follow the clock it is given.
pub type MakeTransport = dyn Fn(Clock) -> Arc<dyn Transport> + Send + Sync;

/// What a run is aimed at. It parses from `reference` or a URL.
#[derive(Clone)]
pub enum Target {
    /// A service in this process on a virtual clock, made afresh for each case.
    InProcess {
        /// Makes it.
        make: Arc<MakeTransport>,
        /// Whether it is held to the reference's standard: exact rates, and assumptions.
        is_exact: bool,
    },
    /// A service over HTTP.
    Url(Endpoint),
    /// A real account.
    Aws(Arc<Aws>),
}

impl Target {
    /// The embedded reference emulator.
    pub fn reference() -> Self {
        Self::in_process(|clock| Arc::new(Emulator::new(Config::default(), clock)))
    }

    /// A service in this process that is held to the reference's standard, assumptions included.
    pub fn in_process(make: impl Fn(Clock) -> Arc<dyn Transport> + Send + Sync + 'static) -> Self {
        Self::InProcess { make: Arc::new(make), is_exact: true }
    }

    /// The embedded emulator at its most awkward, judged as any other target is.
    pub fn chaos(seed: u64) -> Self {
        // Each attempt at a case starts at another time, and so has other luck.
        let config = move |clock: &Clock| Config { chaos: Some(seed ^ clock.now() as u64), ..Config::default() };
        Self::InProcess { make: Arc::new(move |clock| Arc::new(Emulator::new(config(&clock), clock))), is_exact: false }
    }

    /// Whether it is held to the reference's standard.
    pub(crate) fn is_exact(&self) -> bool {
        matches!(self, Self::InProcess { is_exact: true, .. })
    }

    /// Whether calls take no time and waiting is free.
    pub(crate) fn has_virtual_clock(&self) -> bool {
        matches!(self.service(), Self::InProcess { .. })
    }

    /// The account, if it is one.
    pub fn aws(&self) -> Option<&Arc<Aws>> {
        if let Self::Aws(aws) = self { Some(aws) } else { None }
    }

    /// Whether AWS itself answers, and not something that its settings put in its place.
    pub fn is_really_aws(&self) -> bool {
        self.login().is_some_and(|login| is_aws(&login.endpoint, &login.caller.region))
    }

    /// The URL that answers, or `reference`.
    pub fn address(&self) -> String {
        self.service().to_string()
    }

    /// The command-line arguments that it needs beside its name. They leave out the account, as reports are shared.
    pub fn settings(&self) -> Vec<String> {
        match self {
            Self::Url(Endpoint { ca_file: Some(path), .. }) => vec!["--ca-cert".into(), path.display().to_string()],
            Self::Aws(_) => vec!["--aws-account".into(), "ACCOUNT".into()],
            _ => Vec::new(),
        }
    }

    pub(crate) fn login(&self) -> Option<&Login> {
        self.aws()?.login.as_ref()
    }

    /// Who calls it, unless a case says otherwise.
    pub(crate) fn caller(&self) -> Caller {
        let dummy = || Caller { access_key: "test".into(), account: "000000000000".into(), region: "us-east-1".into() };
        self.login().map_or_else(dummy, |login| login.caller.clone())
    }

    /// The only address that requests may go to.
    pub(crate) fn endpoint(&self) -> Uri {
        match self.service() {
            Self::Url(endpoint) => endpoint.url.clone(),
            // A name that is reserved never to resolve.
            _ => Uri::from_static("http://reference.invalid"),
        }
    }

    /// Opens a transport, with the clock to read beside it. A virtual one starts at `epoch_ms`.
    pub(crate) fn connect(&self, http2: bool, epoch_ms: i64) -> Result<(Arc<dyn Transport>, Clock), BoxError> {
        match self {
            Self::InProcess { make, .. } => Ok((make(Clock::starting_at(epoch_ms)), Clock::starting_at(epoch_ms))),
            Self::Url(endpoint) => Ok((Arc::new(Http::new(endpoint, http2)?), Clock::system())),
            Self::Aws(aws) => aws.service.connect(http2, epoch_ms),
        }
    }

    fn service(&self) -> &Self {
        self.aws().map_or(self, |aws| &aws.service)
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim() == "reference" { Ok(Self::reference()) } else { text.parse().map(Self::Url) }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InProcess { .. } => f.write_str("reference"),
            Self::Aws(_) => f.write_str("aws"),
            Self::Url(endpoint) => f.write_str(endpoint.url.to_string().trim_end_matches('/')),
        }
    }
}

impl Transport for Emulator {
    fn send(&self, request: Request<Bytes>) -> BoxFuture<'_, Result<Response<Body>, BoxError>> {
        Box::pin(async move { Ok(self.respond(&request).map(BodyExt::boxed_unsync)) })
    }
}

pub(crate) fn read_whole(body: Body) -> BoxFuture<'static, Result<Bytes, BoxError>> {
    let explained =
        |error: BoxError| if error.is::<LengthLimitError>() { "the reply is over 32 MiB".into() } else { error };
    let limit = if body.size_hint().lower() > MAX_REPLY_BYTES as u64 { 0 } else { MAX_REPLY_BYTES };
    Box::pin(Limited::new(body, limit).collect().map_ok(Collected::to_bytes).map_err(explained))
}
