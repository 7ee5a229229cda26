//! The operations on queues. Each follows a record written for the purpose; what happens to all the
//! others meanwhile is the invariants' business.

use serde_json::{Value, json};

use super::{Compiler, joined};
use crate::fuzz::program::{Fate, Pick};

const MAX_QUEUES: usize = 3;
/// Long enough for the next step to use the receipt.
const HOLD_SECONDS: usize = 30;

#[derive(Clone)]
pub struct Queue {
    /// A reference to it.
    pub arn: String,
    pub name: String,
    /// None if dead-letter handling is off.
    max_receives: Option<usize>,
}

fn attributes(settings: Pick) -> (Value, Option<usize>) {
    let max_receives = settings.among([Some(1), Some(2), Some(2), Some(3), None]);
    let kind = if max_receives.is_some() { "BUILT_IN" } else { "NONE" };
    let dead_letters = joined(json!({"TargetType": kind}), json!({"MaxReceiveCount": max_receives}));
    let timeout = Pick(settings.0 / 5).among([2, 30, 600]);
    (json!({"VisibilityTimeoutSeconds": timeout, "DeadLetterConfiguration": dead_letters}), max_receives)
}

impl Compiler {
    pub fn create_queue(&mut self, settings: Pick, position: Pick) -> Option<Queue> {
        (self.stream.queues.len() < MAX_QUEUES).then(|| self.be_on_demand())??;
        let start = position.among([
            json!(null),
            json!({"Type": "TRIM_HORIZON"}),
            json!({"Type": "TRIM_HORIZON"}),
            json!({"Type": "AT_TIMESTAMP", "Timestamp": {"$now": "-30days"}}),
            json!({"Type": "AT_TIMESTAMP", "Timestamp": {"$now": "-2s"}}),
        ]);
        let (binding, (attributes, max_receives)) = (self.fresh("q"), attributes(settings));
        let queue = Queue {
            arn: format!("${binding}.QueueDescription.QueueARN"),
            name: format!("${{name}}-{binding}"),
            max_receives,
        };
        let source = joined(json!({"StreamARN": self.stream.arn()}), json!({"StartingPosition": start}));
        let request =
            json!({"QueueName": queue.name, "StreamConfigurationList": [source], "QueueAttributes": attributes});
        let tags = json!({"Tags": (position.0 >= 128).then(|| json!({"team": binding}))});
        self.call(
            "CreateQueue",
            joined(request, tags),
            json!({"as": binding, "expect": {"QueueDescription": {"QueueStatus": "CREATING"}}}),
        );
        self.await_queue(&queue, attributes);
        self.stream.queues.push(queue.clone());
        Some(queue)
    }

    fn await_queue(&mut self, queue: &Queue, attributes: Value) {
        let source = json!({"StreamARN": self.stream.arn(), "StartingPosition": {"Timestamp": "$any"}});
        let expect =
            json!({"QueueName": queue.name, "StreamConfigurationList": [source], "QueueAttributes": attributes});
        self.steps.push(json!({"active": queue.arn, "expect": {"QueueDescription": expect}}));
    }

    fn some_queue(&mut self, pick: Pick) -> Option<Queue> {
        pick.of(&self.stream.queues).or_else(|| self.create_queue(pick, Pick(pick.0 / 3)))
    }

    pub fn manage_queue(&mut self, pick: Pick, change: Pick) -> Option<()> {
        let queue = self.some_queue(pick)?;
        let index = self.stream.queues.iter().position(|it| it.arn == queue.arn)?;
        match Pick(change.0 / 16).below(4)? {
            0 => self.delete_queue(index),
            1 => {
                let names = self.stream.queues.iter().map(|it| it.name.clone()).collect();
                self.list_dependents("Queue", names, change);
                self.call("ListTagsForResource", json!({"ResourceARN": queue.arn}), json!({}));
            }
            _ => {
                let (attributes, max_receives) = attributes(change);
                self.call("UpdateQueue", json!({"QueueARN": queue.arn, "QueueAttributes": attributes}), json!({}));
                self.await_queue(&queue, attributes);
                self.stream.queues[index].max_receives = max_receives;
            }
        }
        Some(())
    }

    pub fn delete_queue(&mut self, index: usize) {
        let queue = self.stream.queues.remove(index);
        self.delete_dependent("Queue", &queue.arn);
    }

