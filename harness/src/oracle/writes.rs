//! Rules about where a write lands and what number it gets.

use md5::{Digest, Md5};

use super::Judgement;
use super::ledger::{Shard, ShardNumber, Stream, Write, hash_range};
use super::rules::{EXPLICIT_ROUTING, MD5_ROUTING, NUMBERS};
use crate::history::Call;
use crate::value::Digits;

/// AWS has been seen to put records in a closed parent for about 20 s.
const CLOSED_PARENT_GRACE_MS: i64 = 60_000;

pub const STRATEGY: &str = "RecordDistributionStrategy";

pub fn judge(stream: &Stream<'_>, history: &[Call], judgement: &mut Judgement) {
    for (id, number, write) in &stream.collisions {
        judgement.add(&NUMBERS, write.call, "two records have one number", format!("{id} gave out {} twice", number.0));
    }
    let strategies: Vec<_> =
        stream.calls.iter().copied().filter(|&call| history[call].request[STRATEGY].is_string()).collect();
    for (&id, shard) in &stream.shards {
        numbers(id, shard, history, judgement);
        for write in shard.writes.values().filter(|write| !may_be_spread(write, &strategies, history)) {
            routing(id, shard, write, history, judgement);
        }
    }
}

/// Whether the strategy may have been AUTO for a write. `strategies` are the calls that asked for one.
fn may_be_spread(write: &Write<'_>, strategies: &[usize], history: &[Call]) -> bool {
    let is_auto = |&call: &usize| history[call].request[STRATEGY] == "AUTO";
    let is_accepted = |&call: &usize| history[call].outcome.reply().is_some();
    let was_undone = |auto: usize| {
        let mut undoing = strategies.iter().filter(|call| !is_auto(call) && is_accepted(call));
        undoing.any(|&call| auto < history[call].follows && call < history[write.call].follows)
    };
    let mut autos = strategies.iter().filter(|call| is_auto(call) && !history[**call].outcome.is_refusal());
    autos.any(|&auto| history[auto].follows <= write.call && !was_undone(auto))
}

fn numbers(id: ShardNumber, shard: &Shard<'_>, history: &[Call], judgement: &mut Judgement) {
    let bound = |name| shard.sightings.last().and_then(|(_, listed)| Digits::of(&listed["SequenceNumberRange"][name]));
    let (first, last) = (bound("StartingSequenceNumber"), bound("EndingSequenceNumber"));
    // Of the writes with smaller numbers, the one that began last.
    let mut latest_begun: Option<&Write<'_>> = None;
    for (&number, write) in shard.writes.iter().filter(|(_, write)| write.is_acknowledged) {
        if let Some(smaller) = latest_begun.filter(|smaller| write.call < history[smaller.call].follows) {
            let detail = format!("in {id}, {} was written after {}", smaller.describe(), write.describe());
            judgement.add(&NUMBERS, smaller.call, "a later write has a smaller number", detail);
        }
        if latest_begun.is_none_or(|other| history[other.call].follows < history[write.call].follows) {
            latest_begun = Some(write);
        }
        if first.is_some_and(|first| number < first) || last.is_some_and(|last| number > last) {
            judgement.add(
                &NUMBERS,
                write.call,
                "a number is outside its shard's SequenceNumberRange",
                format!("{} in {id}", number.0),
            );
        }
    }
}

fn routing(id: ShardNumber, shard: &Shard<'_>, write: &Write<'_>, history: &[Call], judgement: &mut Judgement) {
    let (rule, hash_key) = match (write.entry["ExplicitHashKey"].as_str(), write.entry["PartitionKey"].as_str()) {
        (Some(explicit), _) => (&EXPLICIT_ROUTING, explicit.parse().ok()),
        (None, key) => (&MD5_ROUTING, key.map(|key| u128::from_be_bytes(Md5::digest(key).into()))),
    };
    let range = shard.sightings.first().and_then(|(_, listed)| hash_range(listed));
    judgement.exercise(&[&NUMBERS, rule][..1 + usize::from(range.is_some())]);
    if let Some((hash_key, (start, end))) =
        hash_key.zip(range).filter(|(key, (start, end))| !(start..=end).contains(&key))
    {
        let detail =
            format!("{} has hash key {hash_key}, but went to {id}, which holds {start} to {end}", write.describe());
        judgement.add(rule, write.call, "a record went to the wrong shard", detail);
    }
    if shard
        .seen_closed
        .is_some_and(|seen| history[write.call].start_ms > history[seen].end_ms + CLOSED_PARENT_GRACE_MS)
    {
        judgement.add(
            rule,
            write.call,
            "a record went to a shard long closed",
            format!("{} went to {id}", write.describe()),
        );
    }
}
