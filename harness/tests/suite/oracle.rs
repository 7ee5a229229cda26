//! Tiny histories: each anomaly has a name, and what AWS may legally do has none.

use kinesis_conformance::history::{ApiError, Call, Caller, Outcome, Role};
use kinesis_conformance::oracle::{self, Timing};
use kinesis_emulator::api::Operation;
use serde_json::{Value, json};

const SHARD: &str = "shardId-000000000000";
const MAX: &str = "340282366920938463463374607431768211455";

/// A history that begins with the creation of a stream, and is told call by call.
struct Story {
    calls: Vec<Call>,
    now_ms: i64,
}

/// A record whose data, key and sequence number all follow from `number`.
fn record(number: u8) -> Value {
    json!({"Data": base64_simd::STANDARD.encode_to_string([number]), "PartitionKey": "a", "SequenceNumber": number.to_string()})
}

fn shard(id: u8, start: &str, end: &str) -> Value {
    json!({
        "ShardId": format!("shardId-{id:012}"),
        "HashKeyRange": {"StartingHashKey": start, "EndingHashKey": end},
        "SequenceNumberRange": {"StartingSequenceNumber": "0"},
    })
}

impl Story {
    fn new() -> Self {
        Self { calls: Vec::new(), now_ms: 0 }.then("CreateStream", json!({"ShardCount": 1}), json!({}))
    }

    fn ending(mut self, operation: &str, mut request: Value, outcome: Outcome) -> Self {
        if operation != "GetRecords" {
            request["StreamName"] = "s".into();
        }
        self.calls.push(Call {
            operation: Operation::named(operation).unwrap(),
            role: Role::Api,
            caller: Caller { access_key: "k".into(), account: "000000000001".into(), region: "r".into() },
            request,
            outcome,
            wire_faults: Vec::new(),
            follows: self.calls.len(),
            start_ms: self.now_ms,
            end_ms: self.now_ms,
            step: None,
        });
        self
    }

    fn then(self, operation: &str, request: Value, reply: Value) -> Self {
        self.ending(operation, request, Outcome::Success(reply))
    }

    fn refused(self, operation: &str, request: Value, status: u16, kind: &str) -> Self {
        self.ending(
            operation,
            request,
            Outcome::Error(ApiError { status: Some(status), kind: kind.into(), message: Some("no".into()) }),
        )
    }

    /// Makes the last call begin before the one before it ended.
    fn overlapping(mut self) -> Self {
        self.calls.last_mut().unwrap().follows -= 1;
        self
    }

    fn wait(self, seconds: i64) -> Self {
        Self { now_ms: self.now_ms + seconds * 1000, ..self }
    }

    fn put(self, numbers: &[u8]) -> Self {
        numbers.iter().fold(self, |story, &number| {
            story.then("PutRecord", record(number), json!({"ShardId": SHARD, "SequenceNumber": number.to_string()}))
        })
    }

    fn iterator(self, kind: &str, number: Option<&str>) -> Self {
        let request = json!({"ShardId": SHARD, "ShardIteratorType": kind, "StartingSequenceNumber": number});
        self.then("GetShardIterator", request, json!({"ShardIterator": "it"}))
    }

    fn horizon(self) -> Self {
        self.iterator("TRIM_HORIZON", None)
    }

    fn page(self, reply: Value) -> Self {
        self.then("GetRecords", json!({"ShardIterator": "it"}), reply)
    }

    fn read(self, numbers: &[u8]) -> Self {
        self.page(json!({"Records": numbers.iter().copied().map(record).collect::<Value>(), "NextShardIterator": "it"}))
    }

    fn list(self, shards: &[Value]) -> Self {
        self.then("ListShards", json!({}), json!({"Shards": shards}))
    }

    #[track_caller]
    fn breaks(self, rules: &[&str]) {
        let violations = oracle::judge(&self.calls, Timing::Exact).violations;
        let mut names: Vec<_> = violations.iter().map(|violation| violation.rule.name).collect();
        names.dedup();
        assert_eq!(names, rules, "{violations:#?}");
    }
}

#[test]
fn pages_may_be_short_or_empty() {
    Story::new().put(&[1, 2, 3]).horizon().read(&[]).read(&[1]).read(&[]).read(&[2, 3]).breaks(&[]);
    let behind = json!({"Records": [], "NextShardIterator": "it", "MillisBehindLatest": 9000});
    Story::new().put(&[1]).wait(9).horizon().page(behind).breaks(&[]);
}

