//! Meeting and leaving a target that all the cases of a run share.

use std::sync::atomic::Ordering;
use std::time::Duration;

use kinesis_emulator::Encoding;
use serde_json::{Value, json};

use super::session::{SHARED_SHARDS, Session, Turns, Wire, cleanup};
use super::{Options, Run};
use crate::history::{Caller, History, Outcome};
use crate::shapes::operation;
use crate::target::BoxError;
use crate::verdict::{Finding, Refusal, Stop, Verdict};

/// How long a target has to show that it is there.
const FIRST_REPLY_DEADLINE: Duration = Duration::from_secs(5);

/// What cases have in common when they run against one service.
pub struct Remote {
    /// How many times the target had been restarted when it was met.
    pub life: usize,
    pub caller: Caller,
    pub turns: Turns,
    pub shared: Result<SharedStream, Stop>,
    pub separates_accounts: bool,
}

pub struct SharedStream {
    pub stream: Value,
    pub history: History,
}

impl Run {
    /// Checks that the target answers, makes the shared stream, and learns how it treats accounts.
    pub(super) async fn meet(&self, life: usize) -> Result<Remote, BoxError> {
        self.greet().await?;
        let (turns, mut caller, name) = (Turns::default(), self.target.caller(), self.shared_name(life));
        let session = Session::open(self, &turns, caller.clone(), self.wire())?;
        let make = async |request: Value| {
            tokio::select! {
                () = self.interrupt.wait() => Err(self.reason_not_run()),
                stream = session.given_stream(&request) => stream,
            }
        };
        let account_of = |stream: &Value| stream["arn"].as_str()?.split(':').nth(4).map(String::from);
        let stream = make(json!({"StreamName": name, "ShardCount": SHARED_SHARDS})).await;
        let mut shared = stream.map(|stream| SharedStream { stream, history: session.history().clone() });
        if let Some(Refusal::Forbidden(why) | Refusal::Prevented(why)) = session.refusal() {
            shared = Err(Stop::new(Verdict::Inconclusive, Finding::general("the run's first stream was refused", why)));
        }
        let mut separates_accounts = false;
        if self.needs_accounts && shared.is_ok() {
            let stranger = self.own_account(self.options.seed, 9_999);
            session.caller.replace(stranger.clone());
            let probe = make(json!({"StreamName": format!("{name}-probe"), "ShardCount": 1})).await;
            separates_accounts = probe.ok().as_ref().and_then(account_of) == Some(stranger.account);
        }
        self.created.lock().append(&mut session.created.take());
        drop(session);

        // The calls so far were made before the account was known.
        if let Ok(shared) = &mut shared {
            caller.account = account_of(&shared.stream).unwrap_or(caller.account);
            shared.history.iter_mut().for_each(|call| call.caller = caller.clone());
        }
        Ok(Remote { life, caller, turns, shared, separates_accounts })
    }

    /// Deletes the streams that were left for the end of the run.
    pub(super) async fn leave(&self, remote: &Remote) {
        let created = std::mem::take(&mut *self.created.lock());
        let left_behind = match Session::open(self, &remote.turns, remote.caller.clone(), self.wire()) {
            Ok(session) if !self.target_has_died() => session.delete(created, &self.options.prefix()).await,
            _ => cleanup::abandoned(&created),
        };
        self.left_behind.lock().extend(left_behind);
    }

    /// Checks that the target answers at all.
    pub(super) async fn greet(&self) -> Result<(), BoxError> {
        self.greet_within(FIRST_REPLY_DEADLINE).await
    }

    async fn greet_within(&self, deadline: Duration) -> Result<(), BoxError> {
        let (turns, wire) = (Turns::default(), Wire { deadline, encoding: Encoding::Json, ..self.wire() });
        let session = Session::open(self, &turns, self.target.caller(), wire)?;
        match session.attempt(operation("ListStreams"), &json!({"Limit": 1})).await.0 {
            Outcome::TimedOut => Err(format!("{} gave no reply in {deadline:?}", self.target).into()),
            Outcome::Broken(why) => Err(format!("cannot reach {}: {why}", self.target).into()),
            Outcome::Success(_) | Outcome::Error(_) => Ok(()),
        }
    }

    /// Whether the target has stopped answering. If so, no more cases are sent to it.
    pub(super) async fn notice_death(&self) -> bool {
        if !self.target.has_virtual_clock() && !self.target_has_died() {
            // It may only be busy with the other cases, so it has as long as any call.
            let deadline = self.options.deadline.max(FIRST_REPLY_DEADLINE);
            self.has_died.fetch_or(self.greet_within(deadline).await.is_err(), Ordering::Relaxed);
        }
        self.target_has_died()
    }

    pub(super) fn wire(&self) -> Wire {
        let Options { encoding, bypasses_sdk, deadline, .. } = self.options;
        Wire { encoding, http2: false, bypasses_sdk, deadline, epoch_ms: 0 }
    }

    /// A target that keeps its streams across a restart still has the last life's.
    pub(crate) fn shared_name(&self, life: usize) -> String {
        format!("kc-{:08x}-s{life:03}", self.options.seed)
    }

    /// A caller whose access key id is an account that nothing else uses.
    pub(super) fn own_account(&self, seed: u32, number: usize) -> Caller {
        let account = format!("1{:07}{:04}", seed % 10_000_000, number % 10_000);
        Caller { access_key: account.clone(), account, ..self.target.caller() }
    }
}
