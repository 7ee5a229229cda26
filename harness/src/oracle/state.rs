//! Rules about a stream's control plane: its lifecycle, and that what was changed reads back.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Judgement;
use super::ledger::{Stream, described_dependent, handles_queue_records, is_closed, is_dependent, only_reads};
use super::rules::{LIFECYCLE, READ_BACK};
use super::writes::STRATEGY;
use crate::history::{Call, Role};
use crate::value::{abridge, items};

/// AWS's own waiters give up on a transition after this long, but resharding can take longer.
const DELETION_MS: i64 = 180_000;

const METRICS: [&str; 7] = [
    "IncomingBytes",
    "IncomingRecords",
    "IteratorAgeMilliseconds",
    "OutgoingBytes",
    "OutgoingRecords",
    "ReadProvisionedThroughputExceeded",
    "WriteProvisionedThroughputExceeded",
];

pub fn judge(stream: &Stream<'_>, history: &[Call], judgement: &mut Judgement) {
    let mut model = Model::default();
    let mut previous = None;
    for (index, call) in
        stream.calls.iter().map(|&index| (index, &history[index])).filter(|(_, call)| call.role == Role::Api)
    {
        if call.operation.name.starts_with("PutRecord")
            || handles_queue_records(call.operation.name)
            || matches!(call.operation.name, "GetRecords" | "GetShardIterator")
        {
            continue;
        }
        // The model follows one call at a time, and cannot tell what an unanswered change did.
        let changes = !only_reads(call.operation.name);
        let races = previous.is_some_and(|(other, other_changes)| call.follows <= other && (changes || other_changes));
        if races || (changes && call.outcome.is_in_doubt()) {
            return;
        }
        previous = Some((index, changes));
        if call.step.is_some() && call.outcome.description().is_some() {
            judgement.exercise(&[&LIFECYCLE, &READ_BACK]);
        }
        model.observe(call, &mut |rule, kind, detail| judgement.add(rule, index, kind, detail));
        if let Some(reply) = call.outcome.reply() {
            model.apply(call, reply);
        }
    }
}

type Report<'a> = dyn FnMut(&'static super::Rule, String, String) + 'a;

/// What accepted calls have made true. A setting that is not here is unknown.
#[derive(Default)]
struct Model<'h> {
    settings: BTreeMap<&'static str, Value>,
    /// By ARN, or none for the stream.
    tags: BTreeMap<Option<&'h str>, BTreeMap<&'h str, &'h str>>,
    policies: BTreeMap<Option<&'h str>, Value>,
    consumers: BTreeSet<&'h str>,
    /// Deregistered, and so allowed to be listed or not.
    leaving: BTreeSet<&'h str>,
    /// As first described.
    creation_time: Option<&'h Value>,
    seen_active: bool,
    /// Whether a change has been accepted since the stream was last seen ACTIVE.
    changing: bool,
    deleted_at_ms: Option<i64>,
}

/// The consumer, queue or channel that a call's `ResourceARN` names, if it does not name the stream.
fn resource(request: &Value) -> Option<&str> {
    request["ResourceARN"].as_str().filter(|arn| arn.contains("/consumer/") || is_dependent(arn))
}

fn tag_pairs(tags: &Value) -> impl Iterator<Item = (&str, &str)> {
    tags.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value.as_str().unwrap_or_default()))
}

fn metric_set(list: &Value) -> BTreeSet<&str> {
    let named = |metric: &&str| items(list).iter().any(|item| item == metric || item == "ALL");
    METRICS.into_iter().filter(named).collect()
}

