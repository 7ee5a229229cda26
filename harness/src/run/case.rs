//! Runs one case from start to finish: given, steps, verdict, clean-up.

use std::time::Duration;

use serde_json::json;

use super::remote::Remote;
use super::room::Share;
use super::script::Script;
use super::session::{SHARED_SHARDS, Session, Wire};
use super::{Run, block_on, judge};
use crate::aws::guard;
use crate::evidence::Tier;
use crate::history::{Caller, Outcome};
use crate::scenario::{Case, GivenStream};
use crate::target::Target;
use crate::transcript::Transcript;
use crate::verdict::{CaseResult, Finding, Refusal, Stop, Verdict};

/// A case that sleeps longer than this needs `--slow`.
const SLOW: Duration = Duration::from_secs(15);
const TOO_SLOW: Duration = Duration::from_secs(20 * 60);
/// Each call has a deadline, but a target can also answer slowly and without end.
const MAX_BUSY: Duration = Duration::from_secs(20 * 60);
const MAX_ATTEMPTS: u32 = 8;
/// A quarter of a second into 2026.
const VIRTUAL_EPOCH_MS: i64 = 1_767_225_600_250;

/// One case, about to be run.
pub struct Trial<'r> {
    pub run: &'r Run,
    pub remote: Option<&'r Remote>,
    pub number: usize,
    pub case: &'r Case,
    /// Whether it is being run again, with the target to itself.
    pub is_alone: bool,
}

