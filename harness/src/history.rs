//! Everything that passed between the harness and a target in one case.

use std::{iter, slice};

use kinesis_emulator::api::Operation;
use serde_json::{Value, json};

use crate::value::items;

/// Calls in the order in which they ended. Every attempt is a call of its own.
pub type History = Vec<Call>;

/// One request and what came of it. Bodies are in the API's JSON form, whatever the encoding was.
#[derive(Clone, Debug)]
pub struct Call {
    /// The operation called.
    pub operation: &'static Operation,
    /// What sort of entry this is.
    pub role: Role,
    /// Who made it.
    pub caller: Caller,
    /// The request body.
    pub request: Value,
    /// The reply.
    pub outcome: Outcome,
    /// What was wrong with the reply's bytes, as opposed to its content.
    pub wire_faults: Vec<String>,
    /// How many calls had ended when this one began: exactly those precede it.
    pub follows: usize,
    /// When it began, in epoch milliseconds on the harness's clock.
    pub start_ms: i64,
    /// When it ended.
    pub end_ms: i64,
    /// The scenario step that made it; none for `given`.
    pub step: Option<usize>,
}

/// What sort of entry a [`Call`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An ordinary call.
    Api,
    /// An event of the subscription opened by the call at this index.
    Event(usize),
    /// A hand-made request, whose meaning the invariants do not know.
    Raw,
}

/// The credential scope of a call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Caller {
    /// The access key id. Many emulators take one of 12 digits as the account.
    pub access_key: String,
    /// The account that the target takes it to mean.
    pub account: String,
    /// The region.
    pub region: String,
}

/// How a call ended.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// With this reply.
    Success(Value),
    /// With an error reply.
    Error(ApiError),
    /// With no reply before the deadline.
    TimedOut,
    /// With a broken connection, for this reason.
    Broken(String),
}

/// An error reply.
#[derive(Clone, Debug)]
pub struct ApiError {
    /// The HTTP status; none inside an event stream.
    pub status: Option<u16>,
    /// The type without any namespace, or `HTTP 502` and the like if the reply named none.
    pub kind: String,
    /// The message.
    pub message: Option<String>,
}

/// The error type, and per-entry code, of a throttled shard.
pub(crate) const SHARD_THROTTLED: &str = "ProvisionedThroughputExceededException";
/// The codes of a failed PutRecords entry. Both pass with time.
pub(crate) const ENTRY_ERRORS: [&str; 2] = [SHARD_THROTTLED, "InternalFailure"];

impl Call {
    /// The records of a PutRecord or PutRecords call, each with its result: null if there is none.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&Value, &Value)> {
        let reply = self.outcome.reply().unwrap_or(&Value::Null);
        let (sent, results) = match self.operation.name {
            "PutRecord" => (slice::from_ref(&self.request), slice::from_ref(reply)),
            "PutRecords" => (items(&self.request["Records"]), items(&reply["Records"])),
            _ => (&[][..], &[][..]),
        };
        sent.iter().zip(results.iter().chain(iter::repeat(&Value::Null)))
    }

    /// Whether the entry that has this result was stored, or may have been.
    pub(crate) fn may_have_stored(&self, result: &Value) -> bool {
        result["ErrorCode"] != SHARD_THROTTLED && !self.outcome.is_refusal()
    }
}

/// Whether the result of a PutRecords entry is an error.
pub(crate) fn has_failed(result: &Value) -> bool {
    !result["ErrorCode"].is_null()
}

impl ApiError {
    /// Whether a rate limit caused it.
    pub(crate) fn is_throttle(&self) -> bool {
        let about_rate =
            || self.message.as_ref().is_some_and(|message| message.to_lowercase().contains("rate exceeded"));
        self.kind == SHARD_THROTTLED || self.kind == "ThrottlingException" || (self.is_limit() && about_rate())
    }

    /// Whether it is a `LimitExceededException`, for a rate or for a quota.
    pub(crate) fn is_limit(&self) -> bool {
        self.kind == "LimitExceededException"
    }

    /// Whether the target blames itself.
    pub(crate) fn is_server_fault(&self) -> bool {
        self.status.is_some_and(|status| status >= 500)
    }

    /// Whether it says that the target lacks the operation.
    pub(crate) fn is_unsupported(&self) -> bool {
        const KINDS: [&str; 4] = ["UnknownOperation", "InvalidAction", "NotImplemented", "UnsupportedOperation"];
        const PHRASES: [&str; 4] =
            ["not implemented", "not been implemented", "not yet implemented", "unable to determine service/operation"];
        let message = self.message.as_deref().unwrap_or_default().to_lowercase();
        self.status == Some(501)
            || KINDS.iter().any(|kind| self.kind.starts_with(kind))
            || PHRASES.iter().any(|phrase| message.contains(phrase))
    }

    /// Whether it is of one of these types or, if there are none, a refusal of any type.
    pub(crate) fn is_among(&self, kinds: &[&str]) -> bool {
        kinds.contains(&&*self.kind) || (kinds.is_empty() && !self.is_server_fault() && !self.is_unsupported())
    }

    /// Its type and message, as scenarios and transcripts see them.
    pub fn to_value(&self) -> Value {
        match &self.message {
            Some(message) => json!({"type": self.kind, "message": message}),
            None => json!({"type": self.kind}),
        }
    }
}

impl Outcome {
    /// The reply, if the call succeeded.
    pub fn reply(&self) -> Option<&Value> {
        match self {
            Self::Success(reply) => Some(reply),
            _ => None,
        }
    }

    /// The stream, if this is the reply of DescribeStream or DescribeStreamSummary.
    pub(crate) fn description(&self) -> Option<&Value> {
        let reply = self.reply()?;
        reply.get("StreamDescriptionSummary").or(reply.get("StreamDescription"))
    }

    /// The error, if the target gave one.
    pub fn error(&self) -> Option<&ApiError> {
        match self {
            Self::Error(error) => Some(error),
            _ => None,
        }
    }

    /// Whether the call surely had no effect.
    pub(crate) fn is_refusal(&self) -> bool {
        self.error().is_some_and(|error| !error.is_server_fault())
    }

    /// Whether a rate limit refused it.
    pub(crate) fn is_throttle(&self) -> bool {
        self.error().is_some_and(ApiError::is_throttle)
    }

    /// Whether it is an error of this type.
    pub(crate) fn is_error(&self, kind: &str) -> bool {
        self.error().is_some_and(|error| error.kind == kind)
    }

    /// Whether the call may or may not have taken effect.
    pub(crate) fn is_in_doubt(&self) -> bool {
        match self {
            Self::Success(_) => false,
            Self::Error(error) => error.is_server_fault(),
            Self::TimedOut | Self::Broken(_) => true,
        }
    }
}
