//! From a history and the way its steps ended to a verdict.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::Options;
use crate::evidence::Grade;
use crate::history::{Call, Outcome, has_failed};
use crate::oracle::{self, Timing};
use crate::scenario::{Action, Case};
use crate::verdict::{CaseResult, Finding, Stop, Verdict};

const MAX_FINDINGS: usize = 8;

pub fn verdict(
    case: &Case,
    history: &[Call],
    played: Result<(), Stop>,
    options: &Options,
    is_exact: bool,
) -> CaseResult {
    let judgement = oracle::judge(history, if is_exact { Timing::Exact } else { Timing::Approximate });
    let mut signatures = HashSet::new();
    let mut findings = Vec::new();
    for violation in judgement.violations.into_iter().filter(|violation| violation.rule.tier <= options.tier) {
        let (call, rule) = (&history[violation.call], violation.rule);
        let signature =
            format!("{}: {}: {}", rule.name, violation.subject.unwrap_or(call.operation.name), violation.kind);
        // A fault in `given` is the business of the cases about those calls.
        if let Some(step) = call.step.filter(|_| findings.len() < MAX_FINDINGS && signatures.insert(signature.clone()))
        {
            let detail = Some(violation.detail).filter(|detail| !detail.is_empty());
            findings.push(Finding {
                rule: Some(rule),
                place: Some(case.steps[step].place),
                ..Finding::general(signature, detail)
            });
        }
    }
    let stop = played.err().map(|stop| match stop.verdict {
        Verdict::Fail | Verdict::Unsupported
            if !is_exact && !options.holds_assumptions && case.evidence.grade == Grade::Assumed =>
        {
            let Finding { signature, place, comparison, .. } = *stop.finding;
            let reason = Finding::general("the target differs from what is only assumed of AWS", signature);
            Stop::new(Verdict::Skipped, Finding { place, comparison, ..reason })
        }
        _ => stop,
    });
    let verdict =
        if findings.is_empty() { stop.as_ref().map_or(Verdict::Pass, |stop| stop.verdict) } else { Verdict::Fail };
    findings.extend(stop.filter(|stop| stop.verdict == verdict).map(|stop| *stop.finding));
    let mut calls = BTreeMap::new();
    for call in history {
        let outcome =
            call.outcome.error().map_or(call.outcome.reply().map_or("no reply", |_| "ok"), |error| &error.kind);
        *calls.entry((call.operation.name, outcome.into())).or_default() += 1;
    }
    CaseResult {
        verdict,
        findings,
        calls,
        rules: judgement.exercised,
        attempts: 1,
        was_resent: judgement.saw_rare_delivery || history.iter().any(is_resent),
        wrote_after_resharding: writes_after_resharding(history),
        transcript: None,
        duration: Duration::ZERO,
    }
}

/// A resent record may be doubled or out of order, which any later step can see.
fn is_resent(call: &Call) -> bool {
    call.entries().any(|(_, result)| call.outcome.is_in_doubt() || has_failed(result))
}

fn writes_after_resharding(history: &[Call]) -> bool {
    let mut done = history.iter().filter(|call| call.outcome.reply().is_some()).map(|call| call.operation.name);
    done.any(|name| matches!(name, "SplitShard" | "MergeShards" | "UpdateShardCount"))
        && done.any(|name| name.starts_with("PutRecord"))
}

/// Whether a case failed on its expectations alone, after something that AWS may do at any time.
/// The invariants allow for all such things, so what they find needs no second look.
pub fn may_be_bad_luck(case: &Case, result: &CaseResult, history: &[Call], saw_subscription_end: bool) -> bool {
    let ([finding], Verdict::Fail) = (&result.findings[..], result.verdict) else { return false };
    let Some(step) = case.all_steps().find(|step| finding.rule.is_none() && Some(step.place) == finding.place) else {
        return false;
    };
    let last_step = history.last().and_then(|call| call.step);
    let mut in_step = history.iter().rev().take_while(|call| call.step == last_step);
    let is_short = |call: &Call| call.outcome.reply().is_some_and(|page| page["MillisBehindLatest"].as_i64() > Some(0));
    let is_throttled = |call: &Call| call.outcome.is_throttle();
    result.was_resent
        || match step.action {
            Action::Listen { .. } => saw_subscription_end || in_step.any(is_short),
            Action::Read { .. } | Action::Poll(_) | Action::Pages(..) => false,
            Action::Raw(_) if in_step.clone().any(|call| call.operation.name == "SubscribeToShard") => true,
            Action::Raw(_) => in_step.filter_map(|call| call.outcome.reply()).any(|reply| {
                reply["status"] == 500
                    || reply["body"]["MillisBehindLatest"].as_i64() > Some(0)
                    || reply["body"]["FailedRecordCount"].as_i64() > Some(0)
            }),
            Action::Burst(..) => in_step.any(is_throttled),
            _ => in_step.any(|call| is_short(call) || (is_throttled(call) && !step.retry)),
        }
}

pub const DEATH: &str = "the target stopped answering during this case";
pub const AFTER_DEATH: &str = "the target had stopped answering";

/// What to say of a case once the target is known to have died. One whose first failure was a
/// refused connection came too late to be the cause, unless no other was running.
pub fn death(case: &Case, history: &[Call], was_alone: bool) -> Stop {
    let first = history.iter().find_map(|call| match &call.outcome {
        Outcome::Broken(why) => Some((call, why.as_str())),
        Outcome::TimedOut => Some((call, "no reply before the deadline")),
        _ => None,
    });
    let Some((call, why)) = first.filter(|(_, why)| was_alone || !why.contains("refused")) else {
        return after_death();
    };
    let advice = if was_alone { "" } else { "; --launch or --jobs 1 shows which case causes it" };
    let finding = Finding::general(DEATH, format!("{} was in flight ({why}){advice}", call.operation.name));
    Stop::new(
        Verdict::Fail,
        Finding { place: call.step.map(|it| case.steps[it].place), is_general: !was_alone, ..finding },
    )
}

pub fn after_death() -> Stop {
    Stop::new(Verdict::Inconclusive, Finding::general(AFTER_DEATH, None))
}
