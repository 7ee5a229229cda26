//! The way to the target, below the SDK. It refuses any other host.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use http::response::Parts;
use http::{HeaderMap, HeaderName, Method, Request, Uri};
use kinesis_emulator::Encoding;
use kinesis_emulator::api::TARGET_PREFIX;

use super::census::require_few_values;
use crate::target::{Body, BoxError, Transport, read_whole};

/// Headers to set or, without a value, to remove.
pub type Headers = Vec<(String, Option<String>)>;

/// A request given as bytes.
#[derive(Clone)]
pub struct RawRequest {
    pub method: Method,
    pub query: Option<String>,
    pub encoding: Encoding,
    /// The operation.
    pub target: Option<String>,
    pub headers: Headers,
    pub body: Vec<u8>,
}

pub struct Reply {
    pub head: Parts,
    /// Empty if it is an event stream.
    pub body: Bytes,
    pub events: Option<Body>,
}

#[derive(Clone)]
pub struct Link {
    pub endpoint: Uri,
    pub transport: Arc<dyn Transport>,
}

impl RawRequest {
    /// The usual headers, then its own.
    pub(super) fn all_headers(&self) -> impl Iterator<Item = (&str, Option<Cow<'_, str>>)> {
        let usual = [
            ("content-type", Some(self.encoding.content_type().into())),
            ("content-length", Some(self.body.len().to_string().into())),
            ("x-amz-target", self.target.as_ref().map(|name| [TARGET_PREFIX, name].concat().into())),
        ];
        usual.into_iter().chain(self.headers.iter().map(|(name, value)| (&**name, value.as_deref().map(Cow::from))))
    }

    /// The request without the SDK's help, and with `signature` in place of a real one.
    pub(super) fn into_http(self, endpoint: &Uri, signature: &HeaderMap) -> Result<Request<Bytes>, BoxError> {
        let mut request = Request::new(());
        *request.uri_mut() =
            self.query.as_ref().map_or(Ok(endpoint.clone()), |it| format!("{endpoint}?{it}").parse())?;
        request.headers_mut().clone_from(signature);
        self.all_headers().try_for_each(|(name, value)| set(request.headers_mut(), name, value.as_deref()))?;
        *request.method_mut() = self.method;
        Ok(request.map(|()| self.body.into()))
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.headers.get(name)?.to_str().ok()
    }
}

impl Link {
    /// Sends a signed request. If it `streams`, a successful reply is handed over unread.
    pub async fn deliver(
        &self,
        mut request: Request<Bytes>,
        overrides: &Headers,
        streams: bool,
    ) -> Result<Reply, BoxError> {
        let uri = request.uri();
        if (uri.scheme(), uri.authority()) != (self.endpoint.scheme(), self.endpoint.authority()) {
            return Err(format!("refused to send a request to {uri}, which is not the target").into());
        }
        overrides.iter().try_for_each(|(name, value)| set(request.headers_mut(), name, value.as_deref()))?;
        let (head, body) = self.transport.send(request).await?.into_parts();
        if streams && head.status.is_success() {
            return Ok(Reply { head, body: Bytes::new(), events: Some(body) });
        }
        let body = read_whole(body).await?;
        require_few_values(&body).map(|()| Reply { head, body, events: None })
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Link({})", self.endpoint)
    }
}

fn set(headers: &mut HeaderMap, name: &str, value: Option<&str>) -> Result<(), BoxError> {
    match value {
        Some(value) => headers.insert(HeaderName::try_from(name)?, value.try_into()?),
        None => headers.remove(name),
    };
    Ok(())
}
