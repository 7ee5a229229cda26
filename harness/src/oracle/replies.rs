//! Rules that one reply can break by itself.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Judgement;
use super::ledger::handles_queue_records;
use super::rules::{BATCH, ERROR_FORM, PAGE_SIZE, REPLY_SHAPE, THROTTLE_FORM};
use crate::history::{ApiError, Call, ENTRY_ERRORS, Outcome, Role, SHARD_THROTTLED, has_failed};
use crate::shapes::{Misfit, event_shape, reply_misfits};
use crate::value::items;

pub fn judge(history: &[Call], judgement: &mut Judgement) {
    for (index, call) in history.iter().enumerate().filter(|(_, call)| call.role != Role::Raw) {
        match &call.outcome {
            Outcome::Success(reply) => {
                judgement.exercise(&[&REPLY_SHAPE]);
                shape(index, call, reply, judgement);
                page_size(index, call, reply, judgement);
                if call.operation.name == "PutRecords" {
                    batch(index, call, reply, judgement);
                } else if call.request["Entries"].is_array() {
                    receipt_batch(index, call, reply, judgement);
                }
            }
            Outcome::Error(error) if !error.is_unsupported() => error_form(index, call, error, judgement),
            _ => {}
        }
    }
}

fn shape(index: usize, call: &Call, reply: &Value, judgement: &mut Judgement) {
    let misfits = match (call.role, call.operation.name) {
        (Role::Event(_), _) => reply_misfits(reply, event_shape()),
        (_, "SubscribeToShard") => Vec::new(),
        _ => reply_misfits(reply, call.operation.output),
    };
    // A wire fault explains the misfits that follow from it, and a misfit explains the SDK's refusal.
    match (call.wire_faults.first(), misfits.is_empty()) {
        (Some(fault), _) if misfits.is_empty() || !fault.starts_with("the SDK") => {
            judgement.add(&REPLY_SHAPE, index, fault.split(':').next().unwrap_or_default(), fault);
        }
        _ => {
            for Misfit { path, problem, constrained } in misfits {
                let detail = format!("{path} {problem}");
                match constrained {
                    // One malformed id shows in the replies of many operations.
                    Some(shape) => {
                        judgement.add_about(shape, &REPLY_SHAPE, index, "a value breaks its constraints", detail)
                    }
                    None => judgement.add(&REPLY_SHAPE, index, format!("{path} does not fit"), detail),
                }
            }
        }
    }
}

fn error_form(index: usize, call: &Call, error: &ApiError, judgement: &mut Judgement) {
    judgement.exercise(&[&ERROR_FORM, &THROTTLE_FORM][..1 + usize::from(error.is_throttle())]);
    let is_forbidden = error.kind.starts_with("AccessDenied") && error.status == Some(403);
    match (error.status, call.wire_faults.first()) {
        (_, Some(fault)) => judgement.add(&REPLY_SHAPE, index, format!("in an error, {fault}"), fault),
        (Some(400..500), _) if error.kind.starts_with("HTTP ") && error.status != Some(413) => {
            judgement.add(&ERROR_FORM, index, "an error has no type", format!("{} with no `__type`", error.kind));
        }
        (Some(400), _) if error.message.is_none() && call.operation.errors.contains(&&*error.kind) => {
            judgement.add_about("any call", &ERROR_FORM, index, "an error has no message", error.kind.clone());
        }
        (Some(status), _) if !matches!(status, 400 | 413 | 500..) && !is_forbidden => {
            judgement.add(
                &ERROR_FORM,
                index,
                format!("an error is HTTP {status}"),
                format!("{} came as HTTP {status}", error.kind),
            );
        }
        _ => {}
    }
    let proper = match call.operation.name {
        name if handles_queue_records(name) => "ThrottlingException",
        _ if call.request["DryRun"] == true && error.kind == "ThrottlingException" => return,
        "PutRecord" | "PutRecords" | "GetRecords" | "GetShardIterator" => SHARD_THROTTLED,
        _ => "LimitExceededException",
    };
    if error.is_throttle() && error.kind != proper {
        judgement.add(&THROTTLE_FORM, index, format!("a throttle is {}", error.kind), format!("AWS gives {proper}"));
    }
}

fn page_size(index: usize, call: &Call, reply: &Value, judgement: &mut Judgement) {
    let asked = call.request["Limit"].as_u64().or(call.request["MaxResults"].as_u64());
    let Some(limit) = asked.or(reply.get("QueueRecords").map(|_| 10)).filter(|&limit| limit > 0) else { return };
    judgement.exercise(&[&PAGE_SIZE]);
    let body = reply.get("StreamDescription").unwrap_or(reply);
    for list in [
        "Records",
        "Shards",
        "StreamNames",
        "StreamSummaries",
        "Consumers",
        "Tags",
        "QueueRecords",
        "QueueSummaries",
        "ChannelSummaries",
    ] {
        let count = items(&body[list]).len();
        if count as u64 > limit {
            judgement.add(
                &PAGE_SIZE,
                index,
                format!("{list} exceeds the limit"),
                format!("asked for {limit}, got {count}"),
            );
        }
    }
}

fn receipt_batch(index: usize, call: &Call, reply: &Value, judgement: &mut Judgement) {
    const CODES: [&str; 4] =
        ["ResourceNotFoundException", "InvalidArgumentException", "ThrottlingException", "InternalFailureException"];
    fn handles<'a>(lists: &[&'a Value]) -> BTreeSet<Option<&'a str>> {
        lists.iter().flat_map(|list| items(list)).map(|entry| entry["ReceiptHandle"].as_str()).collect()
    }
    judgement.exercise(&[&BATCH]);
    let (sent, successful, failed) = (&call.request["Entries"], &reply["Successful"], &reply["Failed"]);
    let results = items(successful).len() + items(failed).len();
    // A handle that is sent twice may be answered once.
    if handles(&[sent]) != handles(&[successful, failed]) || results > items(sent).len() {
        let detail = format!("{} entries, {results} results", items(sent).len());
        judgement.add(&BATCH, index, "the results are not one for each entry", detail);
    }
    for code in items(failed).iter().filter_map(|it| it["ErrorCode"].as_str()).filter(|code| !CODES.contains(code)) {
        judgement.add(&BATCH, index, "an entry failed with an unknown code", code);
    }
}

fn batch(index: usize, call: &Call, reply: &Value, judgement: &mut Judgement) {
    judgement.exercise(&[&BATCH]);
    let (sent, results) = (items(&call.request["Records"]).len(), items(&reply["Records"]));
    if results.len() != sent {
        judgement.add(
            &BATCH,
            index,
            "the results are not one for each record",
            format!("{sent} records, {} results", results.len()),
        );
    }
    let has = |result: &Value, members: [&str; 2]| members.map(|member| !result[member].is_null());
    for result in results {
        match (has(result, ["SequenceNumber", "ShardId"]), has(result, ["ErrorCode", "ErrorMessage"])) {
            ([true, true], [false, false]) => {}
            ([false, false], [true, true]) if ENTRY_ERRORS.iter().any(|code| result["ErrorCode"] == *code) => {}
            _ => judgement.add(&BATCH, index, "a result is neither a receipt nor a known error", result.to_string()),
        }
    }
    let failed = results.iter().filter(|result| has_failed(result)).count();
    if reply["FailedRecordCount"].as_u64().unwrap_or(0) != failed as u64 {
        let detail = format!("it is {}, and {failed} results are errors", reply["FailedRecordCount"]);
        judgement.add(&BATCH, index, "FailedRecordCount is wrong", detail);
    }
}