impl Trial<'_> {
    pub fn run(&self) -> CaseResult {
        self.obstacle().map_or_else(|| self.attempts(), CaseResult::from)
    }

    /// Why the case cannot be tried on this target.
    fn obstacle(&self) -> Option<Stop> {
        let Self { run, case, .. } = self;
        if case.given.virtual_clock && !run.target.is_exact() {
            return Some(Stop::skip("it needs the reference's virtual clock"));
        }
        let is_on_aws = run.target.aws().is_some();
        if is_on_aws && let Some(what) = guard::objection(case) {
            return Some(Refusal::Forbidden(what).stop(case));
        }
        // A rehearsal leaves out what AWS's real clock would.
        let sleep = if self.remote.is_some() || is_on_aws { case.sleep() } else { Duration::ZERO };
        if sleep > TOO_SLOW {
            return Some(Stop::skip("it would sleep for over 20 minutes"));
        }
        if sleep > SLOW && !run.options.slow {
            return Some(Stop::skip("it would sleep long; --slow runs it"));
        }
        if run.target_has_died() {
            return Some(judge::after_death());
        }
        // What broke the shared stream would break every other.
        if let Some(Remote { shared: Err(broken), .. }) = self.remote.filter(|_| case.given.stream.is_some()) {
            return Some(broken.clone());
        }
        let separates_accounts = self.remote.map_or(!is_on_aws, |remote| remote.separates_accounts);
        (case.given.own_account && !separates_accounts)
            .then(|| Stop::skip("the target does not take the account from the access key"))
    }

    /// An expectation that fails after a legal mishap, such as a dropped subscription, counts only
    /// if it keeps failing.
    fn attempts(&self) -> CaseResult {
        let room = self.remote.map(|remote| &remote.turns.room).filter(|_| !self.case.given.own_account);
        let mut attempts = 0;
        loop {
            let Some(share) = room.map_or(Some(None), |room| room.take(self.case.most_shards()).map(Some)) else {
                return Stop::skip("it needs more shards than the target's quota leaves").into();
            };
            let seed = self.run.options.seed ^ (attempts + u32::from(self.is_alone) * MAX_ATTEMPTS);
            let (result, deserves_another) = block_on(&self.run.target, self.attempt(seed, share.as_ref()));
            attempts += 1;
            if !deserves_another || attempts == MAX_ATTEMPTS {
                return CaseResult { attempts, ..result };
            }
        }
    }

    /// The result of one attempt, and whether it may have been bad luck.
    async fn attempt(&self, seed: u32, share: Option<&Share<'_>>) -> (CaseResult, bool) {
        let Self { run, case, number, .. } = *self;
        // Always 16 characters, so that no case's name begins another's.
        let name = format!("kc-{seed:08x}-{:04x}", number % 0x1_0000);
        let caller = if case.given.own_account { run.own_account(seed, number) } else { self.default_caller() };
        // Whole seconds, so that the seed moves no rounding.
        let epoch_ms = VIRTUAL_EPOCH_MS + (i64::from(seed % 10_000_000) + number as i64 % 100_000 * 100) * 1000;
        let encoding = run.options.encoding_of(case);
        // Each case in process has a service to itself, so it waits in no line with the others.
        let own_turns = Default::default();
        let turns = self.remote.map_or(&own_turns, |remote| &remote.turns);
        let mut session =
            match Session::open(run, turns, caller, Wire { encoding, http2: case.http2, epoch_ms, ..run.wire() }) {
                Ok(session) => session,
                Err(error) => {
                    let finding = Finding::general("no connection", error.to_string());
                    return (CaseResult::new(Verdict::Inconclusive, finding), false);
                }
            };
        session.has_share &= share.is_none_or(|share| share.is_assured);
        let result = self.play(&session, &name).await;
        let may_be_bad_luck =
            !run.target.is_exact() && judge::may_be_bad_luck(case, &result, &session.history(), session.saw_end.get());
        let was_crowded_out = self.remote.is_some()
            && !session.has_share
            && turns.room.size().is_some()
            && result.verdict == Verdict::Inconclusive;
        if self.remote.is_some() {
            self.clean_up(&session, &name).await;
        }
        (result, (may_be_bad_luck || was_crowded_out) && !run.target_has_died())
    }

    async fn play(&self, session: &Session<'_>, name: &str) -> CaseResult {
        let Self { run, case, .. } = *self;
        let mut script = Script::new(session, name, self.default_caller(), run.options.tier == Tier::Strict);
        script.entries = run.options.transcripts.then(Vec::new);
        let too_long =
            || Stop::new(Verdict::Inconclusive, Finding::general("the case went on for over 20 minutes", None));
        let mut played = tokio::select! {
            biased;
            () = run.interrupt.wait() => Err(run.reason_not_run()),
            () = tokio::time::sleep(case.sleep() + MAX_BUSY), if self.remote.is_some() => Err(too_long()),
            played = self.set_up_and_play(&mut script) => played,
        };
        let entries = script.entries.take();
        drop(script);

        let broke_off =
            session.history().iter().any(|call| matches!(call.outcome, Outcome::Broken(_) | Outcome::TimedOut));
        if played.is_err() && broke_off && run.notice_death().await {
            // AWS does not die, but the way to it can.
            played = Err(match run.target {
                Target::Aws(_) => judge::after_death(),
                _ => judge::death(case, &session.history(), self.is_alone || run.jobs() == 1),
            });
        }
        if let Some(refusal) = session.refusal() {
            let mut stop = refusal.stop(case);
            stop.finding.place = played.err().and_then(|stop| stop.finding.place);
            return stop.into();
        }
        let history = session.history();
        let transcript = entries.map(|it| Transcript::new(it, &history, session.now_ms(), name, &self.shared_name()));
        CaseResult { transcript, ..judge::verdict(case, &history, played, &run.options, run.target.is_exact()) }
    }

    async fn set_up_and_play(&self, script: &mut Script<'_>) -> Result<(), Stop> {
        let (session, given) = (script.session, &self.case.given);
        let stream = match (&given.stream, self.remote.and_then(|remote| remote.shared.as_ref().ok())) {
            (None, _) => None,
            (Some(GivenStream::Own(request)), _) => Some(session.given_stream(&script.fill(request)?).await?),
            (Some(GivenStream::Shared), None) => Some(
                session.given_stream(&json!({"StreamName": self.shared_name(), "ShardCount": SHARED_SHARDS})).await?,
            ),
            (Some(GivenStream::Shared), Some(shared)) => {
                session.inherit(&shared.history);
                Some(shared.stream.clone())
            }
        };
        if let Some(stream) = stream {
            script.named.insert("consumers".into(), session.given_consumers(&stream["arn"], &given.consumers).await?);
            if let Some(attributes) = &given.queue {
                script.named.insert("queue".into(), session.given_queue(&stream, script.fill(attributes)?).await?);
            }
            script.named.insert("stream".into(), stream);
        }
        script.play(&self.case.steps).await
    }

    /// Deletes the case's streams, or leaves that to the end of the run if the target has died.
    async fn clean_up(&self, session: &Session<'_>, name: &str) {
        let (run, mut created) = (self.run, session.created.take());
        if session.refusal().is_some() {
            session.forget();
        }
        if !run.target_has_died() {
            let left_behind = session.delete(created.clone(), name).await;
            if left_behind.is_empty() || !run.notice_death().await {
                return run.left_behind.lock().extend(left_behind);
            }
        }
        run.created.lock().append(&mut created);
    }

    fn default_caller(&self) -> Caller {
        self.remote.map_or_else(|| self.run.target.caller(), |remote| remote.caller.clone())
    }

    fn shared_name(&self) -> String {
        self.run.shared_name(self.remote.map_or(0, |remote| remote.life))
    }
}
