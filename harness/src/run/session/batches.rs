//! Calls whose entries succeed or fail one by one, and bursts of calls. Each comes to one result.

use std::time::Duration;

use kinesis_emulator::api::Operation;
use serde_json::{Value, json};

use super::retry::{Backoff, THROTTLE_PATIENCE};
use super::{Policy, Session};
use crate::history::{ApiError, ENTRY_ERRORS, Outcome, SHARD_THROTTLED, has_failed};
use crate::value::items;

const ENTRY_PATIENCE: Duration = Duration::from_secs(10);

impl Session<'_> {
    /// Puts a batch, resending only the entries that fail, and gives the reply that one lucky call would have had.
    pub(super) async fn put_all(&self, operation: &'static Operation, request: &Value, policy: Policy<'_>) -> Outcome {
        let mut reply = match self.call_or_subscribe(operation, request, policy).await.0 {
            Outcome::Success(reply) => reply,
            other => return other,
        };
        let mut backoff = Backoff::new(100, 1000, THROTTLE_PATIENCE);
        let entries = items(&request["Records"]);
        loop {
            let results = items(&reply["Records"]);
            let failed: Vec<_> = (0..results.len()).filter(|&at| has_failed(&results[at])).collect();
            let will_stay = |&at: &usize| !ENTRY_ERRORS.iter().any(|code| results[at]["ErrorCode"] == *code);
            if failed.is_empty() || results.len() != entries.len() || failed.iter().any(will_stay) {
                return Outcome::Success(reply);
            }
            if !backoff.pause().await {
                let text = |member| results[failed[0]][member].as_str().map(String::from);
                return Outcome::Error(ApiError {
                    status: None,
                    kind: text("ErrorCode").unwrap_or_default(),
                    message: text("ErrorMessage"),
                });
            }
            let mut rest = request.clone();
            rest["Records"] = failed.iter().map(|&at| entries[at].clone()).collect();
            let outcome = self.call_or_subscribe(operation, &rest, policy).await.0;
            let Some(again) = outcome.reply() else { return outcome };
            failed.iter().zip(items(&again["Records"])).for_each(|(&at, result)| reply["Records"][at] = result.clone());
            reply["FailedRecordCount"] = again["FailedRecordCount"].clone();
        }
    }

    /// Makes a call that takes receipt handles, resending the entries that fail for a moment.
    pub(super) async fn dispose_of_all(
        &self,
        operation: &'static Operation,
        request: &Value,
        policy: Policy<'_>,
    ) -> Outcome {
        let is_passing = |failure: &Value| {
            matches!(failure["ErrorCode"].as_str(), Some("ThrottlingException" | "InternalFailureException"))
        };
        let (mut request, mut backoff) = (request.clone(), Backoff::new(40, 200, ENTRY_PATIENCE));
        let mut settled = [("Successful", Vec::new()), ("Failed", Vec::new())];
        loop {
            let mut reply = match self.call_or_subscribe(operation, &request, policy).await.0 {
                Outcome::Success(reply) => reply,
                other => return other,
            };
            let passing: Vec<_> =
                items(&reply["Failed"]).iter().filter(|it| is_passing(it)).map(|it| &it["ReceiptHandle"]).collect();
            let rest: Value = items(&request["Entries"])
                .iter()
                .filter(|it| passing.contains(&&it["ReceiptHandle"]))
                .cloned()
                .collect();
            if items(&rest).is_empty() || !backoff.pause().await {
                for (member, earlier) in settled.into_iter().filter(|(_, earlier)| !earlier.is_empty()) {
                    let list = reply.get_mut(member).and_then(Value::as_array_mut);
                    list.into_iter().for_each(|list| drop(list.splice(..0, earlier.clone())));
                }
                return Outcome::Success(reply);
            }
            request["Entries"] = rest;
            for (member, earlier) in &mut settled {
                earlier.extend(items(&reply[*member]).iter().filter(|it| !is_passing(it)).cloned());
            }
        }
    }

    /// Makes calls back to back, and counts the calls or records that got through.
    pub async fn burst(&self, operation: &'static Operation, requests: Vec<Value>, policy: Policy<'_>) -> Outcome {
        let (mut accepted, mut throttles) = (0, Vec::new());
        for request in &requests {
            match self.call(operation, request, policy).await {
                Outcome::Success(reply) if operation.name == "PutRecords" => {
                    let results = items(&reply["Records"]);
                    accepted += results.iter().filter(|result| !has_failed(result)).count();
                    let throttled = results.iter().filter(|result| result["ErrorCode"] == SHARD_THROTTLED);
                    throttles.extend(
                        throttled.map(|result| json!({"type": SHARD_THROTTLED, "message": result["ErrorMessage"]})),
                    );
                }
                Outcome::Success(_) => accepted += 1,
                Outcome::Error(error) if error.is_throttle() || error.is_limit() => throttles.push(error.to_value()),
                Outcome::Error(error) if error.is_server_fault() && !error.is_unsupported() && !self.is_exact => {}
                other => return other,
            }
        }
        let mut result = json!({"Accepted": accepted, "Throttled": throttles.len()});
        if let Some(first) = throttles.into_iter().next() {
            result["Throttle"] = first;
        }
        Outcome::Success(result)
    }
}
