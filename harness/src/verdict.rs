//! What a case came to, and why.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::evidence::Tier;
use crate::oracle::{RULES, Rule};
use crate::scenario::{Case, Place};
use crate::transcript::Transcript;

/// What a case came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The target did what AWS does.
    Pass,
    /// It did something else.
    Fail,
    /// It lacks an operation that the case needs.
    Unsupported,
    /// A deadline passed or a throttle never lifted, so nothing is known.
    Inconclusive,
    /// The case does not apply to this target or this run.
    Skipped,
}

impl Verdict {
    /// Every verdict.
    pub const ALL: [Self; 5] = [Self::Pass, Self::Fail, Self::Unsupported, Self::Inconclusive, Self::Skipped];

    /// Whether it counts against the target.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Unsupported)
    }

    /// Its name in reports.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// One reason why a case did not pass.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// What went wrong, in words that are the same in every run and every case that meets it.
    pub signature: String,
    /// The particulars.
    pub detail: Option<String>,
    /// The invariant that was broken, unless it was an expectation.
    pub rule: Option<&'static Rule>,
    /// The step that showed it; none for `given`.
    pub place: Option<Place>,
    /// What was expected, beside what came.
    pub comparison: Option<(Value, Value)>,
    /// Whether other cases with this signature very likely have the same cause.
    pub is_general: bool,
}

impl Finding {
    pub(crate) fn new(signature: impl Into<String>) -> Self {
        Self { signature: signature.into(), ..Self::default() }
    }

    /// A finding that says nothing about the case it arose in.
    pub(crate) fn general(signature: impl Into<String>, detail: impl Into<Option<String>>) -> Self {
        Self { detail: detail.into(), is_general: true, ..Self::new(signature) }
    }
}

/// The lowest tier at which a run can make the finding that has this signature.
pub(crate) fn tier_of(signature: &str) -> Tier {
    let rule = RULES.iter().find(|rule| signature.split(':').next() == Some(rule.name));
    let is_wording = signature.ends_with(": message is not as expected") && !signature.starts_with("raw request");
    rule.map_or(if is_wording { Tier::Strict } else { Tier::Core }, |rule| rule.tier)
}

/// Why a case ended early.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub verdict: Verdict,
    pub finding: Box<Finding>,
}

impl Stop {
    pub fn new(verdict: Verdict, finding: Finding) -> Self {
        Self { verdict, finding: finding.into() }
    }

    pub fn skip(reason: impl Into<String>) -> Self {
        Self::new(Verdict::Skipped, Finding::general(reason, None))
    }
}

/// Why the harness itself kept a call from its answer.
#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    /// It may not be sent to AWS. This says what it is.
    Forbidden(String),
    /// It might be another time. This says what stands in the way.
    Prevented(String),
}

impl Refusal {
    pub const OUT_OF_BUDGET: &str = "the budget is spent";
    const NOT_SENT: &str = "not sent to AWS: ";

    /// Some built-in cases are simply not for AWS, but a user who names their own file expects it to run.
    pub fn stop(&self, case: &Case) -> Stop {
        let (verdict, reason) = match self {
            Self::Forbidden(what) if case.source.is_external => {
                (Verdict::Inconclusive, format!("{}{what}", Self::NOT_SENT))
            }
            Self::Forbidden(what) => (Verdict::Skipped, format!("{}{what}", Self::NOT_SENT)),
            Self::Prevented(why) => (Verdict::Inconclusive, why.clone()),
        };
        Stop::new(verdict, Finding::general(reason, None))
    }
}

/// The outcome of one case.
#[derive(Clone, Debug)]
pub struct CaseResult {
    /// What it came to.
    pub verdict: Verdict,
    /// Why, unless it passed. Broken invariants come first, as they are nearer the cause.
    pub findings: Vec<Finding>,
    /// What was seen, normalised, if the run keeps transcripts.
    pub transcript: Option<Transcript>,
    /// How many times each operation ended in each way: `ok`, or an error type.
    pub calls: BTreeMap<(&'static str, String), usize>,
    /// The names of the rules that had something to judge.
    pub rules: BTreeSet<&'static str>,
    /// How many times it was run. See `docs/checking.md`.
    pub attempts: u32,
    /// Whether a write had to be sent again or a queue repeated itself, which may double or reorder records.
    pub was_resent: bool,
    /// Whether it made a write that AWS may for a while put in a closed parent, and not in a child.
    pub wrote_after_resharding: bool,
    /// How long it took by the wall clock.
    pub duration: Duration,
}

impl CaseResult {
    /// A result that consists of one finding.
    pub fn new(verdict: Verdict, finding: Finding) -> Self {
        Stop::new(verdict, finding).into()
    }

    /// Its findings, without a failed expectation that is only the symptom of a rule broken in the same step.
    pub(crate) fn causes(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !self.is_symptom(finding))
    }

    /// Whether it ended because something in it was not sent to AWS.
    pub(crate) fn was_refused(&self) -> bool {
        self.findings
            .iter()
            .any(|it| it.signature.starts_with(Refusal::NOT_SENT) || it.signature == Refusal::OUT_OF_BUDGET)
    }

    pub(crate) fn is_symptom(&self, finding: &Finding) -> bool {
        finding.rule.is_none() && self.findings.iter().any(|it| it.rule.is_some() && it.place == finding.place)
    }
}

impl From<Stop> for CaseResult {
    fn from(Stop { verdict, finding }: Stop) -> Self {
        Self {
            verdict,
            findings: vec![*finding],
            transcript: None,
            calls: BTreeMap::new(),
            rules: BTreeSet::new(),
            attempts: 0,
            was_resent: false,
            wrote_after_resharding: false,
            duration: Duration::ZERO,
        }
    }
}
