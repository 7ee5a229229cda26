//! What a case showed, without anything that belongs to the account, the region or the moment.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::history::Caller;
use crate::run::Run;
use crate::transcript::Line;
use crate::verdict::{CaseResult, Verdict};

/// Stands for a value that is not the same in every run.
pub const VARIES: &str = "<varies>";

/// A verdict and a transcript, as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observation {
    /// `inconclusive` if two runs disagreed.
    pub verdict: Verdict,
    /// The signatures of the findings.
    pub findings: Vec<String>,
    /// Each has `step`, and perhaps `request`, and `reply` or `error`.
    pub steps: Vec<Value>,
}

impl Observation {
    /// None if the case was skipped or inconclusive. The run must keep transcripts.
    pub fn of(result: &CaseResult, run: &Run) -> Option<Self> {
        let scrubber = Scrubber {
            caller: run.target().caller(),
            records_may_vary: result.was_resent || result.wrote_after_resharding,
        };
        let step = |Line { title, request, result }: &Line| {
            let mut step = json!({"step": title.trim_end(), "request": request});
            match result {
                Some(Ok(reply)) => step["reply"] = without_the_accounts_own(title, reply),
                Some(Err(error)) => step["error"] = error.clone(),
                None => {}
            }
            scrubber.value(&step, "")
        };
        (result.verdict == Verdict::Pass || result.verdict.is_failure()).then(|| Self {
            verdict: result.verdict,
            findings: result.findings.iter().map(|finding| scrubber.text(&finding.signature)).collect(),
            steps: result.transcript.iter().flat_map(|transcript| &transcript.0).map(step).collect(),
        })
    }

    /// Only what another run of the case also showed.
    pub fn agreeing_with(mut self, other: &Self) -> Self {
        self.findings.retain(|signature| other.findings.contains(signature));
        let is_sure = self.verdict == other.verdict && (self.verdict == Verdict::Pass || !self.findings.is_empty());
        let steps = self.steps.iter().zip(&other.steps).map(|(ours, theirs)| agreement(ours, theirs)).collect();
        Self { verdict: if is_sure { self.verdict } else { Verdict::Inconclusive }, steps, ..self }
    }
}

fn agreement(ours: &Value, theirs: &Value) -> Value {
    match (ours, theirs) {
        (Value::Object(a), Value::Object(b)) => {
            let agreed = |key| a.get(key).zip(b.get(key)).map_or(VARIES.into(), |(a, b)| agreement(a, b));
            a.keys().chain(b.keys()).map(|key| (key, agreed(key))).collect()
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).map(|(a, b)| agreement(a, b)).collect()
        }
        _ if ours == theirs => ours.clone(),
        _ => VARIES.into(),
    }
}

/// A result without the names of other streams, and without the account's quotas and commitments.
fn without_the_accounts_own(title: &str, result: &Value) -> Value {
    let mut result = result.clone();
    let is_raw = title.starts_with("raw");
    if is_raw && result["status"] == 200 && title != "raw SubscribeToShard" {
        // A reply in neither encoding may be a list of streams in any form.
        result.get_mut("text").filter(|text| **text != "").into_iter().for_each(|text| *text = VARIES.into());
    }
    let body = if is_raw { result.get_mut("body") } else { Some(&mut result) };
    if let Some(body) = body.and_then(Value::as_object_mut) {
        if body.contains_key("StreamNames") && !title.starts_with("pages") {
            body.retain(|key, _| key != "NextToken");
            body.values_mut().for_each(|value| *value = VARIES.into());
        } else if body.contains_key("ShardLimit") || body.contains_key("MinimumThroughputBillingCommitment") {
            body.values_mut().for_each(|value| *value = VARIES.into());
        }
    }
    result
}

struct Scrubber {
    caller: Caller,
    /// One record that is doubled or elsewhere shifts the rank of every later one.
    records_may_vary: bool,
}

/// Shard ids, which must be passed over; the account's figures in a refusal; and other numbers.
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"shardId-[0-9]+|(?<label>for the account: |\. Limit: )[0-9]+|[0-9]+").expect("a valid pattern")
});

impl Scrubber {
    fn text(&self, text: &str) -> String {
        let scrubbed = NUMBERS.replace_all(text, |found: &Captures<'_>| match found.name("label") {
            Some(label) => format!("{}<number>", label.as_str()),
            None if found[0] == self.caller.account => "<account>".into(),
            None => found[0].into(),
        });
        scrubbed.replace(&self.caller.region, "<region>")
    }

    fn value(&self, value: &Value, key: &str) -> Value {
        match value {
            _ if self.records_may_vary && matches!(key, "Records" | "FailedRecordCount" | "ShardId") => VARIES.into(),
            Value::String(text) if self.records_may_vary && text.contains(" #") => VARIES.into(),
            Value::String(text) => self.text(text).into(),
            Value::Array(list) => list.iter().map(|item| self.value(item, "")).collect(),
            Value::Object(map) => {
                let kept = map.iter().filter(|(name, item)| !(key.is_empty() && *name == "request" && item.is_null()));
                kept.map(|(key, item)| (self.text(key), self.value(item, key))).collect()
            }
            _ => value.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_account_is_scrubbed_from_a_finding_but_not_from_a_shard_id() {
        let caller = Caller { access_key: String::new(), account: "000000000012".into(), region: "eu-west-2".into() };
        let scrubber = Scrubber { caller, records_may_vary: false };
        let signature = "got arn:aws:kinesis:eu-west-2:000000000012:stream/s, shardId-000000000012";
        assert_eq!(scrubber.text(signature), "got arn:aws:kinesis:<region>:<account>:stream/s, shardId-000000000012");
    }
}
