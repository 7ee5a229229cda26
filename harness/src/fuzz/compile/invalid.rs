//! Requests that AWS is known to refuse, aimed at the stream as it now is. Where the evidence
//! gives the error's type, that is expected; elsewhere, any plausible one.

use serde_json::{Value, json};

use super::{Compiler, joined, shard_id};
use crate::fuzz::program::Pick;

const ARGUMENT: &[&str] = &["InvalidArgumentException"];
const VALIDATION: &[&str] = &["ValidationException"];
const EITHER: &[&str] = &["InvalidArgumentException", "ValidationException"];
const OVER_A_LIMIT: &[&str] = &["InvalidArgumentException", "ValidationException", "LimitExceededException"];
const NOT_FOUND: &[&str] = &["ResourceNotFoundException"];
const IN_USE: &[&str] = &["ResourceInUseException"];
const BLOCKED: &[&str] =
    &["ResourceInUseException", "InvalidArgumentException", "ValidationException", "LimitExceededException"];

type Refusal = (&'static str, Value, &'static [&'static str]);

impl Compiler {
    pub fn invalid(&mut self, pick: Pick) -> Option<()> {
        let refusals = [
            self.bad_records(),
            self.bad_reads(),
            self.bad_reshards(),
            self.bad_changes(),
            self.blocked_by_dependents(),
        ]
        .concat();
        let (operation, request, errors) = pick.of(&refusals)?;
        self.call(operation, request, json!({"error": if let [only] = errors { json!(only) } else { json!(errors) }}));
        Some(())
    }

    fn bad_records(&self) -> Vec<Refusal> {
        let good = json!({"PartitionKey": "a", "Data": {"$text": "refused"}});
        let with = |members| joined(good.clone(), members);
        let too_big = with(json!({"Data": {"$bytes": self.stream.max_record_kib * 1024 + 1}}));
        let beyond = with(json!({"ExplicitHashKey": "340282366920938463463374607431768211456"}));
        vec![
            ("PutRecord", joined(json!({"StreamName": "${name}-absent"}), good.clone()), NOT_FOUND),
            ("PutRecord", self.about(with(json!({"ExplicitHashKey": "not-a-number"}))), VALIDATION),
            ("PutRecord", self.about(with(json!({"PartitionKey": {"$repeat": "k", "times": 257}}))), EITHER),
            ("PutRecord", self.about(beyond.clone()), ARGUMENT),
            ("PutRecord", self.about(too_big.clone()), EITHER),
            ("PutRecords", self.about(json!({"Records": [good, too_big]})), EITHER),
            ("PutRecords", self.about(json!({"Records": [good, beyond]})), ARGUMENT),
            ("PutRecords", self.about(json!({"Records": {"$list": good, "times": 501}})), VALIDATION),
            ("PutRecords", self.about(json!({"Records": []})), VALIDATION),
        ]
    }

    fn bad_reads(&self) -> Vec<Refusal> {
        let iterator =
            |id, kind, more| self.about(joined(json!({"ShardId": shard_id(id), "ShardIteratorType": kind}), more));
        let mut refusals = vec![
            ("GetRecords", json!({"ShardIterator": "AAAAAAAAAAEgarbage00"}), ARGUMENT),
            ("GetShardIterator", iterator(999, "LATEST", json!({})), NOT_FOUND),
            ("ListShards", json!({"StreamName": "${name}-absent"}), NOT_FOUND),
        ];
        if let Some(&open) = self.stream.open().first() {
            refusals.extend([
                ("GetShardIterator", iterator(open, "AT_SEQUENCE_NUMBER", json!({})), ARGUMENT),
                ("GetShardIterator", iterator(open, "AT_TIMESTAMP", json!({})), ARGUMENT),
                ("GetShardIterator", iterator(open, "AT_TIMESTAMP", json!({"Timestamp": {"$now": "1h"}})), ARGUMENT),
            ]);
        }
        if let Some(consumer) = self.stream.consumers.first() {
            let arn = format!("${}.Consumer.ConsumerARN", consumer.name);
            refusals.push((
                "SubscribeToShard",
                json!({"ConsumerARN": arn, "ShardId": shard_id(999), "StartingPosition": {"Type": "LATEST"}}),
                NOT_FOUND,
            ));
        }
        refusals
    }

    fn bad_reshards(&self) -> Vec<Refusal> {
        let (stream, count) = (&self.stream, self.stream.open_shards);
        let split = |id, at: u128| {
            (
                "SplitShard",
                self.about(json!({"ShardToSplit": shard_id(id), "NewStartingHashKey": at.to_string()})),
                ARGUMENT,
            )
        };
        let merge = |lower, upper, errors| {
            (
                "MergeShards",
                self.about(json!({"ShardToMerge": shard_id(lower), "AdjacentShardToMerge": shard_id(upper)})),
                errors,
            )
        };
        let scale = |target, errors| {
            (
                "UpdateShardCount",
                self.about(json!({"TargetShardCount": target, "ScalingType": "UNIFORM_SCALING"})),
                errors,
            )
        };
        if stream.on_demand {
            return vec![scale(count + 1, EITHER); 4];
        }
        let mut refusals = vec![scale(2 * count + 1, ARGUMENT)];
        refusals.extend((count >= 4).then(|| scale(count / 2 - 1, OVER_A_LIMIT)));
        let mut open = stream.open();
        open.sort_by_key(|&id| stream.shards[id].start);
        if let Some(&first) = open.first() {
            refusals.extend([split(first, 0), merge(first, first, ARGUMENT), merge(first, 999, NOT_FOUND)]);
            refusals.extend(open.get(2).map(|&third| merge(first, third, ARGUMENT)));
        }
        if let Some((id, closed)) = stream.shards.iter().enumerate().find(|(_, shard)| !shard.is_open) {
            // More than once, since a program seldom gets here.
            refusals.extend(std::iter::repeat_n(split(id, closed.start.midpoint(closed.end)), 6));
        }
        refusals
    }

    /// More than once each, since a program seldom gets here.
    fn blocked_by_dependents(&self) -> Vec<Refusal> {
        let (stream, delete) = (&self.stream, self.about(json!({"EnforceConsumerDeletion": true})));
        let refusals = match stream.queues.first() {
            Some(queue) => vec![
                ("DeleteStream", delete, IN_USE),
                (
                    "UpdateStreamMode",
                    json!({"StreamARN": stream.arn(), "StreamModeDetails": {"StreamMode": "PROVISIONED"}}),
                    BLOCKED,
                ),
                (
                    "CreateQueue",
                    json!({"QueueName": queue.name, "StreamConfigurationList": [{"StreamARN": stream.arn()}]}),
                    BLOCKED,
                ),
            ],
            None if stream.has_dependents() => vec![("DeleteStream", delete, BLOCKED); 3],
            None => Vec::new(),
        };
        std::iter::repeat_n(refusals, 8).flatten().collect()
    }

    fn bad_changes(&self) -> Vec<Refusal> {
        let (stream, hours) = (&self.stream, self.stream.retention_hours);
        let retention =
            |operation, hours: u64, errors| (operation, self.about(json!({"RetentionPeriodHours": hours})), errors);
        let mut refusals = vec![
            ("CreateStream", json!({"StreamName": stream.name, "ShardCount": 1}), IN_USE),
            ("CreateStream", json!({"StreamName": "${name} x", "ShardCount": 1}), VALIDATION),
            ("DeleteStream", json!({"StreamName": "${name}-absent"}), NOT_FOUND),
            ("DescribeStreamSummary", json!({"StreamName": "${name}-absent"}), NOT_FOUND),
            ("DescribeStreamConsumer", json!({"StreamARN": stream.arn(), "ConsumerName": "absent"}), NOT_FOUND),
            ("AddTagsToStream", self.about(json!({"Tags": {"$map": {"k${i}": "v"}, "times": 51}})), OVER_A_LIMIT),
            ("UpdateMaxRecordSize", json!({"StreamARN": stream.arn(), "MaxRecordSizeInKiB": 10_241}), EITHER),
            retention("DecreaseStreamRetentionPeriod", 23, ARGUMENT),
            retention("DecreaseStreamRetentionPeriod", hours + 1, EITHER),
            retention("IncreaseStreamRetentionPeriod", hours - 1, ARGUMENT),
            retention("IncreaseStreamRetentionPeriod", 8761, EITHER),
        ];
        // A target that accepted this would be a long time about it.
        let huge = (
            "CreateStream",
            json!({"StreamName": "${name}-huge", "ShardCount": 20_001}),
            &["LimitExceededException"][..],
        );
        refusals.extend(self.virtual_clock.then_some(huge));
        if let Some(consumer) = stream.consumers.first() {
            let again =
                ("RegisterStreamConsumer", json!({"StreamARN": stream.arn(), "ConsumerName": consumer.name}), IN_USE);
            refusals.extend(std::iter::repeat_n([again, ("DeleteStream", self.about(json!({})), IN_USE)], 3).flatten());
        }
        refusals
    }
}
