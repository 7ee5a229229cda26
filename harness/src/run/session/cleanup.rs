//! Keeps track of the streams a session may have made, and deletes those that are surely its own,
//! with their queues and channels.

use std::collections::BTreeMap;
use std::time::Duration;

use kinesis_emulator::api::Operation;
use serde_json::{Value, json};

use super::{Policy, Session};
use crate::history::{Caller, Outcome};
use crate::scenario::Paging;
use crate::shapes::{operation, request_misfits};
use crate::value::items;

/// How long a stream may stay too busy to be deleted.
const BUSY_PATIENCE: Duration = Duration::from_secs(120);
/// How long an unanswered CreateStream may take to land.
const LATE_PATIENCE: Duration = Duration::from_secs(5);

pub type Creations = BTreeMap<(Caller, String), Creation>;

/// What is known of the CreateStream calls for one name, in order of how much it calls for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Creation {
    Refused,
    /// Answered with a 5xx or a broken connection.
    InDoubt,
    /// Not answered, so it may yet take effect.
    Unanswered,
    Made,
}

impl Creation {
    pub fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Success(_) => Self::Made,
            Outcome::TimedOut => Self::Unanswered,
            _ if outcome.is_in_doubt() => Self::InDoubt,
            _ => Self::Refused,
        }
    }
}

/// The streams that may exist, for when none can be deleted.
pub fn abandoned(streams: &Creations) -> Vec<String> {
    streams.iter().filter(|(_, creation)| **creation != Creation::Refused).map(|((_, name), _)| name.clone()).collect()
}

impl Session<'_> {
    /// Notes a stream before it is asked for, so that a call cut short leaves nothing unknown. The
    /// result takes the answer.
    pub fn note_creation(&self, operation: &Operation, request: &Value) -> impl FnOnce(Creation) {
        let name = request["StreamName"].as_str().filter(|_| operation.name == "CreateStream");
        let key = name.map(|name| (self.caller.borrow().clone(), name.to_owned()));
        let before = key.as_ref().and_then(|key| self.created.borrow().get(key).copied()).unwrap_or(Creation::Refused);
        let note = move |now: Creation| self.created.borrow_mut().extend(key.clone().map(|key| (key, now.max(before))));
        note(Creation::Unanswered);
        note
    }

    /// Deletes these streams, and names those that may be left. `prefix` begins the run's own names.
    pub async fn delete(&self, streams: Creations, prefix: &str) -> Vec<String> {
        let mut left_behind = Vec::new();
        for ((caller, name), creation) in streams.into_iter().filter(|(_, creation)| *creation != Creation::Refused) {
            self.caller.replace(caller);
            // Without an answer, a name that is not the run's may be somebody else's stream.
            if !((creation == Creation::Made || name.starts_with(prefix)) && self.delete_one(&name, creation).await) {
                left_behind.push(name);
            }
        }
        left_behind
    }

    async fn delete_one(&self, name: &str, creation: Creation) -> bool {
        let (delete, request) =
            (operation("DeleteStream"), json!({"StreamName": name, "EnforceConsumerDeletion": true}));
        let is_absent = |outcome: &Outcome| outcome.is_error("ResourceNotFoundException");
        if creation == Creation::Unanswered {
            let (describe, request) = (operation("DescribeStreamSummary"), json!({"StreamName": name}));
            if is_absent(&self.poll(describe, &request, LATE_PATIENCE, Policy::PATIENT, |it| !is_absent(it)).await) {
                return false;
            }
        }
        // AWS may not yet find a stream that it has only just made.
        let is_new = creation == Creation::Made && self.gate.as_ref().is_some_and(|gate| gate.is_paying_for(name));
        let mut outcome =
            self.poll(delete, &request, LATE_PATIENCE, Policy::PATIENT, |it| !is_new || !is_absent(it)).await;
        if outcome.is_refusal() && !is_absent(&outcome) {
            // The error that a channel gives is not documented.
            let had_dependents = self.delete_dependents(name).await;
            let is_busy = |it: &Outcome| {
                it.is_error("ResourceInUseException") || (had_dependents && it.error().is_some() && !is_absent(it))
            };
            outcome = self.poll(delete, &request, BUSY_PATIENCE, Policy::PATIENT, |it| !is_busy(it)).await;
        }
        let never_existed = creation != Creation::Made && !request_misfits(&request, delete.input).is_empty();
        outcome.reply().is_some() || is_absent(&outcome) || never_existed
    }

    /// Deletes a stream's queues and channels, and says whether it had any.
    async fn delete_dependents(&self, name: &str) -> bool {
        let described =
            self.call(operation("DescribeStreamSummary"), &json!({"StreamName": name}), Policy::PATIENT).await;
        let Some(stream) = described.description() else { return false };
        let (arn, mut had_any) = (&stream["StreamARN"], false);
        let may_have = |noun: &&str| {
            stream[format!("{noun}Count")].as_u64() > Some(0)
                || self.history().iter().any(|call| call.operation.name.strip_prefix("Create") == Some(noun))
        };
        for noun in ["Queue", "Channel"].into_iter().filter(may_have) {
            let (paging, filter) = (Paging::of(&format!("List{noun}s")), json!({"StreamFilter": [{"StreamARN": arn}]}));
            let Ok(Outcome::Success(listed)) = self.pages(paging, filter, name, Policy::PATIENT).await else {
                continue;
            };
            // A target that ignores the filter lists other people's too.
            for summary in items(&listed[paging.lists[0]]).iter().filter(|it| it["Streams"][0]["StreamARN"] == *arn) {
                let (delete, member) = (operation(&format!("Delete{noun}")), format!("{noun}ARN"));
                let is_free = |it: &Outcome| it.error().is_none_or(|error| error.kind == "ResourceNotFoundException");
                self.poll(delete, &json!({&member: summary[&member]}), BUSY_PATIENCE, Policy::PATIENT, is_free).await;
                had_any = true;
            }
        }
        had_any
    }
}
