//! Compares what a case shows on a target with a recording or another target, passing over what AWS leaves open.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::observation::{Observation, VARIES};
use super::{NUMBERS_PER_TAKE, Recording};
use crate::evidence::Tier;
use crate::run::Run;
use crate::scenario::Case;
use crate::transcript::{MAY_VARY, MAY_VARY_WHOLLY};
use crate::verdict::{CaseResult, Verdict, tier_of};

/// A difference counts only if it shows in this many runs.
const RUNS: usize = 3;

/// Scripted cases, unlike generated programs, also look at things while they are changing.
const IN_TRANSITION: [&str; 2] = ["StreamStatus", "Status"];

/// Parts of placeholders that prove nothing. The digest of a long list covers members that may vary, and
/// streams that are made in the same second may share sequence numbers.
static INCIDENTAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("in all, crc [0-9a-f]+>$|^<(stream [0-9]+ )?shard ").expect("a valid pattern"));

/// What a target is compared with.
#[derive(Clone, Copy)]
pub enum Other<'a> {
    /// Another target.
    Live(&'a Run),
    /// The case's recording, if it has one.
    Recorded(Option<&'a Recording>),
}

/// What came of comparing one case.
#[derive(Debug)]
pub enum Comparison {
    /// Nothing differs that must not.
    Same,
    /// These differ.
    Differs(Vec<Difference>),
    /// It does not apply, for this reason.
    Skipped(String),
    /// It could not be told, for this reason.
    Inconclusive(String),
}

/// One place where two sides differ.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The step's number from 1, with its title and request; none for a difference in the findings.
    pub step: Option<(usize, Value)>,
    /// Where in the step.
    pub path: String,
    /// What the target showed, if anything.
    pub ours: Option<Value>,
    /// What the other side did.
    pub theirs: Option<Value>,
}

/// Runs a case on the target, and compares. The runs must keep transcripts and hold assumptions.
pub fn compare(run: &Run, other: Other<'_>, number: usize, case: &Case) -> Comparison {
    let mut persistent: Option<Vec<Difference>> = None;
    for take in 0..RUNS {
        let observe = |run: &Run| {
            let result = run.case(number + take * NUMBERS_PER_TAKE, case);
            Observation::of(&result, run).ok_or_else(|| nothing_shown(&result))
        };
        let both = match other {
            Other::Recorded(None) => Err(Comparison::Skipped("it has no recording".into())),
            Other::Recorded(Some(it)) if !it.is_of(case) => {
                Err(Comparison::Inconclusive("its scenario has changed since it was recorded".into()))
            }
            Other::Recorded(Some(it)) => observe(run).map(|ours| (ours, it.observation.clone())),
            Other::Live(other) => observe(run).and_then(|ours| Ok((ours, observe(other)?))),
        };
        let mut found = match both {
            Ok((ours, theirs)) => differences(&ours, &theirs, run.options().tier),
            Err(nothing) => return nothing,
        };
        let place = |it: &Difference| (it.step.as_ref().map(|(number, _)| *number), it.path.clone());
        found.retain(|now| persistent.as_ref().is_none_or(|before| before.iter().any(|it| place(it) == place(now))));
        if found.is_empty() {
            return Comparison::Same;
        }
        persistent = Some(found);
    }
    Comparison::Differs(persistent.unwrap_or_default())
}

fn nothing_shown(result: &CaseResult) -> Comparison {
    let reason = result.findings.first().map(|finding| finding.signature.clone()).unwrap_or_default();
    if result.verdict == Verdict::Skipped { Comparison::Skipped(reason) } else { Comparison::Inconclusive(reason) }
}

