//! The two places where the harness reaches into the SDK: an interceptor that supplies the
//! request, and a connector that keeps the reply's own bytes.

use std::cell::RefCell;

use aws_sdk_kinesis::config::endpoint::{Endpoint, EndpointFuture, Params, ResolveEndpoint};
use aws_sdk_kinesis::config::interceptors::{
    BeforeSerializationInterceptorContextMut, BeforeTransmitInterceptorContextMut,
};
use aws_sdk_kinesis::config::{ConfigBag, Intercept, RuntimeComponents};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::interceptors::context::Input;
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_types::body::SdkBody;
use bytes::Bytes;
use futures_util::future::{BoxFuture, TryFutureExt};
use http::{Request, Response, Uri};
use http_body_util::{BodyExt, Collected};

use super::link::{Headers, Link, RawRequest, Reply};
use crate::target::BoxError;

tokio::task_local! {
    /// The call in progress. The SDK's hooks belong to a client, so this is how they learn of it.
    pub static EXCHANGE: RefCell<Exchange>;
}

#[derive(Default)]
pub struct Exchange {
    /// The input for the SDK to serialise.
    pub input: Option<Input>,
    /// What takes the place of its request before signing, for one that it cannot express.
    pub rewrite: Option<RawRequest>,
    /// Headers to set or remove after signing.
    pub overrides: Headers,
    /// Turns the reply's body into the JSON that the SDK is to read.
    pub translate: Option<Box<Translate>>,
    /// Whether a successful reply is an event stream, to be handed over unread.
    pub streams: bool,
    pub reply: Option<Reply>,
}

type Translate = dyn FnOnce(&[u8]) -> Vec<u8>;

fn with_exchange<T>(act: impl FnOnce(&mut Exchange) -> T) -> T {
    EXCHANGE.with(|exchange| act(&mut exchange.borrow_mut()))
}

#[derive(Debug)]
pub struct SupplyRequest;

impl Intercept for SupplyRequest {
    fn name(&self) -> &'static str {
        "SupplyRequest"
    }

    fn modify_before_serialization(
        &self,
        context: &mut BeforeSerializationInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        if let Some(input) = with_exchange(|exchange| exchange.input.take()) {
            *context.input_mut() = input;
        }
        Ok(())
    }

    fn modify_before_signing(
        &self,
        context: &mut BeforeTransmitInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let Some(raw) = with_exchange(|exchange| exchange.rewrite.take()) else { return Ok(()) };
        let request = context.request_mut();
        request.set_method(raw.method.as_str())?;
        if let Some(query) = &raw.query {
            request.set_uri(format!("{}?{query}", request.uri()))?;
        }
        for (name, value) in raw.all_headers() {
            match value {
                Some(value) => request.headers_mut().try_insert(name.to_owned(), value.into_owned())?,
                None => request.headers_mut().remove(name),
            };
        }
        *request.body_mut() = raw.body.into();
        Ok(())
    }
}

/// The SDK's own rules can leave `endpoint_url` for an AWS host, given a `StreamId`.
#[derive(Debug)]
pub struct FixedEndpoint(pub Uri);

impl ResolveEndpoint for FixedEndpoint {
    fn resolve_endpoint<'a>(&'a self, _: &'a Params) -> EndpointFuture<'a> {
        EndpointFuture::ready(Ok(Endpoint::builder().url(self.0.to_string()).build()))
    }
}

impl HttpConnector for Link {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        HttpConnectorFuture::new(relay(self.clone(), request).map_err(ConnectorError::io))
    }
}

fn whole(body: SdkBody) -> BoxFuture<'static, Result<Bytes, BoxError>> {
    Box::pin(body.collect().map_ok(Collected::to_bytes))
}

async fn relay(link: Link, request: HttpRequest) -> Result<HttpResponse, BoxError> {
    let (head, body) = request.try_into_http1x()?.into_parts();
    let (overrides, streams) = with_exchange(|exchange| (std::mem::take(&mut exchange.overrides), exchange.streams));
    let reply = link.deliver(Request::from_parts(head, whole(body).await?), &overrides, streams).await?;
    with_exchange(|exchange| {
        let translate = exchange.translate.take().filter(|_| !reply.body.is_empty());
        let json = translate.map_or_else(|| reply.body.clone(), |translate| translate(&reply.body).into());
        let for_sdk = Response::from_parts(reply.head.clone(), SdkBody::from(json));
        exchange.reply = Some(reply);
        Ok(for_sdk.try_into()?)
    })
}
