//! Runs random programs until time is up, shrinking each new finding to a scenario.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::differ::differences;
use super::program::Program;
use super::script::Script;
use super::shrink::shrink;
use crate::baseline::Baseline;
use crate::run::{Partition, Run};
use crate::verdict::{CaseResult, Finding, Verdict};

/// How many runs, and how long, may go into shrinking one finding.
const SHRINK_RUNS: usize = 150;
const SHRINK_TIME: Duration = Duration::from_secs(15);

/// What a campaign is aimed at.
pub struct Subject<'a> {
    /// The target under test.
    pub run: &'a Run,
    /// A second target to compare it with. Both runs must keep transcripts.
    pub against: Option<&'a Run>,
}

/// A fuzzing campaign. Its seed decides the programs and their order.
pub struct Campaign<'a> {
    subject: Subject<'a>,
    seed: u64,
    partition: Partition,
    baseline: Option<&'a Baseline>,
    deadline: Instant,
    programs: AtomicUsize,
    /// Numbers the runs, shrinking included, so that each has streams of its own.
    runs: AtomicUsize,
    progress: Mutex<Progress>,
}

/// What a campaign has reached.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// Programs run, not counting those tried while shrinking.
    pub programs: usize,
    /// How many of them ended in a deadline or a throttle that did not lift.
    pub inconclusive: usize,
    /// How many times each operation ended in each way: `ok`, or an error type.
    pub calls: BTreeMap<(&'static str, String), usize>,
    /// The rules that had something to judge.
    pub rules: BTreeSet<&'static str>,
    /// How many programs showed each signature.
    pub signatures: BTreeMap<String, usize>,
    /// How many were not sent to AWS, or not to their end.
    pub refused: usize,
    /// How many findings the baseline listed.
    pub known: usize,
}

/// A finding, with the smallest script found that shows it.
#[derive(Clone, Debug)]
pub struct Discovery {
    /// `Fail` or `Unsupported`.
    pub verdict: Verdict,
    /// What went wrong in that script.
    pub finding: Finding,
    /// The script.
    pub script: Script,
}

impl<'a> Campaign<'a> {
    /// A campaign that starts no program after `duration`.
    pub fn new(subject: Subject<'a>, seed: u64, duration: Duration) -> Self {
        Self {
            subject,
            seed,
            partition: Partition::WHOLE,
            baseline: None,
            deadline: Instant::now() + duration,
            programs: 0.into(),
            runs: 0.into(),
            progress: Mutex::default(),
        }
    }

    /// Runs only this share of the seed's programs.
    pub fn in_partition(self, partition: Partition) -> Self {
        Self { partition, ..self }
    }

    /// Passes over the findings that a baseline lists.
    pub fn knowing(self, baseline: Option<&'a Baseline>) -> Self {
        Self { baseline, ..self }
    }

    /// What it has reached so far.
    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock()
    }

    /// Runs the next program, and gives what it showed that no earlier one had; none once the
    /// campaign is over. Several threads may call it at once.
    pub fn step(&self) -> Option<Vec<Discovery>> {
        if Instant::now() >= self.deadline || self.has_stopped() {
            return None;
        }
        let index = self.partition.place(self.programs.fetch_add(1, Ordering::Relaxed)) as u64;
        let program = Program::random(self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(index));
        let (result, mut found) = self.examine(&self.compile(&program));
        let mut progress = self.progress();
        progress.programs += 1;
        progress.refused += usize::from(result.was_refused());
        progress.inconclusive +=
            usize::from(result.verdict == Verdict::Inconclusive && !result.was_refused() && !self.has_stopped());
        progress.rules.extend(result.rules);
        result.calls.into_iter().for_each(|(kind, count)| *progress.calls.entry(kind).or_default() += count);
        found.retain(|it| {
            if self.baseline.is_some_and(|baseline| baseline.lists_anywhere(&it.finding.signature)) {
                progress.known += 1;
                return false;
            }
            let count = progress.signatures.entry(it.finding.signature.clone()).or_default();
            *count += 1;
            *count == 1
        });
        drop(progress);
        Some(found.into_iter().map(|discovery| self.shrunk(&program, discovery)).collect())
    }

    fn compile(&self, program: &Program) -> Script {
        let Subject { run, against } = self.subject;
        program.compile(against.into_iter().chain([run]).all(|run| run.target().has_virtual_clock()))
    }

    fn has_stopped(&self) -> bool {
        self.subject.run.has_stopped() || self.subject.against.is_some_and(Run::has_stopped)
    }

    fn shrunk(&self, program: &Program, mut best: Discovery) -> Discovery {
        let (give_up_at, mut runs) = (Instant::now().min(self.deadline) + SHRINK_TIME, 0);
        let same = |script: &Script, signature: &str| {
            self.examine(script).1.into_iter().find(|it| it.finding.signature == signature)
        };
        shrink(program.clone(), |candidate| {
            runs += 1;
            let has_budget = runs <= SHRINK_RUNS && Instant::now() < give_up_at && !self.has_stopped();
            has_budget
                .then(|| same(&self.compile(candidate), &best.finding.signature).map(|same| best = same).is_some())
        });
        // The steps after the one that shows it can go, unless a rule needs what they learn.
        let steps = best.script.to_bare_case().steps;
        let needed =
            steps.iter().filter(|step| best.finding.place.is_some_and(|place| step.place.line <= place.line)).count();
        let mut shorter = best.script.clone();
        shorter.steps.truncate(needed);
        let may_try = needed < steps.len() && Instant::now() < give_up_at && !self.has_stopped();
        may_try.then(|| same(&shorter, &best.finding.signature)).flatten().unwrap_or(best)
    }

    /// Runs one program on the target, and on the other if there is one.
    fn examine(&self, script: &Script) -> (CaseResult, Vec<Discovery>) {
        let Subject { run, against } = self.subject;
        let (case, number) = (script.to_bare_case(), self.runs.fetch_add(1, Ordering::Relaxed));
        let play = |run: &Run| run.case(number, &case);
        let result = play(run);
        let mut found = Vec::new();
        if result.verdict.is_failure() {
            let discovery = |finding: &Finding| Discovery {
                verdict: result.verdict,
                finding: finding.clone(),
                script: script.clone(),
            };
            found.extend(result.causes().map(discovery));
        }
        let other = against.map(play).and_then(|other| other.transcript);
        // From the first concurrent step on, lines and steps no longer match.
        let sequential = script.steps.iter().take_while(|step| step.get("together").is_none()).count();
        let differences = result.transcript.as_ref().zip(other).map(|(ours, theirs)| differences(ours, &theirs));
        for difference in differences.into_iter().flatten().filter(|difference| difference.step < sequential) {
            let is_explained = |it: &Discovery| {
                it.finding.place == Some(case.steps[difference.step].place)
                    || it.finding.signature == difference.signature
            };
            if !found.iter().any(is_explained) {
                let mut script = Script { is_assumed: true, ..script.clone() };
                script.steps.truncate(difference.step + 1);
                script.steps[difference.step]["expect"] = difference.pattern;
                // A member that the API does not have cannot be expected, and no SDK sees it.
                if script.try_bare_case().is_err() {
                    continue;
                }
                let place = Some(case.steps[difference.step].place);
                found.push(Discovery {
                    verdict: Verdict::Fail,
                    finding: Finding { place, ..Finding::new(difference.signature) },
                    script,
                });
            }
        }
        (result, found)
    }
}
