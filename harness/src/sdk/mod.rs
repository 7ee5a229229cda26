//! Makes calls through the real aws-sdk-kinesis, and reports what was on the wire.
//!
//! The SDK's typed path hides faults in both directions: it fills in missing members. So an invalid
//! request replaces the body before signing, and a reply is judged by its own bytes.

mod census;
mod codec;
mod dispatch;
mod events;
mod exchange;
mod link;

use std::cell::RefCell;
use std::time::Duration;

use aws_config::SdkConfig;
use aws_sdk_kinesis::Client;
use aws_sdk_kinesis::config::retry::RetryConfig;
use aws_sdk_kinesis::config::timeout::TimeoutConfig;
use aws_sdk_kinesis::config::{BehaviorVersion, Credentials, IdentityCache, Region, StalledStreamProtectionConfig};
use aws_smithy_runtime_api::client::http::{SharedHttpConnector, http_client_fn};
use http::{HeaderMap, HeaderName, HeaderValue, Method, header};
use kinesis_emulator::Encoding;
use kinesis_emulator::api::Operation;
use serde_json::{Map, Value, json};

pub use codec::{decode, decode_literally};
pub use events::Events;
pub use link::{Link, RawRequest};

use crate::history::{ApiError, Caller, Outcome};
use crate::shapes::request_misfits;
use crate::target::BoxError;
use dispatch::SdkVerdict;
use exchange::{EXCHANGE, Exchange, FixedEndpoint, SupplyRequest};
use link::Reply;

/// Reading a larger body into the SDK's types, only for it to be written again, shows nothing that a small one does not.
const MAX_TYPED_BYTES: usize = 8 << 10;
const EVENT_STREAM: &str = "application/vnd.amazon.eventstream";

/// What came of one attempt.
pub struct Answer {
    pub outcome: Outcome,
    pub wire_faults: Vec<String>,
    /// The open stream, after a successful SubscribeToShard.
    pub events: Option<Events>,
}

impl From<Outcome> for Answer {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, wire_faults: Vec::new(), events: None }
    }
}

pub struct Sdk {
    route: Route,
    deadline: Duration,
}

enum Route {
    Through(Client),
    /// With headers that only look like a signature.
    Around(Link, HeaderMap),
}

