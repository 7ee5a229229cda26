//! One case's conversation with a target. Every attempt goes into the history, and the modules here join
//! attempts into the results that steps see.

mod batches;
pub mod cleanup;
mod given;
mod memory;
mod pages;
mod queues;
mod reads;
mod retry;
mod status;

use std::cell::{Cell, Ref, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use kinesis_emulator::api::Operation;
use kinesis_emulator::{Clock, Encoding};
use serde_json::Value;

pub use given::SHARED_SHARDS;
pub use retry::{Policy, Turns};

use super::Run;
use crate::aws::Gate;
use crate::history::{Call, Caller, History, Outcome, Role};
use crate::sdk::{self, Answer, Events, Link, RawRequest, Sdk};
use crate::shapes::operation;
use crate::target::{BoxError, Target, Transport};
use crate::verdict::Refusal;
use cleanup::{Creation, Creations};
use memory::Holding;

pub const POLL_PATIENCE: Duration = Duration::from_secs(60);
const MAX_PAGES: usize = 2_000;

pub struct Session<'r> {
    pub turns: &'r Turns,
    pub encoding: Encoding,
    /// Whether the target is spared the allowances that AWS needs.
    pub is_exact: bool,
    /// Whether the target's shard quota was known, and so shared out, when the session began.
    pub has_share: bool,
    /// Who the next call is made as, and for which step.
    pub caller: RefCell<Caller>,
    pub step: Cell<Option<usize>>,
    /// On AWS, the transport.
    pub gate: Option<Arc<Gate>>,
    target: &'r Target,
    transport: Arc<dyn Transport>,
    clock: Clock,
    wire: Wire,
    clients: RefCell<BTreeMap<Caller, Rc<Sdk>>>,
    history: RefCell<History>,
    holding: Holding<'r>,
    pub created: RefCell<Creations>,
    /// Whether a subscription has come to its end.
    pub saw_end: Cell<bool>,
}

/// How a session talks.
#[derive(Clone, Copy)]
pub struct Wire {
    pub encoding: Encoding,
    pub http2: bool,
    pub bypasses_sdk: bool,
    pub deadline: Duration,
    /// Where a virtual clock starts.
    pub epoch_ms: i64,
}

/// An open event stream, and the call that opened it.
pub struct Subscription {
    events: Events,
    opened_by: usize,
}

/// A call that has begun.
struct Begun {
    follows: usize,
    start_ms: i64,
    caller: Caller,
}

impl<'r> Session<'r> {
    pub fn open(run: &'r Run, turns: &'r Turns, caller: Caller, wire: Wire) -> Result<Self, BoxError> {
        let target = &run.target;
        let (transport, clock) = target.connect(wire.http2, wire.epoch_ms)?;
        let gate = run.custody.clone().map(|custody| Arc::new(Gate::new(custody, transport.clone())));
        Ok(Self {
            turns,
            encoding: wire.encoding,
            is_exact: target.is_exact(),
            has_share: turns.room.size().is_some(),
            caller: caller.into(),
            step: Cell::default(),
            transport: gate.clone().map_or(transport, |gate| gate),
            gate,
            target,
            clock,
            wire,
            clients: RefCell::default(),
            history: RefCell::default(),
            holding: Holding::new(&run.held_bytes),
            created: RefCell::default(),
            saw_end: Cell::default(),
        })
    }

    pub fn now_ms(&self) -> i64 {
        self.clock.now()
    }

