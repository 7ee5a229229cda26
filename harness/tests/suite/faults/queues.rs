//! Faults in queues.

use serde_json::{Value, json};

use super::call::Call;
use super::edit::Edit;
use super::{Fault, fault};

const RECEIVE: &str = "ReceiveQueueRecords";
const TIMEOUT: &str = "VisibilityTimeoutSeconds";

pub fn faults() -> Vec<Fault> {
    [control_plane(), deliveries(), visibility(), dead_letters()].into_iter().flatten().collect()
}

/// Answers that every entry succeeded, having done nothing.
fn pretend(call: &mut Call<'_>) {
    let handles: Value =
        call.input.items("Entries").iter().map(|it| json!({"ReceiptHandle": it["ReceiptHandle"]})).collect();
    call.answer(json!({"Successful": handles, "Failed": []}));
}

/// Passes the handles of the records just received to another operation.
fn dispose_of_received(call: &mut Call<'_>, operation: &str, is_chosen: fn(usize, &Value) -> bool) {
    let records = call.reply().output.items("QueueRecords").to_vec();
    for (_, record) in records.iter().enumerate().filter(|(at, record)| is_chosen(*at, record)) {
        let entry = json!({"ReceiptHandle": record["ReceiptHandle"], TIMEOUT: 0});
        call.ask(operation, &json!({"QueueARN": call.input["QueueARN"], "Entries": [entry]}));
    }
}

fn control_plane() -> Vec<Fault> {
    vec![
        fault("a queue is ACTIVE at once", "queues/lifecycle/create")
            .reply("CreateQueue", |it| it.map_text("QueueStatus", |_| "ACTIVE".into())),
        fault(
            "a queue starts at the oldest record by default",
            "queues/positions/skips-earlier-records/default queue-delivers-what-was-written",
        )
        .request("CreateQueue", |it| {
            it.list("StreamConfigurationList", |sources| {
                for source in sources.iter_mut().filter(|source| !source.has("StartingPosition")) {
                    source.set("StartingPosition", json!({"Type": "TRIM_HORIZON"}));
                }
            })
        }),
        fault("a queue's starting position is ignored", "queues/positions/from-the-oldest/long-ago")
            .ignoring("CreateQueue", "StartingPosition"),
        fault("a queue's tags are dropped at creation", "queues/lifecycle/tags changes-read-back")
            .ignoring("CreateQueue", "Tags"),
        fault("UpdateQueue ignores the dead-letter configuration", "queues/lifecycle/update/dead-letters")
            .ignoring("UpdateQueue", "DeadLetterConfiguration"),
        fault("creating a queue twice succeeds", "queues/refusals/name-in-use")
            .excusing("CreateQueue", "ResourceInUse"),
        fault("DeleteQueue does nothing", "queues/lifecycle/delete").on("DeleteQueue", |call| call.answer(json!({}))),
        fault("ListQueues ignores its filter", "queues/listing/by-stream").ignoring("ListQueues", "StreamFilter"),
        fault("ListQueues ignores MaxResults", "queues/listing/pages limit-caps-page")
            .ignoring("ListQueues", "MaxResults"),
        fault("QueueCount is always zero", "queues/stream/counted-apart-from-consumers")
            .reply("DescribeStreamSummary", |it| it.map_integer("QueueCount", |_| 0)),
        fault("a stream with a queue can be deleted", "queues/stream/blocks-deletion").on("DeleteStream", |call| {
            if call.summary()["QueueCount"].as_i64() > Some(0) {
                call.answer(json!({}));
            }
        }),
        fault("a stream with a queue can become provisioned", "queues/stream/blocks-provisioned-mode")
            .excusing("UpdateStreamMode", "ResourceInUse"),
    ]
}

fn deliveries() -> Vec<Fault> {
    vec![
        fault("a queue drops the last record of a batch", "queues/receiving/every-shard queue-loses-no-record").on(
            RECEIVE,
            |call| {
                dispose_of_received(call, "AcknowledgeQueueRecords", |at, _| at == 9);
                call.reply().output.list("QueueRecords", |records| records.truncate(9));
            },
        ),
        fault("a receive ignores Limit", "queues/receiving/limit limit-caps-page").ignoring(RECEIVE, "Limit"),
        fault("a queue's records have no key", "queues/receiving/record queue-delivers-what-was-written")
            .omitting(RECEIVE, "PartitionKey"),
        fault(
            "a record's id changes with each delivery",
            "queues/visibility/redelivered/no-timeout queue-delivers-what-was-written",
        )
        .on(RECEIVE, |call| {
            let serial = call.count("receives");
            call.reply().output.map_text("RecordId", |id| format!("{id}{serial}"));
        }),
        fault("a record's id is a hash of its content", "queues/receiving/twins").reply(RECEIVE, |it| {
            it.list("QueueRecords", |records| {
                records
                    .iter_mut()
                    .for_each(|it| it.set("RecordId", crc32fast::hash(it.text("Data").as_bytes()).to_string()))
            })
        }),
        fault("ReceiveCount starts at zero", "queues/receiving/record deliveries-are-counted")
            .reply(RECEIVE, |it| it.map_integer("ReceiveCount", |count| count - 1)),
        fault(
            "FirstReceiveTimestamp is that of the latest receive",
            "queues/dead-letters/after-the-receive-count deliveries-are-counted",
        )
        .on(RECEIVE, |call| {
            let now = call.now_ms as f64 / 1000.0;
            call.reply().output.map_time("FirstReceiveTimestamp", |_| now.into());
        }),
        fault(
            "an empty receive returns at once",
            "queues/receiving/waits-when-empty/two-seconds receives-wait-for-records",
        )
        .on(RECEIVE, |call| {
            if call.reply().output.is_null() {
                call.answer(json!({"QueueRecords": []}));
            }
        }),
        fault(
            "a receive waits one second by default",
            "queues/receiving/waits-when-empty/by-default receives-wait-for-records",
        )
        .request(RECEIVE, |it| it.set("WaitTimeSeconds", it.get("WaitTimeSeconds").cloned().unwrap_or(json!(1)))),
    ]
}