#[test]
fn a_record_is_lost_once_a_reader_is_past_it_or_long_caught_up() {
    Story::new().put(&[1, 2, 3]).horizon().read(&[1]).read(&[3]).breaks(&["no-lost-record"]);
    Story::new().put(&[1]).wait(9).horizon().read(&[]).breaks(&["no-lost-record"]);
}

#[test]
fn records_come_once_in_order_and_only_if_written() {
    Story::new().put(&[1, 2]).horizon().read(&[1]).read(&[1, 2]).breaks(&["no-duplicated-record"]);
    Story::new().put(&[1, 2]).horizon().read(&[2, 1]).breaks(&["no-reordered-record"]);
    Story::new().put(&[1]).horizon().read(&[1, 2]).breaks(&["no-phantom-record"]);
    Story::new().put(&[2, 1]).breaks(&["sequence-numbers-increase"]);
    Story::new().put(&[2]).put(&[1]).overlapping().breaks(&[]);
}

#[test]
fn an_unanswered_write_may_be_stored_once_and_a_refused_one_never() {
    let after = |status, kind| Story::new().refused("PutRecord", record(1), status, kind).horizon();
    after(500, "InternalFailure").read(&[1]).breaks(&[]);
    after(500, "InternalFailure").wait(9).read(&[]).breaks(&[]);
    let mut copy = record(1);
    copy["SequenceNumber"] = "2".into();
    let twice = json!({"Records": [record(1), copy], "NextShardIterator": "it"});
    after(500, "InternalFailure").page(twice).breaks(&["no-duplicated-record"]);
    after(400, "InvalidArgumentException").read(&[1]).breaks(&["no-phantom-record"]);
}

#[test]
fn latest_is_fixed_when_the_iterator_is_made() {
    let latest = || Story::new().put(&[1]).iterator("LATEST", None);
    latest().put(&[2]).read(&[2]).breaks(&[]);
    latest().put(&[2]).read(&[1, 2]).breaks(&["latest-starts-at-the-tip"]);
    latest().put(&[2]).read(&[]).put(&[3]).read(&[3]).breaks(&["latest-starts-at-the-tip"]);
    // A write that overlaps the call may fall on either side.
    latest().put(&[2]).overlapping().put(&[3]).read(&[3]).breaks(&[]);
    latest().overlapping().put(&[2]).read(&[1, 2]).breaks(&[]);
}

#[test]
fn at_includes_its_record_and_after_does_not() {
    let from = |kind| Story::new().put(&[1, 2, 3]).iterator(kind, Some("2"));
    from("AT_SEQUENCE_NUMBER").read(&[2, 3]).breaks(&[]);
    from("AT_SEQUENCE_NUMBER").read(&[3]).breaks(&["sequence-iterators-start-at-their-number"]);
    from("AFTER_SEQUENCE_NUMBER").read(&[2, 3]).breaks(&["sequence-iterators-start-at-their-number"]);
}

#[test]
fn records_and_iterators_expire() {
    Story::new().put(&[1]).wait(25 * 3600).put(&[2]).horizon().read(&[2]).breaks(&[]);
    Story::new().put(&[1]).wait(26 * 3600).horizon().read(&[1]).breaks(&["expired-records-are-gone"]);
    let longer = Story::new().then("IncreaseStreamRetentionPeriod", json!({"RetentionPeriodHours": 48}), json!({}));
    longer.put(&[1]).wait(26 * 3600).put(&[2]).horizon().read(&[2]).breaks(&["no-lost-record"]);
    Story::new().horizon().wait(310).read(&[]).breaks(&["iterators-last-five-minutes"]);
}

#[test]
fn shards_tile_the_hash_space_and_hold_their_keys() {
    Story::new().list(&[shard(0, "0", "9"), shard(1, "11", MAX)]).breaks(&["open-shards-tile-the-hash-space"]);
    Story::new().list(&[shard(0, "0", MAX), shard(1, "0", MAX)]).breaks(&["open-shards-tile-the-hash-space"]);
    Story::new().list(&[shard(0, "0", "9"), shard(1, "10", MAX)]).put(&[1]).breaks(&["routing-by-md5"]);
}

#[test]
fn only_a_closed_shard_ends_and_it_names_its_children() {
    Story::new().horizon().page(json!({"Records": []})).breaks(&["closed-shard-ends"]);
    let split = Story::new().then("SplitShard", json!({}), json!({}));
    split.horizon().page(json!({"Records": []})).breaks(&["shard-end-names-children"]);
}

