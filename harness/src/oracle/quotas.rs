//! Rules about rates. The arithmetic is deliberately stated again here, and differently: an oracle
//! that shared the emulator's would see none of its mistakes.

use std::collections::BTreeMap;

use super::ledger::{ShardNumber, Stream};
use super::rules::{CALL_RATE, NO_NEEDLESS_THROTTLE, READ_QUOTA, Rule, WRITE_QUOTA};
use super::{Judgement, Timing};
use crate::history::{Call, Role, SHARD_THROTTLED};
use crate::value::{blob_len, items};

const MIB: f64 = 1024.0 * 1024.0;
/// Large records and large pages overdraw a shard by up to this.
const LARGEST_BYTES: f64 = 10.0 * MIB;

/// How many calls a second an account may make.
pub fn per_account(operation: &str) -> Option<f64> {
    Some(match operation {
        "DescribeLimits" => 1.0,
        "AddTagsToStream"
        | "CreateChannel"
        | "CreateQueue"
        | "CreateStream"
        | "DecreaseStreamRetentionPeriod"
        | "DeleteChannel"
        | "DeleteQueue"
        | "DeleteStream"
        | "DescribeAccountSettings"
        | "DescribeChannel"
        | "DisableEnhancedMonitoring"
        | "EnableEnhancedMonitoring"
        | "IncreaseStreamRetentionPeriod"
        | "ListChannels"
        | "ListQueues"
        | "ListStreams"
        | "ListTagsForStream"
        | "MergeShards"
        | "RegisterStreamConsumer"
        | "RemoveTagsFromStream"
        | "SplitShard"
        | "UpdateAccountSettings"
        | "UpdateChannel"
        | "UpdateQueue"
        | "UpdateStreamWarmThroughput" => 5.0,
        "DescribeStream" | "UpdateShardCount" => 10.0,
        "DescribeQueue" | "DescribeStreamSummary" => 20.0,
        _ => return None,
    })
}

fn per_stream(operation: &str) -> Option<f64> {
    Some(match operation {
        "DeregisterStreamConsumer" | "ListStreamConsumers" => 5.0,
        "DescribeStreamConsumer" => 20.0,
        "ListShards" => 1000.0,
        _ => return None,
    })
}

fn size(record: &serde_json::Value) -> f64 {
    (blob_len(&record["Data"]).unwrap_or(0) + record["PartitionKey"].as_str().map_or(0, str::len)) as f64
}

/// A leaky bucket: how far recent traffic has run ahead of a rate.
#[derive(Clone, Copy)]
struct Meter {
    rate: f64,
    ahead: f64,
    since_ms: i64,
}

impl Meter {
    fn new(rate: f64) -> Self {
        Self { rate, ahead: 0.0, since_ms: i64::MAX }
    }

    /// How far ahead it is at a call, taking the reading kindest to the target.
    fn at(&self, call: &Call) -> f64 {
        (self.ahead - self.rate * call.end_ms.saturating_sub(self.since_ms).max(0) as f64 / 1000.0).max(0.0)
    }

    fn add(&mut self, amount: f64, call: &Call) {
        (self.ahead, self.since_ms) = (self.at(call) + amount, call.start_ms);
    }

    /// Whether this much more would keep within one second's worth.
    fn has_room(&self, amount: f64, call: &Call) -> bool {
        self.at(call) + amount < self.rate + 1e-6
    }
}

struct Auditor<'a> {
    timing: Timing,
    judgement: &'a mut Judgement,
}

impl Auditor<'_> {
    /// Counts what was served, and reports it if that is beyond any burst.
    fn served(
        &mut self,
        meter: &mut Meter,
        amount: f64,
        overdraft: f64,
        at: (usize, &Call),
        rule: &'static Rule,
        unit: &str,
    ) {
        // AWS does not say how large its bursts are, so a remote target may save up several seconds.
        let burst_seconds = if self.timing == Timing::Exact { 1.0 } else { 10.0 };
        meter.add(amount, at.1);
        if meter.ahead >= meter.rate / 2.0 {
            self.judgement.exercise(&[rule]);
        }
        if meter.ahead > meter.rate * burst_seconds + overdraft + 1e-3 {
            let detail = format!("it is {:.0} {unit} ahead of a rate of {} a second", meter.ahead, meter.rate);
            self.judgement.add(rule, at.0, format!("too many {unit} were served"), detail);
        }
    }

    fn throttled(&mut self, had_room: bool, index: usize) {
        if self.timing == Timing::Exact {
            self.judgement.exercise(&[&NO_NEEDLESS_THROTTLE]);
        }
        if had_room && self.timing == Timing::Exact {
            self.judgement.add(&NO_NEEDLESS_THROTTLE, index, "a call within its quota was throttled", "");
        }
    }

    /// `served` counts the calls that succeeded; `asked` also those that were refused for other reasons.
    fn control_call(&mut self, [served, asked]: &mut [Meter; 2], index: usize, call: &Call) {
        if call.outcome.is_throttle() {
            return self.throttled(asked.has_room(1.0, call), index);
        }
        asked.add(1.0, call);
        if call.role == Role::Api && call.outcome.reply().is_some() {
            self.served(served, 1.0, 0.0, (index, call), &CALL_RATE, "calls");
        }
    }
}