fn visibility() -> Vec<Fault> {
    vec![
        fault("a record in flight stays visible", "queues/visibility/hidden-in-flight in-flight-records-are-hidden")
            .request(RECEIVE, |it| it.set(TIMEOUT, 0)),
        fault(
            "receiving a record acknowledges it",
            "queues/visibility/redelivered/timeout-of-the-queue queue-loses-no-record",
        )
        .on(RECEIVE, |call| dispose_of_received(call, "AcknowledgeQueueRecords", |_, _| true)),
        fault(
            "a receive's own timeout is ignored",
            "queues/visibility/receive-outlasts-the-queue in-flight-records-are-hidden",
        )
        .ignoring(RECEIVE, TIMEOUT),
        fault("acknowledging does nothing", "queues/visibility/acknowledged in-flight-records-are-hidden")
            .on("AcknowledgeQueueRecords", pretend),
        fault(
            "only the first entry is acknowledged",
            "queues/visibility/only-what-is-acknowledged batch-results-line-up",
        )
        .request("AcknowledgeQueueRecords", |it| it.list("Entries", |entries| entries.truncate(1))),
        fault("a timeout cannot be extended", "queues/visibility/extended in-flight-records-are-hidden").on(
            "UpdateQueueRecordsVisibility",
            |call| {
                if call.input["Entries"][0][TIMEOUT] != 0 {
                    pretend(call);
                }
            },
        ),
        fault("a timeout of zero is taken for none given", "queues/visibility/shortened/to-zero queue-loses-no-record")
            .on("UpdateQueueRecordsVisibility", |call| {
                if call.input["Entries"][0][TIMEOUT] == 0 {
                    pretend(call);
                }
            }),
    ]
}

/// A queue whose limit is off by some receives, although it is described as it was asked for.
fn miscounting(name: &'static str, caught_by: &'static str, error: i64) -> Fault {
    fault(name, caught_by)
        .on("CreateQueue UpdateQueue", move |call| {
            call.input.map_integer("MaxReceiveCount", |count| (count + error).max(1))
        })
        .on("CreateQueue UpdateQueue DescribeQueue", move |call| {
            call.reply().output.map_integer("MaxReceiveCount", |count| count - error)
        })
}

fn dead_letters() -> Vec<Fault> {
    vec![
        miscounting(
            "a record is a dead letter one receive too late",
            "queues/dead-letters/after-the-receive-count dead-letters-follow-the-receive-count",
            1,
        ),
        miscounting(
            "a record is a dead letter one receive too soon",
            "queues/dead-letters/after-the-receive-count queue-loses-no-record",
            -1,
        ),
        fault("dead letters are discarded", "queues/dead-letters/after-the-receive-count queue-loses-no-record").on(
            "ReceiveDeadLetterQueueRecords",
            |call| {
                dispose_of_received(call, "AcknowledgeDeadLetterQueueRecords", |_, _| true);
                call.resend();
            },
        ),
        fault(
            "dead letters are received from among the ordinary records",
            "queues/dead-letters/turned-off dead-letters-follow-the-receive-count",
        )
        .on("ReceiveDeadLetterQueueRecords", |call| {
            let ordinary = call.ask(RECEIVE, &call.input);
            if ordinary.has("QueueRecords") {
                call.answer(ordinary);
            }
        }),
        fault(
            "a dead letter in flight stays visible",
            "queues/dead-letters/comes-again/timed-out in-flight-records-are-hidden",
        )
        .on("ReceiveDeadLetterQueueRecords", |call| {
            if call.count("dead-letter receives") <= 2 {
                dispose_of_received(call, "UpdateDeadLetterQueueRecordsVisibility", |_, _| true);
            }
        }),
        fault(
            "acknowledging a dead letter does nothing",
            "queues/dead-letters/settled/acknowledged in-flight-records-are-hidden",
        )
        .on("AcknowledgeDeadLetterQueueRecords", pretend),
        fault(
            "a dead letter's timeout cannot be changed",
            "queues/dead-letters/settled/extended in-flight-records-are-hidden",
        )
        .on("UpdateDeadLetterQueueRecordsVisibility", pretend),
        fault("restoring a dead letter discards it", "queues/dead-letters/restored queue-loses-no-record")
            .on("RestoreDeadLetterQueueRecords", |call| {
                call.answer(call.ask("AcknowledgeDeadLetterQueueRecords", &call.input))
            }),
    ]
}