#[test]
fn a_reply_fits_its_shape_and_a_batch_its_request() {
    Story::new().then("PutRecord", record(1), json!({"ShardId": SHARD})).breaks(&["reply-fits-shape"]);
    let one_result = json!({"FailedRecordCount": 0, "Records": [{"ShardId": SHARD, "SequenceNumber": "1"}]});
    Story::new()
        .then("PutRecords", json!({"Records": [record(1), record(2)]}), one_result)
        .breaks(&["batch-results-line-up"]);
    Story::new().refused("DescribeStream", json!({}), 404, "ResourceNotFoundException").breaks(&["error-is-typed"]);
}

#[test]
fn five_reads_a_second_are_served_and_no_more() {
    let five = || (0..5).fold(Story::new().horizon(), |story, _| story.read(&[]));
    let throttled = |story: Story| {
        story.refused("GetRecords", json!({"ShardIterator": "it"}), 400, "ProvisionedThroughputExceededException")
    };
    throttled(five()).breaks(&[]);
    let page = json!({"Records": [], "NextShardIterator": "it"});
    let quoted = |story: Story, _| story.then("GetRecords", json!({"ShardIterator": "\"it\""}), page.clone());
    throttled((0..5).fold(Story::new().horizon(), quoted)).breaks(&[]);
    five().read(&[]).breaks(&["shard-read-quota"]);
    throttled(five().wait(1)).breaks(&["no-needless-throttle"]);
}

#[test]
fn keys_decide_the_shard_except_while_the_strategy_is_auto() {
    let strategy = |story: Story, name| {
        story.then("UpdateStreamRecordDistributionStrategy", json!({"RecordDistributionStrategy": name}), json!({}))
    };
    let spread = || strategy(Story::new().list(&[shard(0, "0", "9"), shard(1, "10", MAX)]), "AUTO").put(&[1]);
    spread().breaks(&[]);
    strategy(spread(), "USER_PARTITION_KEY").put(&[2]).breaks(&["routing-by-md5"]);
    strategy(spread(), "USER_PARTITION_KEY").put(&[2]).overlapping().breaks(&[]);
}

const QUEUE: &str = "arn:aws:kinesis:r:000000000001:queue/q";

/// The calls on a queue over the whole stream, with a timeout of 30 s and a limit of two receives.
impl Story {
    fn queue() -> Self {
        let attributes = json!({"DeadLetterConfiguration": {"TargetType": "BUILT_IN", "MaxReceiveCount": 2}});
        let sources = json!([{"StreamARN": "arn:aws:kinesis:r:000000000001:stream/s", "StartingPosition": {"Type": "TRIM_HORIZON"}}]);
        let described = json!({"QueueName": "q", "QueueARN": QUEUE, "QueueStatus": "CREATING", "QueueCreationTimestamp": 0, "StreamConfigurationList": sources});
        let request = json!({"StreamConfigurationList": sources, "QueueAttributes": attributes});
        Self::new().then("CreateQueue", request, json!({"QueueDescription": described}))
    }

    /// Each record is its number and its `ReceiveCount`. With none, the call takes its full second.
    fn delivery(self, operation: &str, records: &[(u8, u8)]) -> Self {
        let delivered = |&(number, count): &(u8, u8)| {
            let handle = format!("{number}/{}", self.calls.len());
            json!({"Data": record(number)["Data"], "PartitionKey": "a", "RecordId": number.to_string(), "ReceiptHandle": handle,
                   "ReceiveCount": count, "ApproximateArrivalTimestamp": 0, "FirstReceiveTimestamp": 0})
        };
        let (reply, seconds) =
            (json!({"QueueRecords": records.iter().map(delivered).collect::<Value>()}), records.is_empty().into());
        let mut story = self.wait(seconds).then(operation, json!({"QueueARN": QUEUE, "WaitTimeSeconds": 1}), reply);
        story.calls.last_mut().unwrap().start_ms -= seconds * 1000;
        story
    }

    fn receive(self, records: &[(u8, u8)]) -> Self {
        self.delivery("ReceiveQueueRecords", records)
    }

    fn receive_dead(self, records: &[(u8, u8)]) -> Self {
        self.delivery("ReceiveDeadLetterQueueRecords", records)
    }

    /// Passes the first handle of the latest receive to an operation.
    fn dispose(self, operation: &str) -> Self {
        let latest = self.calls.iter().rev().find_map(|call| call.outcome.reply()?["QueueRecords"].get(0)).unwrap();
        let entries = json!([{"ReceiptHandle": latest["ReceiptHandle"]}]);
        self.then(
            operation,
            json!({"QueueARN": QUEUE, "Entries": entries}),
            json!({"Successful": entries, "Failed": []}),
        )
    }
}

