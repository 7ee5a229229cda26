//! Runs cases against a target: in parallel, under a name prefix of the run's own, leaving nothing behind.

mod case;
mod expect;
mod judge;
mod launch;
mod options;
mod remote;
mod room;
mod script;
mod session;
mod supervise;
mod sweep;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::{Mutex, RwLock};

pub use options::{Interrupt, Options, Partition};
pub(crate) use session::SHARED_SHARDS;
pub use sweep::Sweep;

use crate::aws::Custody;
use crate::scenario::Case;
use crate::target::{BoxError, Target};
use crate::verdict::{CaseResult, Finding, Refusal, Stop, Verdict};
use case::Trial;
use remote::Remote;
use supervise::Supervisor;

/// Cases on a URL mostly wait, so many more can run than there are cores.
const REMOTE_JOBS: usize = 32;
pub(crate) const AWS_JOBS: usize = 16;

/// A target made ready for cases. [`Run::finish`] deletes what they shared.
pub struct Run {
    target: Target,
    options: Options,
    interrupt: Interrupt,
    needs_accounts: bool,
    /// Cases share this. One that must have the target to itself takes it for writing.
    remote: RwLock<Option<Remote>>,
    supervisor: Option<Supervisor>,
    custody: Option<Arc<Custody>>,
    has_died: AtomicBool,
    is_halted: AtomicBool,
    /// How much memory the replies to the cases in flight take.
    held_bytes: AtomicUsize,
    /// The streams that `finish` is to delete.
    created: Mutex<session::cleanup::Creations>,
    left_behind: Mutex<Vec<String>>,
}

impl Run {
    /// Gets ready to run `cases`. An error means that the target cannot be reached.
    pub fn prepare(target: Target, options: Options, cases: &[Case], interrupt: Interrupt) -> Result<Self, BoxError> {
        let custody = target.aws().map(|aws| Custody::journalled(aws, options.prefix())).transpose()?;
        let needs_accounts = custody.is_none() && cases.iter().any(|case| case.given.own_account);
        let run = Self { needs_accounts, ..Self::new(target, options, custody, interrupt) };
        run.launch()?;
        if !run.target.has_virtual_clock() {
            match block_on(&run.target, run.meet(0)) {
                Ok(remote) => *run.remote.write() = Some(remote),
                Err(error) => {
                    run.finish();
                    return Err(error);
                }
            }
        }
        Ok(run)
    }

    fn new(target: Target, options: Options, custody: Option<Custody>, interrupt: Interrupt) -> Self {
        Self {
            supervisor: options.launch.as_ref().map(|_| Supervisor::default()),
            custody: custody.map(Arc::new),
            target,
            options,
            interrupt,
            needs_accounts: false,
            remote: RwLock::default(),
            has_died: false.into(),
            is_halted: false.into(),
            held_bytes: 0.into(),
            created: Mutex::default(),
            left_behind: Mutex::default(),
        }
    }

    /// Runs one case, and blocks until it is done. `number` tells its streams from other cases'.
    pub fn case(&self, number: usize, case: &Case) -> CaseResult {
        let started = Instant::now();
        let result = match &self.supervisor {
            Some(supervisor) => self.supervised(supervisor, number, case),
            None => Trial { run: self, remote: self.remote.read().as_ref(), number, case, is_alone: false }.run(),
        };
        CaseResult { duration: started.elapsed(), ..result }
    }

    /// Runs the cases in parallel, telling `on_result` of each as it ends. The results are in the cases' order.
    pub fn all(&self, cases: &[Case], on_result: impl Fn(&Case, &CaseResult) + Sync) -> Vec<CaseResult> {
        let results = self.each(cases, |number, case| {
            let result = self.case(number, case);
            on_result(case, &result);
            result
        });
        let mut results: Vec<_> = results.into_iter().map(|it| it.unwrap_or_else(|| self.not_run())).collect();
        self.supervisor.iter().for_each(|supervisor| supervisor.cast_doubt(&mut results));
        results
    }

