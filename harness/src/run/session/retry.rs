//! The harness owns retries: what AWS may legally refuse for a moment is tried again, and only the
//! last attempt is a step's result.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use kinesis_emulator::api::Operation;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{Session, Subscription};
use crate::history::{ApiError, Caller, Outcome};
use crate::run::room::Room;
use crate::scenario::Expectation;
use crate::sdk::RawRequest;

/// How long a throttle may last.
pub const THROTTLE_PATIENCE: Duration = Duration::from_secs(60);
/// How often a 5xx or a broken connection is put down to chance.
const FAULT_RETRIES: u32 = 3;

/// How many times longer than an emulator AWS is waited for. Resharding can take it minutes.
const AWS_SLOWNESS: u32 = 5;

/// When to try again.
#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub retry: bool,
    /// Whether there is time to wait in line behind cases that the same call rate has throttled,
    /// and to sit out a 5xx.
    pub has_time: bool,
    /// An error that the step expects is not retried.
    pub expectation: Option<&'a Expectation>,
}

impl Policy<'_> {
    pub const PATIENT: Self = Self { retry: true, has_time: true, expectation: None };

    /// Whether an error is a limit that will lift by itself.
    pub fn is_passing_limit(&self, operation: &Operation, error: &ApiError) -> bool {
        let kinds = self.expectation.and_then(|it| it.error.as_ref()).map_or(&[][..], |expected| &expected.kinds);
        // Other cases' streams count against the shard quota and the five that may be CREATING.
        let is_crowded = || {
            matches!(operation.name, "CreateStream" | "RegisterStreamConsumer" | "CreateQueue")
                || error.message.as_ref().is_some_and(|message| message.contains("shard limit"))
        };
        match error.is_throttle() {
            // Among other types, it stands for a quota and not for a throttle.
            true => self.retry && kinds != [&*error.kind],
            false => self.retry && error.is_limit() && !self.accepts(error) && is_crowded(),
        }
    }

    fn accepts(&self, error: &ApiError) -> bool {
        self.expectation.is_some_and(|expectation| expectation.accepts_error(error))
    }

    fn is_passing_fault(&self, outcome: &Outcome) -> bool {
        self.retry
            && self.has_time
            && match outcome {
                Outcome::Error(error) => error.is_server_fault() && !error.is_unsupported() && !self.accepts(error),
                outcome => matches!(outcome, Outcome::Broken(_)),
            }
    }
}

/// A line for each account-wide call rate. Parallel cases that retried at random would starve
/// some of their number; in a line they are served in order.
#[derive(Default)]
pub struct Turns {
    lines: Mutex<HashMap<(String, &'static str), Line>>,
    pub room: Room,
}

type Line = Arc<tokio::sync::Mutex<()>>;

impl Turns {
    fn line(&self, caller: &Caller, operation: &'static Operation) -> Line {
        self.lines.lock().entry((caller.access_key.clone(), operation.name)).or_default().clone()
    }
}

/// Pauses that grow, until the patience is used up.
pub struct Backoff {
    pause: Duration,
    longest: Duration,
    give_up_at: Instant,
}

impl Backoff {
    pub fn new(first_ms: u64, longest_ms: u64, patience: Duration) -> Self {
        Self {
            pause: Duration::from_millis(first_ms),
            longest: Duration::from_millis(longest_ms),
            give_up_at: Instant::now() + patience,
        }
    }

    fn is_spent(&self) -> bool {
        Instant::now() >= self.give_up_at
    }

    /// Pauses, unless it is time to give up.
    pub async fn pause(&mut self) -> bool {
        let go_on = !self.is_spent();
        if go_on {
            sleep(self.pause).await;
            self.pause = (self.pause * 3 / 2).min(self.longest);
        }
        go_on
    }
}

impl Session<'_> {
    /// Makes a call, trying it or its failed entries again as the policy allows.
    pub async fn call(&self, operation: &'static Operation, request: &Value, policy: Policy<'_>) -> Outcome {
        match operation.name {
            "PutRecords" if policy.retry => Box::pin(self.put_all(operation, request, policy)).await,
            _ if policy.retry && operation.input.member("Entries").is_some() => {
                Box::pin(self.dispose_of_all(operation, request, policy)).await
            }
            _ => self.call_or_subscribe(operation, request, policy).await.0,
        }
    }

    /// The same for the call as a whole, with the event stream that it may open.
    pub async fn call_or_subscribe(
        &self,
        operation: &'static Operation,
        request: &Value,
        policy: Policy<'_>,
    ) -> (Outcome, Option<Subscription>) {
        let gate = self.gate.as_ref().filter(|_| policy.has_time);
        // Before joining the line, in which those who hold the places may be waiting.
        if let Some(gate) = gate.filter(|_| operation.name == "CreateStream") {
            gate.take_creating_place().await;
        }
        let line = self.turns.line(&self.caller.borrow(), operation);
        let mut turn = if policy.has_time && line.try_lock().is_err() { Some(line.lock().await) } else { None };
        let (mut backoff, mut faults) = (None, 0);
        loop {
            if let Some(gate) = gate {
                gate.pace(operation.name).await;
            }
            let (outcome, subscription) = self.attempt(operation, request).await;
            let limit = outcome.error().filter(|error| policy.is_passing_limit(operation, error));
            // A case that began with no share of a tight quota gives up its shards and starts again.
            if limit.is_some_and(|error| self.turns.room.learn(error)) && !self.has_share {
                return (outcome, subscription);
            }
            if turn.is_none() && policy.has_time && limit.is_some_and(|error| error.is_limit() && error.is_throttle()) {
                turn = Some(line.lock().await);
            } else if limit.is_none_or(|error| !error.is_throttle()) {
                turn = None;
            }
            faults += u32::from(limit.is_none());
            let again = limit.is_some() || (faults <= FAULT_RETRIES && policy.is_passing_fault(&outcome));
            if !again || !backoff.get_or_insert_with(|| Backoff::new(40, 200, THROTTLE_PATIENCE)).pause().await {
                return (outcome, subscription);
            }
        }
    }

    /// Repeats a call until its outcome will do or the patience runs out, and gives the last.
    pub async fn poll(
        &self,
        operation: &'static Operation,
        request: &Value,
        patience: Duration,
        policy: Policy<'_>,
        will_do: impl Fn(&Outcome) -> bool,
    ) -> Outcome {
        let mut backoff = Backoff::new(125, 1000, patience * if self.gate.is_some() { AWS_SLOWNESS } else { 1 });
        loop {
            // The last try begins after the patience, so that the invariants judge it alike however slow the target.
            let is_last = backoff.is_spent();
            let outcome = self.call(operation, request, policy).await;
            let is_hopeless = outcome.is_in_doubt() || outcome.error().is_some_and(ApiError::is_unsupported);
            if will_do(&outcome) || is_hopeless || is_last {
                return outcome;
            }
            backoff.pause().await;
        }
    }

    pub async fn raw(&self, request: &RawRequest, retry: bool) -> Outcome {
        let mut backoff = Backoff::new(40, 200, THROTTLE_PATIENCE);
        loop {
            let outcome = self.attempt_raw(request).await;
            let text = |value: &Value| value.as_str().map(String::from);
            let error = outcome.reply().map(|reply| &reply["body"]).map(|body| ApiError {
                status: None,
                kind: text(&body["__type"]).unwrap_or_default(),
                message: text(&body["message"]),
            });
            if !(retry && error.is_some_and(|error| error.is_throttle()) && backoff.pause().await) {
                return outcome;
            }
        }
    }
}