impl Sdk {
    /// A client that knows one endpoint and consults no environment. Without a login, its credential is a dummy.
    pub fn new(link: Link, caller: &Caller, login: Option<&SdkConfig>, deadline: Duration) -> Self {
        let (endpoint, connector) = (link.endpoint.clone(), SharedHttpConnector::new(link));
        let mut config = aws_sdk_kinesis::Config::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new(caller.region.clone()))
            .credentials_provider(Credentials::new(&caller.access_key, "dummy", None, None, "kinesis-conformance"))
            .identity_cache(IdentityCache::no_cache())
            .endpoint_resolver(FixedEndpoint(endpoint))
            .http_client(http_client_fn(move |_, _| connector.clone()))
            .interceptor(SupplyRequest)
            .retry_config(RetryConfig::disabled())
            .timeout_config(TimeoutConfig::disabled())
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
        if let Some(login) = login {
            config.set_credentials_provider(login.credentials_provider());
            login.identity_cache().into_iter().for_each(|cache| _ = config.set_identity_cache(cache));
        }
        Self { route: Route::Through(Client::from_conf(config.build())), deadline }
    }

    /// The same calls without the SDK, for a target that checks no signature.
    pub fn bypassed(link: Link, Caller { access_key, region, .. }: &Caller, deadline: Duration) -> Self {
        let credential = format!("{access_key}/20260101/{region}/kinesis/aws4_request");
        let signature = format!("AWS4-HMAC-SHA256 Credential={credential}, SignedHeaders=host, Signature=0");
        let mut headers = HeaderMap::new();
        headers.insert(HeaderName::from_static("x-amz-date"), HeaderValue::from_static("20260101T000000Z"));
        headers.extend(signature.try_into().map(|signature: HeaderValue| (header::AUTHORIZATION, signature)));
        Self { route: Route::Around(link, headers), deadline }
    }

    pub async fn call(&self, operation: &'static Operation, request: &Value, encoding: Encoding) -> Answer {
        let (exchange, wait) = (self.exchange(operation, request, encoding), long_poll(operation, request));
        let (reply, sdk_verdict) = match self.send(operation.name, exchange, wait).await {
            Ok(sent) => sent,
            Err(no_reply) => return no_reply.into(),
        };
        let mut wire_faults = Vec::new();
        if !reply.head.status.is_success() {
            let (status, kind) = (Some(reply.head.status.as_u16()), reply.header("x-amzn-errortype"));
            let outcome = Outcome::Error(api_error(status, kind, &reply.body, encoding, &mut wire_faults));
            return Answer { outcome, wire_faults, events: None };
        }
        let outcome = Outcome::Success(codec::decode(&reply.body, encoding, Some(operation.output), &mut wire_faults));
        if reply.events.is_some() && reply.header("content-type").is_none_or(|value| !value.starts_with(EVENT_STREAM)) {
            wire_faults.push(format!("the reply's content type is not {EVENT_STREAM}"));
        }
        wire_faults.extend(sdk_verdict.err().map(|reason| format!("the SDK cannot read the reply: {reason}")));
        Answer { outcome, wire_faults, events: reply.events.map(|body| Events::new(body, encoding)) }
    }

    /// Any HTTP reply is a success here, with its `status`, `headers`, `text`, `hex` and `body`.
    pub async fn raw(&self, mut request: RawRequest) -> Outcome {
        let is_signature = |name: &str| matches!(name, "authorization" | "x-amz-date" | "date");
        let overrides = request.headers.extract_if(.., |(name, _)| is_signature(name)).collect();
        let exchange = Exchange { rewrite: Some(request), overrides, ..Exchange::default() };
        let reply = match self.send("ListStreams", exchange, Duration::ZERO).await {
            Ok((reply, _)) => reply,
            Err(no_reply) => return no_reply,
        };
        let lossy = |bytes| Value::from(String::from_utf8_lossy(bytes));
        let headers: Map<_, _> =
            reply.head.headers.iter().map(|(name, it)| (name.to_string(), lossy(it.as_bytes()))).collect();
        let (status, bytes) = (reply.head.status.as_u16(), &reply.body);
        let mut result = json!({"status": status, "headers": headers, "text": lossy(bytes), "hex": hex::encode(bytes)});
        if let Some(body) =
            reply.header("content-type").and_then(encoding_of).and_then(|it| decode_literally(bytes, it))
        {
            result["body"] = body;
        }
        Outcome::Success(result)
    }

    /// Leaves a request for the SDK to write if it can, and gives it as bytes if not.
    fn exchange(&self, operation: &'static Operation, request: &Value, encoding: Encoding) -> Exchange {
        let mut exchange = Exchange { streams: operation.name == "SubscribeToShard", ..Exchange::default() };
        let body = codec::encode(request, encoding, operation.input);
        let uses_sdk = matches!(self.route, Route::Through(_));
        if uses_sdk && encoding == Encoding::Cbor {
            let as_json = |bytes: &[u8]| codec::decode(bytes, Encoding::Cbor, Some(operation.output), &mut Vec::new());
            exchange.translate = Some(Box::new(move |bytes| as_json(bytes).to_string().into()));
        } else if uses_sdk && body.len() <= MAX_TYPED_BYTES && request_misfits(request, operation.input).is_empty() {
            exchange.input = dispatch::typed_input(operation.name, &body);
        }
        exchange.rewrite = exchange.input.is_none().then(|| {
            let target = Some(operation.name.into());
            RawRequest { method: Method::POST, query: None, encoding, target, headers: Vec::new(), body }
        });
        exchange
    }

    /// The reply, and whether the SDK could read it.
    async fn send(&self, operation: &str, exchange: Exchange, wait: Duration) -> Result<(Reply, SdkVerdict), Outcome> {
        let sending = async {
            match &self.route {
                Route::Through(client) => through(client, operation, exchange).await,
                Route::Around(link, signature) => {
                    around(link, signature, exchange).await.map(|reply| (reply, Ok(()))).map_err(|it| explain(&*it))
                }
            }
        };
        tokio::time::timeout(self.deadline + wait, sending)
            .await
            .map_err(|_| Outcome::TimedOut)?
            .map_err(Outcome::Broken)
    }
}

async fn through(client: &Client, operation: &str, exchange: Exchange) -> Result<(Reply, SdkVerdict), String> {
    let sending = async {
        let verdict = dispatch::send(client, operation).await;
        match EXCHANGE.with(|exchange| exchange.borrow_mut().reply.take()) {
            Some(reply) => Ok((reply, verdict)),
            None => Err(verdict.err().unwrap_or_default()),
        }
    };
    EXCHANGE.scope(RefCell::new(exchange), sending).await
}

async fn around(link: &Link, signature: &HeaderMap, exchange: Exchange) -> Result<Reply, BoxError> {
    let request = exchange.rewrite.ok_or("there is no request")?.into_http(&link.endpoint, signature)?;
    link.deliver(request, &exchange.overrides, exchange.streams).await
}

/// How long a call may rightly wait for a queue's records, on top of its deadline.
fn long_poll(operation: &Operation, request: &Value) -> Duration {
    let seconds = operation.input.member("WaitTimeSeconds").map(|it| request[it.name].as_u64().unwrap_or(9).min(20));
    Duration::from_secs(seconds.unwrap_or(0))
}

pub fn encoding_of(content_type: &str) -> Option<Encoding> {
    Encoding::ALL.into_iter().find(|encoding| content_type.contains(encoding.name()))
}

