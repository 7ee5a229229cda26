//! All that is known of a finished run. `docs/checking.md` describes its JSON.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{FORMAT_VERSION, repeat_command};
use crate::evidence::{Evidence, Tier};
use crate::run::{Partition, Run};
use crate::scenario::{Case, Place};
use crate::target::BoxError;
use crate::text_file;
use crate::verdict::{CaseResult, Finding, Verdict};

/// A finished run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    version: u32,
    /// What it was aimed at.
    pub target: String,
    /// What reports call that, if not the same.
    pub name: Option<String>,
    /// The highest tier that was run.
    pub tier: Tier,
    /// `json` or `cbor`.
    pub encoding: String,
    /// The shares of the cases that it holds, if it was run in shares.
    #[serde(default)]
    pub partitions: Vec<Partition>,
    /// Whether it stands for a whole run, but lacks some of its shares.
    #[serde(skip)]
    pub is_incomplete: bool,
    /// How long it took.
    pub duration_ms: u64,
    /// The baseline it was held to.
    pub baseline: Option<String>,
    /// That baseline's entries that no longer hold.
    #[serde(default)]
    pub stale: Vec<Stale>,
    /// Each case.
    pub cases: Vec<CaseRecord>,
}

/// An entry of a baseline that no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stale {
    /// The entry.
    pub entry: String,
    /// Why not.
    pub reason: String,
}

/// One case and what it came to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRecord {
    /// Its id.
    pub id: String,
    /// What it came to.
    pub verdict: Verdict,
    /// How much it matters.
    pub tier: Tier,
    /// What it shows.
    pub about: Option<String>,
    /// Why it expects what it does.
    pub evidence: Evidence,
    /// The operations that its steps are about.
    #[serde(default)]
    pub operations: BTreeSet<String>,
    /// How long it took.
    pub duration_ms: u64,
    /// How many times it was run.
    pub attempts: u32,
    /// How many of its calls got a 5xx or no reply.
    #[serde(default)]
    pub faulted_calls: usize,
    /// Why, unless it passed.
    pub findings: Vec<FindingRecord>,
    /// Its text, if one of its steps is worth a look.
    pub scenario: Option<Excerpt>,
    /// The command that runs it again.
    pub repeat: String,
}

/// One reason why a case did not pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindingRecord {
    /// What went wrong, in words that are the same in every run.
    pub signature: String,
    /// The particulars.
    pub detail: Option<String>,
    /// The name of the invariant that was broken.
    pub rule: Option<String>,
    /// The step that showed it.
    pub step: Option<Excerpt>,
    /// What was expected.
    pub expected: Value,
    /// What came.
    pub actual: Value,
    /// Why it is believed: its rule's evidence, or else its case's.
    pub evidence: Evidence,
    /// Whether the baseline lists it.
    #[serde(default, rename = "known")]
    pub is_known: bool,
    /// Whether other cases with this signature very likely have the same cause.
    #[serde(default, rename = "general")]
    pub is_general: bool,
    /// Whether it only follows from a rule broken in the same step.
    #[serde(default, rename = "symptom")]
    pub is_symptom: bool,
}

/// Some lines of a scenario file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Excerpt {
    /// The file.
    pub file: String,
    /// The number of the first.
    pub line: usize,
    /// The lines, without their common indent.
    pub text: String,
}

impl Results {
    /// What a run's cases came to.
    pub fn new<'c>(run: &Run, results: impl IntoIterator<Item = (&'c Case, CaseResult)>, duration: Duration) -> Self {
        Self {
            version: FORMAT_VERSION,
            target: run.target().to_string(),
            name: None,
            tier: run.options().tier,
            encoding: run.options().encoding.name().into(),
            partitions: Vec::new(),
            is_incomplete: false,
            duration_ms: duration.as_millis() as u64,
            baseline: None,
            stale: Vec::new(),
            cases: results.into_iter().map(|(case, result)| CaseRecord::new(run, case, &result)).collect(),
        }
    }

    /// Reads what [`Results::to_json`] gave in this release or an earlier one.
    pub fn read(path: &Path) -> Result<Self, BoxError> {
        text_file::read_json(path, "the JSON result of a check", FORMAT_VERSION)
    }

    /// All of it, with a summary.
    pub fn to_json(&self) -> Value {
        let mut json = serde_json::to_value(self).expect("results are plain data");
        let summary: Map<_, _> = Verdict::ALL.iter().map(|&it| (it.name(), self.count(it).into())).collect();
        json.as_object_mut().and_then(|json| json.shift_insert(json.len() - 1, "summary".into(), summary.into()));
        json
    }

    /// What to call the target.
    pub fn label(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.target)
    }

    /// How many cases came to this.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    /// 1 for a failure that no baseline lists or an entry that no longer holds, 3 for nothing worse
    /// than inconclusive, and otherwise 0.
    pub fn exit_status(&self) -> u8 {
        let has_new =
            |is_it: fn(Verdict) -> bool| self.cases.iter().any(|case| is_it(case.verdict) && !case.is_known());
        match () {
            () if has_new(Verdict::is_failure) || !self.stale.is_empty() => 1,
            () if has_new(|verdict| verdict == Verdict::Inconclusive) || self.is_incomplete => 3,
            () => 0,
        }
    }
}

impl CaseRecord {
    /// What one case came to.
    pub fn new(run: &Run, case: &Case, result: &CaseResult) -> Self {
        let excerpt = |place: Place| Excerpt {
            file: case.source.path.clone(),
            line: place.line,
            text: case.source.excerpt(place),
        };
        let record = |finding: &Finding| {
            let (expected, actual) = finding.comparison.clone().unwrap_or_default();
            FindingRecord {
                signature: finding.signature.clone(),
                detail: finding.detail.clone(),
                rule: finding.rule.map(|rule| rule.name.into()),
                step: finding.place.map(excerpt),
                expected,
                actual,
                evidence: finding.rule.map_or(&case.evidence, |rule| &rule.evidence).clone(),
                is_known: false,
                is_general: finding.is_general,
                is_symptom: result.is_symptom(finding),
            }
        };
        let is_fault = |kind: &str| kind.starts_with("Internal") || kind.starts_with("HTTP 5") || kind == "no reply";
        let is_worth_a_look = match result.verdict {
            Verdict::Pass => false,
            // In a user's own file, a difference from an assumption is what they came to see.
            Verdict::Skipped => case.source.is_external && result.findings.iter().any(|it| it.comparison.is_some()),
            _ => true,
        };
        Self {
            id: case.id.clone(),
            verdict: result.verdict,
            tier: case.tier,
            about: case.about.clone(),
            evidence: case.evidence.clone(),
            operations: case.operations().into_iter().map(String::from).collect(),
            duration_ms: result.duration.as_millis() as u64,
            attempts: result.attempts,
            faulted_calls: result.calls.iter().filter(|((_, kind), _)| is_fault(kind)).map(|(_, count)| count).sum(),
            findings: result.findings.iter().map(record).collect(),
            scenario: is_worth_a_look.then(|| excerpt(case.place)),
            repeat: repeat_command("check", run, case, &[]),
        }
    }

    /// Whether it did not pass, and the baseline lists every reason.
    pub fn is_known(&self) -> bool {
        !self.findings.is_empty() && self.findings.iter().all(|finding| finding.is_known)
    }

    /// The first part of its id.
    pub fn topic(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }
}