#[test]
fn a_queue_delivers_each_record_in_any_order_until_it_is_acknowledged() {
    let received = || Story::queue().put(&[1, 2]).receive(&[(2, 1)]).receive(&[(1, 1)]);
    received().receive(&[]).wait(30).receive(&[(1, 2), (2, 2)]).breaks(&[]);
    received().dispose("AcknowledgeQueueRecords").wait(30).receive(&[(2, 2)]).receive(&[]).breaks(&[]);
    received().wait(30).receive(&[]).breaks(&["queue-loses-no-record"]);
    Story::queue().put(&[1, 2]).receive(&[(2, 1)]).receive(&[]).breaks(&["queue-loses-no-record"]);
    Story::queue().put(&[1]).receive(&[(1, 1), (2, 1)]).breaks(&["queue-delivers-what-was-written"]);
    received().wait(30).receive(&[(1, 1)]).breaks(&["deliveries-are-counted"]);
}

#[test]
fn a_stale_handle_may_or_may_not_acknowledge() {
    let late = || Story::queue().put(&[1]).receive(&[(1, 1)]).wait(31).dispose("AcknowledgeQueueRecords");
    late().receive(&[(1, 2)]).breaks(&[]);
    late().receive(&[]).breaks(&[]);
}

#[test]
fn a_remote_queue_may_repeat_a_record_only_rarely() {
    let repeated = |numbers: &[u8]| {
        let deliveries = |count| numbers.iter().map(|&number| (number, count)).collect::<Vec<_>>();
        Story::queue().put(numbers).receive(&deliveries(1)).wait(29).receive(&deliveries(2))
    };
    let remotely = |story: Story| oracle::judge(&story.calls, Timing::Approximate);
    repeated(&[1]).breaks(&["in-flight-records-are-hidden"]);
    let once = remotely(repeated(&[1]));
    assert!(once.violations.is_empty() && once.saw_rare_delivery);
    assert_eq!(remotely(repeated(&[1, 2, 3, 4])).violations.len(), 4);
}

#[test]
fn a_record_is_a_dead_letter_after_its_receives_until_it_is_restored() {
    const RULE: &[&str] = &["dead-letters-follow-the-receive-count"];
    let once = || Story::queue().put(&[1]).receive(&[(1, 1)]).wait(30);
    let twice = || once().receive(&[(1, 2)]).wait(30);
    once().receive_dead(&[(1, 2)]).breaks(RULE);
    twice().receive(&[(1, 3)]).breaks(RULE);
    // It may be set aside at its timeout, or only when a receive comes across it.
    twice().receive_dead(&[(1, 3)]).breaks(&[]);
    twice().receive_dead(&[]).breaks(&[]);
    twice().receive(&[]).receive_dead(&[]).breaks(&["queue-loses-no-record"]);
    twice().receive_dead(&[(1, 3)]).dispose("RestoreDeadLetterQueueRecords").receive(&[(1, 1)]).breaks(&[]);
}

#[test]
fn receiving_a_dead_letter_may_or_may_not_count() {
    let dead = || Story::queue().put(&[1]).receive(&[(1, 1)]).wait(30).receive(&[(1, 2)]).wait(30);
    dead().receive_dead(&[(1, 2)]).wait(30).receive_dead(&[(1, 2)]).breaks(&[]);
    dead().receive_dead(&[(1, 3)]).wait(30).receive_dead(&[(1, 4)]).breaks(&[]);
    dead().receive_dead(&[(1, 3)]).wait(30).receive_dead(&[(1, 2)]).breaks(&["deliveries-are-counted"]);
}

#[test]
fn a_remote_queue_may_drop_its_dead_letters_once_they_are_turned_off() {
    let dead = || Story::queue().put(&[1]).receive(&[(1, 1)]).wait(30).receive(&[(1, 2)]).wait(60).receive(&[]);
    let off = json!({"QueueARN": QUEUE, "QueueAttributes": {"DeadLetterConfiguration": {"TargetType": "NONE"}}});
    let losses = |story: Story| {
        let violations = oracle::judge(&story.wait(60).receive_dead(&[]).calls, Timing::Approximate).violations;
        violations.iter().filter(|it| it.rule.name == "queue-loses-no-record").count()
    };
    assert_eq!((losses(dead()), losses(dead().then("UpdateQueue", off, json!({})))), (1, 0));
}
