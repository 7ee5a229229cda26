//! Scenarios: what a case is, and how one is read from YAML. `docs/scenarios.md` is the format.

mod boundary;
mod cases;
mod catalog;
mod forms;
pub(crate) mod pattern;
mod source;
mod steps;
pub(crate) mod template;
mod values;
mod yaml;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use kinesis_emulator::Encoding;
use kinesis_emulator::api::Operation;

pub use cases::parse;
pub(crate) use cases::parse_with_steps;
pub use catalog::{built_in, choose, is_yaml, load, select};
pub(crate) use forms::Paging;
pub use source::{Mistake, Place, Source};
use template::Template;

use crate::evidence::{Evidence, Tier};
use crate::history::ApiError;

/// One scripted check.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its file's id, its name and any variant, joined by `/`.
    pub id: String,
    /// What it shows.
    pub about: Option<String>,
    /// How much it matters.
    pub tier: Tier,
    /// Why it expects what it does.
    pub evidence: Evidence,
    /// The file it is in.
    pub source: Arc<Source>,
    /// Where it begins.
    pub place: Place,
    /// A digest of all in it that decides what is sent and expected.
    pub(crate) hash: String,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) http2: bool,
    pub(crate) given: Given,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Given {
    pub stream: Option<GivenStream>,
    pub consumers: Vec<String>,
    /// The attributes of its queue.
    pub queue: Option<Template>,
    pub own_account: bool,
    pub virtual_clock: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum GivenStream {
    Shared,
    /// A CreateStream request.
    Own(Template),
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub place: Place,
    pub action: Action,
    pub name: Option<String>,
    pub expectation: Expectation,
    pub retry: bool,
    pub window: Option<Window>,
    pub region: Option<String>,
    pub default_account: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub operation: &'static Operation,
    pub body: Template,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// A call. If it is SubscribeToShard, the stream stays open under the step's name.
    Call(Request),
    Poll(Request),
    Active(Template),
    Pages(Request, &'static Paging),
    Burst(Request, usize),
    /// `from` is an iterator or a GetShardIterator request.
    Read {
        from: Template,
        until: Until<Template>,
        limit: Option<usize>,
    },
    Listen {
        to: String,
        until: Until<Template>,
    },
    Receive(Receive),
    Raw(Raw),
    Wait(Duration),
    Stopwatch,
    /// Lists of steps that run at the same time.
    Together(Vec<Vec<Step>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Receive {
    /// The one for ordinary records, or the one for dead letters.
    pub operation: &'static Operation,
    /// A queue's ARN, or a request.
    pub from: Template,
    pub until: Until<Template>,
    pub acknowledges: bool,
}

/// When a `read`, `listen` or `receive` is done. A record is known by its sequence number or, in a queue, its data.
#[derive(Clone, Debug)]
pub(crate) enum Until<Record> {
    Through(Record),
    Count(usize),
    End,
    Events(usize),
    For(Duration),
}

#[derive(Clone, Debug)]
pub(crate) struct Raw {
    pub method: http::Method,
    pub target: Option<String>,
    pub query: Option<Template>,
    /// A map of text and nulls.
    pub headers: Template,
    /// A list of blobs.
    pub body: Template,
}

/// The outcomes a step accepts.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub success: Option<Template>,
    pub error: Option<ExpectedError>,
}

#[derive(Clone, Debug)]
pub(crate) struct ExpectedError {
    /// Empty for any refusal.
    pub kinds: Vec<&'static str>,
    pub message: Option<Template>,
}

/// The circumstances in which a step's expectation binds.
#[derive(Clone, Debug)]
pub(crate) enum Window {
    Within(Duration),
    /// While this call still gives a reply that matches.
    While(Request, Template),
}

impl Expectation {
    pub fn accepts_error(&self, error: &ApiError) -> bool {
        self.error.as_ref().is_some_and(|expected| error.is_among(&expected.kinds))
    }
}

impl Action {
    /// The operation that the step is about.
    pub fn operation(&self) -> Option<&'static Operation> {
        match self {
            Self::Call(request) | Self::Poll(request) | Self::Pages(request, _) | Self::Burst(request, _) => {
                Some(request.operation)
            }
            Self::Read { .. } => Operation::named("GetRecords"),
            Self::Listen { .. } => Operation::named("SubscribeToShard"),
            Self::Receive(receive) => Some(receive.operation),
            Self::Raw(raw) => Operation::named(raw.target.as_ref()?),
            Self::Active(_) | Self::Wait(_) | Self::Stopwatch | Self::Together(_) => None,
        }
    }
}

impl Case {
    /// Whether it was generated from the API table, not written.
    pub fn is_generated(&self) -> bool {
        self.source.path == boundary::PATH
    }

    /// Its steps, with those inside `together`.
    pub(crate) fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flat_map(|step| match &step.action {
            Action::Together(lanes) => lanes.iter().flatten().collect(),
            _ => vec![step],
        })
    }

    /// The operations that it is about.
    pub(crate) fn operations(&self) -> BTreeSet<&'static str> {
        let given = self.given.queue.as_ref().map(|_| "CreateQueue");
        self.all_steps().filter_map(|step| step.action.operation()).map(|it| it.name).chain(given).collect()
    }

    pub(crate) fn shares_stream(&self) -> bool {
        matches!(self.given.stream, Some(GivenStream::Shared))
    }

    pub(crate) fn has_own_stream(&self) -> bool {
        matches!(self.given.stream, Some(GivenStream::Own(_)))
    }

    /// About the most open shards that it has at once.
    pub(crate) fn most_shards(&self) -> usize {
        let on_creation = |request: &Template| request.count_at("ShardCount").unwrap_or(4);
        let accepted = self.all_steps().filter(|step| step.expectation.success.is_some());
        let added = accepted.map(|step| match &step.action {
            Action::Call(Request { operation, body }) if operation.name == "CreateStream" => on_creation(body),
            Action::Call(Request { operation, .. }) if operation.name == "SplitShard" => 1,
            Action::Call(Request { body, .. }) => body.count_at("TargetShardCount").unwrap_or(0).div_ceil(2),
            _ => 0,
        });
        let given = if let Some(GivenStream::Own(request)) = &self.given.stream { on_creation(request) } else { 0 };
        added.fold(given, usize::saturating_add)
    }

    /// How long it sleeps on a target with a real clock.
    pub(crate) fn sleep(&self) -> Duration {
        let sleep = |step: &Step| match step.action {
            Action::Wait(time)
            | Action::Listen { until: Until::For(time), .. }
            | Action::Receive(Receive { until: Until::For(time), .. }) => time,
            _ => Duration::ZERO,
        };
        self.all_steps().map(sleep).sum()
    }
}