/// Reads an error as the SDKs do: the type from a header or the body, without its namespace.
fn api_error(
    status: Option<u16>,
    kind: Option<&str>,
    bytes: &[u8],
    encoding: Encoding,
    faults: &mut Vec<String>,
) -> ApiError {
    const EXCERPT_BYTES: usize = 300;
    let mut body_faults = Vec::new();
    let body = codec::decode(bytes, encoding, None, &mut body_faults);
    let text = |keys: [&str; 2]| keys.iter().find_map(|key| body[key].as_str());
    let kind = kind.or(text(["__type", "code"])).and_then(|kind| kind.split(':').next()?.rsplit('#').next());
    let excerpt = || body.is_null().then(|| String::from_utf8_lossy(&bytes[..bytes.len().min(EXCERPT_BYTES)]).into());
    // A proxy in front of AWS may answer a 5xx in any form.
    if status.is_none_or(|status| status < 500) {
        faults.append(&mut body_faults);
    }
    ApiError {
        status,
        kind: kind.map_or_else(|| format!("HTTP {}", status.unwrap_or_default()), String::from),
        message: text(["message", "Message"]).map(String::from).or_else(excerpt),
    }
}

/// The innermost cause of an error, which is the one that says something.
fn explain(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use aws_smithy_runtime_api::client::http::HttpConnector;
    use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
    use bytes::Bytes;
    use futures_util::future::BoxFuture;
    use http::{Request, Response, Uri};
    use kinesis_emulator::api::OPERATIONS;

    use super::*;
    use crate::shapes::operation;
    use crate::target::{Body, Transport};

    /// Keeps each request and answers it with an empty 200.
    #[derive(Default)]
    struct Recorder(Mutex<Vec<Request<Bytes>>>);

    impl Transport for Recorder {
        fn send(&self, request: Request<Bytes>) -> BoxFuture<'_, Result<Response<Body>, BoxError>> {
            self.0.lock().unwrap().push(request);
            Box::pin(async { Ok(Response::new(Body::default())) })
        }
    }

    const ENDPOINT: &str = "http://target.invalid:4566";

    async fn sent(operation: &'static Operation, request: Value, encoding: Encoding) -> Request<Bytes> {
        let recorder = Arc::new(Recorder::default());
        let caller = Caller { access_key: "key".into(), account: String::new(), region: "us-east-1".into() };
        let link = Link { endpoint: Uri::from_static(ENDPOINT), transport: recorder.clone() };
        let sdk = Sdk::new(link, &caller, None, Duration::from_secs(60));
        let outcome = sdk.call(operation, &request, encoding).await.outcome;
        recorder.0.lock().unwrap().pop().unwrap_or_else(|| panic!("{} was not sent: {outcome:?}", operation.name))
    }

    #[tokio::test]
    async fn every_operation_is_dispatched_and_signed() {
        for operation in &OPERATIONS {
            let request = sent(operation, json!({}), Encoding::Json).await;
            assert_eq!(request.headers()["x-amz-target"], format!("Kinesis_20131202.{}", operation.name));
            assert!(request.headers()["authorization"].to_str().unwrap().contains("/us-east-1/kinesis/"));
        }
    }

    #[tokio::test]
    async fn a_stream_id_or_arn_does_not_move_the_request_to_aws() {
        let arn = "arn:aws:kinesis:us-east-1:123456789012:stream/s";
        let body = json!({"StreamARN": arn, "StreamId": "af4lwng4k01746835071-xyz"});
        let request = sent(operation("DescribeStream"), body.clone(), Encoding::Json).await;
        assert_eq!(request.uri().to_string(), format!("{ENDPOINT}/"));
        assert_eq!(serde_json::from_slice::<Value>(request.body()).unwrap(), body);
    }

    #[tokio::test]
    async fn the_guard_refuses_any_other_host_port_or_scheme() {
        let recorder = Arc::new(Recorder::default());
        let link = Link { endpoint: Uri::from_static(ENDPOINT), transport: recorder.clone() };
        for url in ["http://other.invalid:4566/", "http://target.invalid:4567/", "https://target.invalid:4566/"] {
            let error =
                EXCHANGE.scope(RefCell::default(), link.call(HttpRequest::get(url).unwrap())).await.unwrap_err();
            assert!(explain(&error).starts_with("refused to send"), "{error:?}");
        }
        assert!(recorder.0.lock().unwrap().is_empty());
    }

    #[tokio::test]
    async fn an_invalid_request_is_sent_as_written() {
        let request = sent(operation("PutRecord"), json!({"StreamName": ""}), Encoding::Json).await;
        assert_eq!(request.body(), r#"{"StreamName":""}"#);
    }

    #[tokio::test]
    async fn cbor_has_byte_strings_and_tagged_milliseconds() {
        let put = sent(operation("PutRecord"), json!({"Data": "AP8="}), Encoding::Cbor).await;
        assert_eq!(hex::encode(put.body()), "a164446174614200ff");
        let at = sent(operation("GetShardIterator"), json!({"Timestamp": 1_700_000_000.123}), Encoding::Cbor).await;
        assert_eq!(hex::encode(at.body()), "a16954696d657374616d70c11b0000018bcfe5687b");
    }
}