    /// Does `work` for each case and its number, in parallel. A case that the run stopped before has no result.
    pub fn each<T: Send + Sync>(&self, cases: &[Case], work: impl Fn(usize, &Case) -> T + Sync) -> Vec<Option<T>> {
        let (next, results) = (AtomicUsize::new(0), cases.iter().map(|_| OnceLock::new()).collect::<Vec<_>>());
        // What matters most goes first and bad requests last, in case one of those kills the target.
        let mut queue: Vec<_> = cases.iter().enumerate().collect();
        queue.sort_by_key(|(_, case)| {
            (case.tier, case.steps.iter().any(|it| it.expectation.error.is_some()), !case.has_own_stream())
        });
        let worker = || {
            while let Some(&(number, case)) = queue.get(next.fetch_add(1, Ordering::Relaxed))
                && !self.has_stopped()
            {
                results[number].get_or_init(|| work(number, case));
            }
        };
        std::thread::scope(|scope| (0..self.jobs().min(cases.len())).for_each(|_| drop(scope.spawn(worker))));
        results.into_iter().map(OnceLock::into_inner).collect()
    }

    /// Starts no more cases. Those in progress run to their end.
    pub fn halt(&self) {
        self.is_halted.store(true, Ordering::Relaxed);
    }

    /// Whether it starts no more cases.
    pub(crate) fn has_stopped(&self) -> bool {
        self.is_halted.load(Ordering::Relaxed) || self.cut_short().is_some()
    }

    /// What kept the run from its end, if anything but [`Run::halt`] did.
    pub fn cut_short(&self) -> Option<&'static str> {
        self.interrupt.is_raised().then_some("the run was interrupted").or_else(|| self.cut_off())
    }

    /// Why the target can be used no longer, if it cannot.
    pub fn cut_off(&self) -> Option<&'static str> {
        let is_dead = self.target_has_died() && self.supervisor.as_ref().is_none_or(Supervisor::has_given_up);
        let is_out_of_budget = || self.target.aws().is_some_and(|aws| aws.is_out_of_budget());
        is_dead.then_some(judge::AFTER_DEATH).or_else(|| is_out_of_budget().then_some(Refusal::OUT_OF_BUDGET))
    }

    /// What to say of a case that the run stopped before.
    pub fn not_run(&self) -> CaseResult {
        self.reason_not_run().into()
    }

    fn reason_not_run(&self) -> Stop {
        match self.cut_short() {
            Some(reason) => Stop::new(Verdict::Inconclusive, Finding::general(reason, None)),
            None => Stop::skip("the run stopped first"),
        }
    }

    /// Deletes the streams that the run itself made, stops a target that it launched, and names every
    /// stream that it or its cases could not delete.
    pub fn finish(self) -> Vec<String> {
        if let Some(remote) = &*self.remote.read() {
            block_on(&self.target, self.leave(remote));
        }
        let left_behind = self.left_behind.into_inner();
        let journal = self.custody.as_ref().and_then(|custody| custody.journal.as_ref());
        journal.filter(|_| left_behind.is_empty()).inspect(|journal| journal.discard());
        left_behind
    }

    /// What the run is aimed at.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// How it runs.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// How many cases to run at once.
    pub fn jobs(&self) -> usize {
        self.options.jobs.unwrap_or_else(|| match self.target {
            Target::Url(_) => REMOTE_JOBS,
            Target::Aws(_) if !self.target.has_virtual_clock() => AWS_JOBS,
            _ => std::thread::available_parallelism().map_or(1, usize::from),
        })
    }

    fn target_has_died(&self) -> bool {
        self.has_died.load(Ordering::Relaxed)
    }
}

/// Runs a future on a runtime of its own, whose clock is virtual if the target's is.
fn block_on<T>(target: &Target, future: impl Future<Output = T>) -> T {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    match target.has_virtual_clock() {
        true => runtime.enable_time().start_paused(true),
        false => runtime.enable_all(),
    };
    runtime.build().expect("a runtime can be started").block_on(Box::pin(future))
}