    pub fn history(&self) -> Ref<'_, History> {
        self.history.borrow()
    }

    /// Starts from the calls that made a stream this session shares.
    pub fn inherit(&self, calls: &History) {
        self.history.borrow_mut().clone_from(calls);
    }

    /// Makes one call, once.
    pub async fn attempt(&self, operation: &'static Operation, request: &Value) -> (Outcome, Option<Subscription>) {
        let begun = self.begin();
        let note_answer = self.note_creation(operation, request);
        let Answer { outcome, wire_faults, events } = self.client().call(operation, request, self.encoding).await;
        note_answer(Creation::of(&outcome));
        let outcome = self.kept(outcome);
        let opened_by = self.end(begun, operation, Role::Api, request.clone(), outcome.clone(), wire_faults);
        (outcome, events.map(|events| Subscription { events, opened_by }))
    }

    /// Sends one hand-made request, once.
    pub async fn attempt_raw(&self, request: &RawRequest) -> Outcome {
        let begun = self.begin();
        let header =
            request.headers.iter().find(|(name, _)| name == "x-amz-target").and_then(|(_, value)| value.as_deref());
        let named =
            header.or(request.target.as_deref()).and_then(|target| Operation::named(target.rsplit('.').next()?));
        let body =
            Encoding::ALL.into_iter().find_map(|it| sdk::decode_literally(&request.body, it)).unwrap_or_default();
        let note_answer = named.map(|operation| self.note_creation(operation, &body));
        let outcome = self.client().raw(request.clone()).await;
        let creation = match outcome.reply().and_then(|reply| reply["status"].as_u64()) {
            Some(400..500) => Creation::Refused,
            Some(500..) => Creation::InDoubt,
            _ => Creation::of(&outcome),
        };
        note_answer.into_iter().for_each(|note| note(creation));
        let outcome = self.kept(outcome);
        if let Some(operation) = named {
            self.end(begun, operation, Role::Raw, body, outcome.clone(), Vec::new());
        }
        outcome
    }

    /// The next event or error of a subscription, or none at its end.
    pub async fn next_event(&self, subscription: &mut Subscription) -> Option<Outcome> {
        let begun = self.begin();
        let answer = subscription.events.next().await;
        self.saw_end.set(self.saw_end.get() || answer.is_none());
        let Answer { outcome, wire_faults, .. } = answer?;
        let outcome = self.kept(outcome);
        self.end(
            begun,
            operation("SubscribeToShard"),
            Role::Event(subscription.opened_by),
            Value::Null,
            outcome.clone(),
            wire_faults,
        );
        Some(outcome)
    }

    /// Why a call went unanswered through no fault of its step, if one did.
    pub fn refusal(&self) -> Option<Refusal> {
        let too_much = self.holding.is_over().then(|| Refusal::Prevented("the replies fill too much memory".into()));
        self.gate.as_ref().and_then(|gate| gate.refusal().cloned()).or(too_much)
    }

    /// Drops the history, so that there is room to clean up.
    pub fn forget(&self) {
        self.history.take();
        self.holding.release();
    }

    /// A reply that there is no room for ends its step as if it had never come.
    fn kept(&self, outcome: Outcome) -> Outcome {
        if outcome.reply().is_none_or(|reply| self.holding.take(reply)) { outcome } else { Outcome::TimedOut }
    }

    fn client(&self) -> Rc<Sdk> {
        let login = self.target.login().map(|login| &login.config);
        let new = |caller: &Caller| {
            let link = Link { endpoint: self.target.endpoint(), transport: self.transport.clone() };
            Rc::new(match self.wire.bypasses_sdk {
                true => Sdk::bypassed(link, caller, self.wire.deadline),
                false => Sdk::new(link, caller, login, self.wire.deadline),
            })
        };
        self.clients.borrow_mut().entry(self.caller.borrow().clone()).or_insert_with_key(new).clone()
    }

    fn begin(&self) -> Begun {
        Begun { follows: self.history().len(), start_ms: self.now_ms(), caller: self.caller.borrow().clone() }
    }

    fn end(
        &self,
        begun: Begun,
        operation: &'static Operation,
        role: Role,
        request: Value,
        outcome: Outcome,
        wire_faults: Vec<String>,
    ) -> usize {
        let (Begun { follows, start_ms, caller }, end_ms, step) = (begun, self.now_ms(), self.step.get());
        let mut history = self.history.borrow_mut();
        history.push(Call { operation, role, caller, request, outcome, wire_faults, follows, start_ms, end_ms, step });
        history.len() - 1
    }
}