impl<'h> Model<'h> {
    fn apply(&mut self, call: &'h Call, reply: &'h Value) {
        let (request, name) = (&call.request, call.operation.name);
        let open = self.settings.get("OpenShardCount").and_then(Value::as_i64);
        let metrics = self.settings.get("ShardLevelMetrics").cloned().unwrap_or_default();
        let (current, named) = (metric_set(&metrics), metric_set(&request["ShardLevelMetrics"]));
        let changed = match name {
            "CreateStream" => {
                self.tags.insert(None, tag_pairs(&request["Tags"]).collect());
                let mode = request["StreamModeDetails"]["StreamMode"]
                    .as_str()
                    .or(request["ShardCount"].as_i64().map(|_| "PROVISIONED"));
                vec![
                    ("OpenShardCount", request["ShardCount"].clone()),
                    ("StreamMode", json!(mode)),
                    ("RetentionPeriodHours", json!(24)),
                    ("EncryptionType", json!("NONE")),
                    ("MaxRecordSizeInKiB", request.get("MaxRecordSizeInKiB").cloned().unwrap_or(json!(1024))),
                    ("ShardLevelMetrics", json!([])),
                    (STRATEGY, request.get(STRATEGY).cloned().unwrap_or(json!("USER_PARTITION_KEY"))),
                ]
            }
            "SplitShard" => vec![("OpenShardCount", json!(open.map(|open| open + 1)))],
            "MergeShards" => vec![("OpenShardCount", json!(open.map(|open| open - 1)))],
            "UpdateShardCount" => vec![("OpenShardCount", request["TargetShardCount"].clone())],
            "UpdateStreamMode" => vec![
                ("StreamMode", request["StreamModeDetails"]["StreamMode"].clone()),
                ("OpenShardCount", Value::Null),
                (STRATEGY, Value::Null),
            ],
            "UpdateStreamRecordDistributionStrategy" => vec![(STRATEGY, request[STRATEGY].clone())],
            "IncreaseStreamRetentionPeriod" | "DecreaseStreamRetentionPeriod" => {
                vec![("RetentionPeriodHours", request["RetentionPeriodHours"].clone())]
            }
            "StartStreamEncryption" => vec![("EncryptionType", json!("KMS"))],
            "StopStreamEncryption" => vec![("EncryptionType", json!("NONE"))],
            "UpdateMaxRecordSize" => vec![("MaxRecordSizeInKiB", request["MaxRecordSizeInKiB"].clone())],
            "EnableEnhancedMonitoring" => vec![("ShardLevelMetrics", json!(&current | &named))],
            "DisableEnhancedMonitoring" => vec![("ShardLevelMetrics", json!(&current - &named))],
            _ => return self.apply_to_attachments(call, reply),
        };
        self.changing = true;
        self.settings.extend(changed);
    }

    fn apply_to_attachments(&mut self, call: &'h Call, reply: &'h Value) {
        let request = &call.request;
        match call.operation.name {
            "AddTagsToStream" | "TagResource" => {
                self.tags.entry(resource(request)).or_default().extend(tag_pairs(&request["Tags"]))
            }
            "RemoveTagsFromStream" | "UntagResource" => {
                self.tags
                    .entry(resource(request))
                    .or_default()
                    .retain(|key, _| !items(&request["TagKeys"]).iter().any(|it| it == key));
            }
            "PutResourcePolicy" => drop(self.policies.insert(resource(request), parse_policy(&request["Policy"]))),
            "DeleteResourcePolicy" => drop(self.policies.remove(&resource(request))),
            "RegisterStreamConsumer" => {
                self.consumers.extend(request["ConsumerName"].as_str());
                self.leaving.retain(|name| request["ConsumerName"] != *name);
                if let Some(arn) = reply["Consumer"]["ConsumerARN"].as_str() {
                    self.tags.insert(Some(arn), tag_pairs(&request["Tags"]).collect());
                    self.policies.remove(&Some(arn));
                }
            }
            "CreateQueue" | "CreateChannel" => {
                let tags = || tag_pairs(&request["Tags"]).collect();
                self.tags.extend(described_dependent(reply).map(|arn| (Some(arn), tags())));
            }
            "DeregisterStreamConsumer" => {
                let in_arn = || request["ConsumerARN"].as_str()?.rsplit('/').next()?.split(':').next();
                self.leaving.extend(request["ConsumerName"].as_str().or_else(in_arn));
            }
            "DeleteStream" => self.deleted_at_ms = self.deleted_at_ms.or(Some(call.end_ms)),
            "UpdateStreamWarmThroughput" => self.changing = true,
            _ => {}
        }
    }

