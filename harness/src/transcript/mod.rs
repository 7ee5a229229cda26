//! What a case saw, with whatever may vary between runs replaced and the relations kept.

mod layout;
mod normalise;

use kinesis_emulator::Encoding;
use serde_json::{Map, Value, json};

use crate::history::{Call, Outcome};
use crate::sdk::{RawRequest, decode_literally};
use crate::value::{abridge, items};
use normalise::Normaliser;

pub(crate) const TOKEN_MEMBERS: [&str; 3] = ["ShardIterator", "NextShardIterator", "NextToken"];

/// Members that depend on timing, paging or the rest of the account.
pub(crate) const MAY_VARY: [&str; 12] = [
    "ChildShards",
    "ConsumerCount",
    "ConsumerStatus",
    "ContinuationSequenceNumber",
    "Ended",
    "Events",
    "HasMoreStreams",
    "MillisBehindLatest",
    "NextShardIterator",
    "NextToken",
    "Pages",
    "StreamId",
];

/// Steps whose whole result does.
pub(crate) const MAY_VARY_WHOLLY: [&str; 7] =
    ["raw", "burst", "poll", "receive", "Receive", "GetRecords", "DescribeLimits"];

/// One step as it was played.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub title: String,
    pub request: Value,
    pub outcome: Option<Outcome>,
}

impl Entry {
    pub fn show_raw(request: &RawRequest) -> Value {
        let headers: Map<_, _> = request.headers.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        let cbor = || decode_literally(&request.body, Encoding::Cbor).map(|body| json!({"cbor": body}));
        let body = str::from_utf8(&request.body).map(Value::from).ok().or_else(cbor);
        let mut shown =
            json!({"method": request.method.as_str(), "query": request.query, "headers": headers, "body": body});
        let is_default = |value: &Value| value.is_null() || *value == "POST" || *value == "" || *value == json!({});
        shown.as_object_mut().into_iter().for_each(|shown| shown.retain(|_, value| !is_default(value)));
        shown
    }
}

/// The steps of a case, normalised. It displays as one readable block.
#[derive(Clone, Debug, PartialEq)]
pub struct Transcript(pub(crate) Vec<Line>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub title: String,
    pub request: Value,
    /// The reply or the error, unless the step makes no call.
    pub result: Option<Result<Value, Value>>,
}

impl Transcript {
    pub(crate) fn new(entries: Vec<Entry>, history: &[Call], now_ms: i64, name: &str, shared_name: &str) -> Self {
        let normaliser = Normaliser::new(history, now_ms, [(name, "<name>"), (shared_name, "<shared>")]);
        let normal = |value: &Value| abridge(&normaliser.value(value, ""), "");
        let lines = entries.into_iter().map(|Entry { title, request, outcome }| {
            let result = outcome.map(|outcome| match outcome {
                // Waiting is not what a case is about, and every description is alike.
                Outcome::Success(_) if title == "active" => Ok(json!({})),
                Outcome::Success(reply) if title.starts_with("raw") => Ok(normal(&without_repeats(reply))),
                Outcome::Success(reply) => Ok(normal(&events_as_counts(reply))),
                Outcome::Error(error) => Err(normal(&error.to_value())),
                Outcome::TimedOut | Outcome::Broken(_) => Err("no reply".into()),
            });
            Line { title, request: normal(&request), result }
        });
        Self(lines.collect())
    }

    /// Each step's title, and its result if that was a success.
    pub(crate) fn successes(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.0.iter().map(|line| (&*line.title, line.result.as_ref().and_then(|result| result.as_ref().ok())))
    }
}

/// A raw reply has its body three times over, and headers that say nothing of the call.
fn without_repeats(mut reply: Value) -> Value {
    let has_body = reply.get("body").is_some();
    reply
        .as_object_mut()
        .into_iter()
        .for_each(|reply| reply.retain(|key, _| key != "hex" && !(has_body && key == "text")));
    let is_routine = |name: &str| matches!(name, "date" | "content-length" | "x-amzn-requestid" | "x-amz-id-2");
    reply["headers"].as_object_mut().into_iter().for_each(|headers| headers.retain(|name, _| !is_routine(name)));
    reply
}

/// A `listen` has its records twice; of its events, only how many records each held is kept.
fn events_as_counts(mut reply: Value) -> Value {
    for event in reply.get_mut("Events").and_then(Value::as_array_mut).into_iter().flatten() {
        *event = items(&event["Records"]).len().into();
    }
    reply
}
