//! Keeps a launched target alive, and finds which case killed it: each that was in flight is run
//! again, alone, on a fresh one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::case::Trial;
use super::launch::Process;
use super::remote::Remote;
use super::session::cleanup::Creation;
use super::{Run, block_on, judge};
use crate::scenario::Case;
use crate::target::BoxError;
use crate::verdict::{CaseResult, Finding, Verdict};

const MAX_RESTARTS: usize = 100;
const START_POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Supervisor {
    process: Mutex<Option<Process>>,
    has_given_up: AtomicBool,
    /// For each life of the target, the first case that was in flight at its end.
    deaths: Mutex<BTreeMap<usize, usize>>,
    /// The lives whose end some case brought about again.
    explained: Mutex<BTreeSet<usize>>,
}

impl Supervisor {
    pub fn has_given_up(&self) -> bool {
        self.has_given_up.load(Ordering::Relaxed)
    }

    /// A death that no case causes by itself must still keep the run from passing.
    pub fn cast_doubt(&self, results: &mut [CaseResult]) {
        for number in self.take_unexplained() {
            let finding =
                Finding::general("the target died with this case in flight, but no case kills it alone", None);
            match results.get_mut(number) {
                Some(result) if result.verdict.is_failure() => result.findings.push(finding),
                Some(result) => *result = CaseResult::new(Verdict::Inconclusive, finding),
                None => {}
            }
        }
    }

    fn take_unexplained(&self) -> Vec<usize> {
        let (deaths, explained) = (std::mem::take(&mut *self.deaths.lock()), self.explained.lock());
        deaths.into_iter().filter(|(life, _)| !explained.contains(life)).map(|(_, number)| number).collect()
    }

    fn stop(&self) -> String {
        self.process.lock().take().map(Process::last_words).unwrap_or_default()
    }
}

impl Run {
    /// How often a launched target has died with no case to blame, and no result or earlier call has said so.
    pub fn unexplained_deaths(&self) -> usize {
        self.supervisor.as_ref().map_or(0, |supervisor| supervisor.take_unexplained().len())
    }

    /// Starts the target, if that is the run's job, and waits until it answers.
    pub(super) fn launch(&self) -> Result<(), BoxError> {
        let Some((supervisor, command)) = self.supervisor.as_ref().zip(self.options.launch.as_ref()) else {
            return Ok(());
        };
        let greet = || block_on(&self.target, self.greet());
        if greet().is_ok() {
            return Err(format!("something already answers at {}; stop it, or leave out --launch", self.target).into());
        }
        let (mut process, give_up_at) = (Process::start(command)?, Instant::now() + self.options.launch_patience);
        while let Err(silence) = greet() {
            // A command that ends well may have left its server in the background.
            let cause = match process.status().filter(|status| !status.success()) {
                Some(status) => format!("the launched command ended with {status}"),
                None if self.interrupt.is_raised() => "interrupted".into(),
                None if Instant::now() > give_up_at => format!("{silence}, and --launch-timeout has passed"),
                None => {
                    std::thread::sleep(START_POLL);
                    continue;
                }
            };
            return Err(format!("{cause}\n{}", process.last_words()).trim_end().into());
        }
        *supervisor.process.lock() = Some(process);
        Ok(())
    }

    pub(super) fn supervised(&self, supervisor: &Supervisor, number: usize, case: &Case) -> CaseResult {
        let trial = |remote: &Option<Remote>, is_alone| {
            Trial { run: self, remote: remote.as_ref(), number, case, is_alone }.run()
        };
        let shared = self.remote.read();
        let (first, life) = (trial(&shared, false), shared.as_ref().map_or(0, |remote| remote.life));
        if !self.target_has_died() || self.cut_short().is_some() {
            return first;
        }
        drop(shared);
        if first.attempts > 0 {
            supervisor.deaths.lock().entry(life).or_insert(number);
        }

        let mut remote = self.remote.write();
        if !self.revive(supervisor, &mut remote) {
            return first;
        }
        let result = trial(&remote, true);
        if !block_on(&self.target, self.notice_death()) {
            return result;
        }
        supervisor.explained.lock().insert(life);
        let found = result.findings.into_iter().find(|finding| finding.signature == judge::DEATH);
        let mut finding = found.unwrap_or_else(|| Finding::new(judge::DEATH));
        finding.detail = Some(finding.detail.into_iter().chain([supervisor.stop()]).collect::<Vec<_>>().join("\n"));
        self.revive(supervisor, &mut remote);
        CaseResult { verdict: Verdict::Fail, findings: vec![finding], ..result }
    }

    /// Restarts the target if it is dead, and says whether it is alive.
    fn revive(&self, supervisor: &Supervisor, remote: &mut Option<Remote>) -> bool {
        if self.target_has_died() && self.cut_short().is_none() {
            supervisor.stop();
            // A call that the dead target never answered can no longer take effect.
            let is_pending = |creation: &&mut Creation| **creation == Creation::Unanswered;
            self.created.lock().values_mut().filter(is_pending).for_each(|creation| *creation = Creation::InDoubt);
            let life = remote.as_ref().map_or(0, |remote| remote.life) + 1;
            match self.launch().and_then(|()| block_on(&self.target, self.meet(life))) {
                Ok(revived) if life <= MAX_RESTARTS => {
                    *remote = Some(revived);
                    self.has_died.store(false, Ordering::Relaxed);
                }
                _ => supervisor.has_given_up.store(true, Ordering::Relaxed),
            }
        }
        !self.target_has_died()
    }
}