    fn observe(&mut self, call: &'h Call, report: &mut Report<'_>) {
        let (request, name) = (&call.request, call.operation.name);
        if let Some(described) = call.outcome.description() {
            self.observe_status(call, described, report);
        } else if call.outcome.is_error("ResourceNotFoundException")
            && matches!(name, "DescribeStream" | "DescribeStreamSummary")
            && self.seen_active
            && self.deleted_at_ms.is_none()
        {
            report(
                &LIFECYCLE,
                "a stream vanished".into(),
                "it was ACTIVE, was not deleted, and is now not found".into(),
            );
        }
        let Some(reply) = call.outcome.reply().filter(|_| self.deleted_at_ms.is_none()) else { return };
        let mut compare = |what: &str, expected: Value, actual: Value| {
            if expected != actual {
                let detail =
                    format!("the calls so far make it {}, but it is {}", abridge(&expected, ""), abridge(&actual, ""));
                report(&READ_BACK, format!("{what} is not as it was left"), detail);
            }
        };
        match name {
            "DescribeStream" | "DescribeStreamSummary" if !self.changing => {
                for (setting, actual) in described_settings(call).into_iter().filter(|(_, actual)| !actual.is_null()) {
                    if let Some(expected) = self.settings.get(setting).filter(|expected| !expected.is_null()) {
                        compare(setting, expected.clone(), actual);
                    }
                }
            }
            "ListTagsForStream" | "ListTagsForResource" => {
                let text = |value: &'h Value| value.as_str().unwrap_or_default();
                let actual: BTreeMap<_, _> =
                    items(&reply["Tags"]).iter().map(|tag| (text(&tag["Key"]), text(&tag["Value"]))).collect();
                let mut expected = self.tags.get(&resource(request)).cloned().unwrap_or_default();
                let end = actual.keys().next_back().filter(|_| reply["HasMoreTags"] == true);
                expected
                    .retain(|key, _| *key > text(&request["ExclusiveStartTagKey"]) && end.is_none_or(|end| key <= end));
                compare("the tag set", json!(expected), json!(actual));
            }
            "GetResourcePolicy" => {
                // AWS may rewrite a policy's principals, so only its statement ids are compared.
                let ids = |policy: &Value| items(&policy["Statement"]).iter().map(|it| it["Sid"].clone()).collect();
                compare(
                    "the policy",
                    ids(self.policies.get(&resource(request)).unwrap_or(&Value::Null)),
                    ids(&parse_policy(&reply["Policy"])),
                );
            }
            "ListStreamConsumers" if request["NextToken"].is_null() && reply["NextToken"].is_null() => {
                let actual: BTreeSet<_> =
                    items(&reply["Consumers"]).iter().filter_map(|it| it["ConsumerName"].as_str()).collect();
                compare("the consumer list", json!(&self.consumers - &self.leaving), json!(&actual - &self.leaving));
            }
            _ => {}
        }
    }

    fn observe_status(&mut self, call: &Call, described: &'h Value, report: &mut Report<'_>) {
        let creation_time = &described["StreamCreationTimestamp"];
        if let Some(first) =
            self.creation_time.replace(creation_time).filter(|first| first.as_f64() != creation_time.as_f64())
        {
            report(
                &LIFECYCLE,
                "a stream's creation time changed".into(),
                format!("it was {first}, and is {creation_time}"),
            );
        }
        let status = described["StreamStatus"].as_str().unwrap_or_default();
        let long_deleted = self.deleted_at_ms.is_some_and(|at| call.start_ms > at + DELETION_MS);
        let fault = match status {
            _ if long_deleted => Some("minutes after DeleteStream"),
            "DELETING" if self.deleted_at_ms.is_none() => Some("with no DeleteStream"),
            "CREATING" if self.seen_active && self.changing => Some("after it was ACTIVE and changed"),
            _ => None,
        };
        if let Some(fault) = fault {
            report(&LIFECYCLE, format!("a stream is {status} {fault}"), String::new());
        }
        if status == "ACTIVE" {
            (self.seen_active, self.changing) = (true, false);
        }
    }
}

fn described_settings(call: &Call) -> Vec<(&'static str, Value)> {
    let Some(described) = call.outcome.description().filter(|described| described["StreamStatus"] == "ACTIVE") else {
        return Vec::new();
    };
    let lists_all = described["HasMoreShards"] == false && call.request["ExclusiveStartShardId"].is_null();
    let open = lists_all.then(|| items(&described["Shards"]).iter().filter(|shard| !is_closed(shard)).count());
    let metrics = described["EnhancedMonitoring"]
        .as_array()
        .map(|all| all.iter().flat_map(|it| metric_set(&it["ShardLevelMetrics"])).collect::<BTreeSet<_>>());
    let mut settings = ["RetentionPeriodHours", "EncryptionType", "MaxRecordSizeInKiB", STRATEGY]
        .map(|name| (name, described[name].clone()))
        .to_vec();
    settings.extend([
        ("OpenShardCount", described.get("OpenShardCount").cloned().unwrap_or(json!(open))),
        ("StreamMode", described["StreamModeDetails"]["StreamMode"].clone()),
        ("ShardLevelMetrics", json!(metrics)),
    ]);
    settings
}

fn parse_policy(text: &Value) -> Value {
    let mut policy: Value = text.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
    if let Some(single @ Value::Object(_)) = policy.get_mut("Statement") {
        *single = json!([single.take()]);
    }
    policy
}