    pub fn consume(&mut self, pick: Pick, fate: Fate, page: Pick) -> Option<()> {
        // Over a real clock, a backlog could outlast the timeouts that these steps count on.
        let queue = (self.virtual_clock || !self.stream.is_crowded).then(|| self.some_queue(pick))??;
        let (name, record) = self.record("job", None);
        self.call("PutRecord", self.about(record), json!({}));
        let limit = page.among([None, None, Some(1), Some(3)]).filter(|_| !self.stream.is_crowded);
        let job =
            Job { from: joined(json!({"QueueARN": queue.arn}), json!({"Limit": limit})), data: json!({"$text": name}) };
        let may_return = queue.max_receives != Some(1);
        match fate {
            Fate::Drained => {
                self.steps.push(json!({"receive": {"from": job.from, "through": job.data, "acknowledge": true}}));
            }
            Fate::Left => {
                self.steps.push(json!({"receive": {"from": job.from, "through": job.data}}));
                if self.virtual_clock {
                    // With the default wait, which is too short to outlast any handle.
                    self.call("ReceiveQueueRecords", job.from.clone(), json!({}));
                }
            }
            Fate::TimesOut => {
                self.take(&job, ORDINARY, 1);
                may_return.then(|| self.take(&job, ORDINARY, HOLD_SECONDS));
            }
            Fate::Extended => {
                let handle = self.take(&job, ORDINARY, if self.virtual_clock { 1 } else { HOLD_SECONDS });
                self.dispose("UpdateQueueRecordsVisibility", &job, &handle, Some(100));
            }
            Fate::Acknowledged => {
                let handle = self.take(&job, ORDINARY, if self.virtual_clock { 1 } else { HOLD_SECONDS });
                self.dispose("AcknowledgeQueueRecords", &job, &handle, None);
            }
            Fate::Poison { afterwards } => self.poison(&job, queue.max_receives, afterwards),
        }
        self.linger(&job, ORDINARY);
        Some(())
    }

    /// Hands a record back until it is a dead letter, and then deals with that.
    fn poison(&mut self, job: &Job, max_receives: Option<usize>, afterwards: Pick) {
        for _ in 0..max_receives.unwrap_or(7) {
            let handle = self.take(job, ORDINARY, HOLD_SECONDS);
            self.dispose("UpdateQueueRecordsVisibility", job, &handle, Some(0));
        }
        if max_receives.is_some() {
            self.linger(job, ORDINARY);
            let handle = self.take(job, DEAD_LETTERS, if self.virtual_clock { 1 } else { HOLD_SECONDS });
            match afterwards.0 % 3 {
                0 => self.dispose("AcknowledgeDeadLetterQueueRecords", job, &handle, None),
                1 => self.dispose("UpdateDeadLetterQueueRecordsVisibility", job, &handle, Some(100)),
                _ => {
                    self.dispose("RestoreDeadLetterQueueRecords", job, &handle, None);
                    self.take(job, ORDINARY, HOLD_SECONDS);
                }
            }
        }
        self.linger(job, DEAD_LETTERS);
    }

    /// Receives until the job comes, and gives a reference to its receipt handle.
    fn take(&mut self, job: &Job, dead_letters: Option<bool>, timeout_seconds: usize) -> String {
        let (name, from) =
            (self.fresh("got"), joined(job.from.clone(), json!({"VisibilityTimeoutSeconds": timeout_seconds})));
        let receive = joined(json!({"from": from, "through": job.data}), json!({"dead_letters": dead_letters}));
        self.steps.push(json!({"receive": receive, "as": name}));
        format!("${name}.QueueRecords.-1.ReceiptHandle")
    }

    /// Receives for a while, so that the invariants see what comes and what does not.
    fn linger(&mut self, job: &Job, dead_letters: Option<bool>) {
        let seconds = if self.virtual_clock { 2 } else { 1 };
        let receive =
            joined(json!({"from": job.from, "for": format!("{seconds}s")}), json!({"dead_letters": dead_letters}));
        self.steps.push(json!({"receive": receive}));
        self.pass(seconds);
    }

    fn dispose(&mut self, operation: &str, job: &Job, handle: &str, timeout_seconds: Option<usize>) {
        let entry = joined(json!({"ReceiptHandle": handle}), json!({"VisibilityTimeoutSeconds": timeout_seconds}));
        // Now and then beside a made-up handle. That it fails alone is assumed, and so asked only in process.
        let stranger = (self.virtual_clock && self.names.is_multiple_of(3))
            .then(|| joined(entry.clone(), json!({"ReceiptHandle": "AAAA"})));
        let entries: Value = stranger.into_iter().chain([entry]).collect();
        let request = json!({"QueueARN": job.from["QueueARN"], "Entries": entries});
        self.call(operation, request, json!({"expect": {"Successful": {"$len": 1}}}));
    }
}

/// The value of a step's `dead_letters`.
const ORDINARY: Option<bool> = None;
const DEAD_LETTERS: Option<bool> = Some(true);

/// A record that is followed through a queue.
struct Job {
    /// The request that receives it.
    from: Value,
    data: Value,
}