pub fn judge_accounts(history: &[Call], timing: Timing, judgement: &mut Judgement) {
    let (mut auditor, mut meters) = (Auditor { timing, judgement }, BTreeMap::new());
    for (index, call) in history.iter().enumerate() {
        if let Some(rate) = per_account(call.operation.name) {
            let meters = meters.entry((&call.caller, call.operation.name)).or_insert([Meter::new(rate); 2]);
            auditor.control_call(meters, index, call);
        }
    }
}

struct ShardMeters {
    records_in: Meter,
    bytes_in: Meter,
    has_large_records: bool,
    reads: Meter,
    bytes_out: Meter,
    iterators: Meter,
}

impl Default for ShardMeters {
    fn default() -> Self {
        let [records_in, bytes_in, reads, bytes_out, iterators] = [1000.0, MIB, 5.0, 2.0 * MIB, 5.0].map(Meter::new);
        Self { records_in, bytes_in, has_large_records: false, reads, bytes_out, iterators }
    }
}

pub fn judge_stream(stream: &Stream<'_>, history: &[Call], timing: Timing, judgement: &mut Judgement) {
    // What raw requests took from a stream's quotas is not counted, so the meters may read low.
    let timing = if history.iter().any(|call| call.role == Role::Raw) { Timing::Approximate } else { timing };
    let mut auditor = Auditor { timing, judgement };
    let mut shards: BTreeMap<ShardNumber, ShardMeters> = BTreeMap::new();
    let (mut control, mut dry_runs) = (BTreeMap::new(), Meter::new(1.0));
    for (index, call) in
        stream.calls.iter().map(|&index| (index, &history[index])).filter(|(_, call)| call.role == Role::Api)
    {
        let (at, is_throttled) = ((index, call), call.outcome.is_throttle());
        if call.request["DryRun"] == true && call.outcome.reply().is_none() {
            if is_throttled {
                auditor.throttled(dry_runs.has_room(1.0, call), index);
            } else if call.outcome.is_error("DryRunOperationException") {
                auditor.served(&mut dry_runs, 1.0, 0.0, at, &CALL_RATE, "dry runs");
            }
            continue;
        }
        if let Some(rate) = per_stream(call.operation.name) {
            auditor.control_call(control.entry(call.operation.name).or_insert([Meter::new(rate); 2]), index, call);
        } else if let Some(cursor) = stream.reads.get(&index) {
            let shard = shards.entry(cursor.shard).or_default();
            if let Some(reply) = call.outcome.reply() {
                let bytes = items(&reply["Records"]).iter().map(size).sum();
                auditor.served(&mut shard.reads, 1.0, 0.0, at, &READ_QUOTA, "reads");
                // The page that overdraws is whole; it is the one after that must wait.
                auditor.served(&mut shard.bytes_out, f64::min(bytes, LARGEST_BYTES), bytes, at, &READ_QUOTA, "bytes");
            } else if is_throttled {
                auditor.throttled(shard.reads.has_room(1.0, call) && shard.bytes_out.at(call) == 0.0, index);
            }
        } else if let Some(id) =
            ShardNumber::of(&call.request["ShardId"]).filter(|_| call.operation.name == "GetShardIterator")
        {
            let iterators = &mut shards.entry(id).or_default().iterators;
            if call.outcome.reply().is_some() {
                auditor.served(iterators, 1.0, 0.0, at, &READ_QUOTA, "iterators");
            } else if is_throttled {
                auditor.throttled(iterators.has_room(1.0, call), index);
            }
        }
        for (entry, result) in call.entries() {
            let bytes = size(entry);
            if let Some(id) = ShardNumber::of(&result["ShardId"]) {
                let shard = shards.entry(id).or_default();
                shard.has_large_records |= bytes > MIB;
                let overdraft = if shard.has_large_records { LARGEST_BYTES } else { 0.0 };
                auditor.served(&mut shard.records_in, 1.0, 0.0, at, &WRITE_QUOTA, "records");
                auditor.served(&mut shard.bytes_in, bytes, overdraft, at, &WRITE_QUOTA, "bytes");
            } else if is_throttled || result["ErrorCode"] == SHARD_THROTTLED {
                let has_room = |shard: &ShardMeters| {
                    shard.records_in.has_room(1.0, call) && shard.bytes_in.has_room(bytes.min(MIB), call)
                };
                auditor.throttled(shards.values().all(has_room), index);
            }
        }
    }
}