fn differences(ours: &Observation, theirs: &Observation, tier: Tier) -> Vec<Difference> {
    let mut found = Vec::new();
    for (index, (ours, theirs)) in ours.steps.iter().zip(&theirs.steps).enumerate() {
        let mut walk = Walk { tier, step: (index + 1, ours), found: &mut found };
        let title = ours["step"].as_str().unwrap_or_default();
        // Of these steps only the error is compared, or that there was none.
        if MAY_VARY_WHOLLY.iter().any(|start| title.starts_with(start)) {
            walk.values("error", ours.get("error"), theirs.get("error"));
        } else {
            ["reply", "error"].into_iter().for_each(|key| walk.values(key, ours.get(key), theirs.get(key)));
        }
    }
    let judged = |it: &Observation| it.findings.iter().filter(|it| tier_of(it) <= tier).cloned().collect::<Vec<_>>();
    if judged(ours) != judged(theirs) && theirs.verdict != Verdict::Inconclusive {
        let shown = |it: &Observation| Some(if judged(it).is_empty() { "pass".into() } else { judged(it).into() });
        found.push(Difference { step: None, path: "findings".into(), ours: shown(ours), theirs: shown(theirs) });
    }
    found
}

fn is_mid_change(description: &Value) -> bool {
    description["StreamStatus"].as_str().is_some_and(|status| status != "ACTIVE")
}

struct Walk<'a> {
    tier: Tier,
    step: (usize, &'a Value),
    found: &'a mut Vec<Difference>,
}

impl Walk<'_> {
    fn values(&mut self, path: &str, ours: Option<&Value>, theirs: Option<&Value>) {
        match (ours, theirs) {
            _ if ours == theirs || [ours, theirs].into_iter().flatten().any(|value| value == VARIES) => {}
            (Some(Value::String(a)), Some(Value::String(b)))
                if INCIDENTAL.replace(a, "") == INCIDENTAL.replace(b, "") => {}
            // One side saw a change under way and the other saw it done, which explains any other difference.
            (Some(a), Some(b)) if is_mid_change(a) != is_mid_change(b) => {}
            (Some(Value::Object(a)), Some(Value::Object(b))) => {
                for key in b.keys().chain(a.keys().filter(|key| !b.contains_key(*key))) {
                    if self.matters(path, key) {
                        self.values(&format!("{path}.{key}"), a.get(key), b.get(key));
                    }
                }
            }
            (Some(Value::Array(a)), Some(Value::Array(b))) if !path.ends_with("Metrics") => {
                (0..a.len().max(b.len())).for_each(|at| self.values(&format!("{path}.{at}"), a.get(at), b.get(at)));
            }
            // Lists of metrics are sets.
            (Some(Value::Array(a)), Some(Value::Array(b)))
                if a.len() == b.len() && a.iter().all(|it| b.contains(it)) => {}
            _ => {
                let step = Some((self.step.0, self.step.1.clone()));
                self.found.push(Difference { step, path: path.into(), ours: ours.cloned(), theirs: theirs.cloned() });
            }
        }
    }

    fn matters(&self, path: &str, key: &str) -> bool {
        match key {
            "message" | "Message" | "ErrorMessage" | "text" => self.tier == Tier::Strict,
            _ if path.ends_with(".headers") => key == "content-type" || key.starts_with("access-control-"),
            _ => !MAY_VARY.contains(&key) && !IN_TRANSITION.contains(&key),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn descriptions_from_either_side_of_a_change_are_not_compared() {
        let seen = |status: &str, kib: u32| {
            let reply = json!({"StreamDescriptionSummary": {"StreamStatus": status, "MaxRecordSizeInKiB": kib}});
            let steps = vec![json!({"step": "DescribeStreamSummary", "reply": reply})];
            Observation { verdict: Verdict::Pass, findings: Vec::new(), steps }
        };
        let count = |ours, theirs| differences(&seen(ours, 1024), &seen(theirs, 2048), Tier::Strict).len();
        assert_eq!([count("UPDATING", "ACTIVE"), count("UPDATING", "UPDATING"), count("ACTIVE", "ACTIVE")], [0, 1, 1]);
    }
}
