//! A history sorted by stream and shard: what was written, what was listed, and where each read began.

mod build;

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde_json::Value;

use crate::value::{Digits, abridge, items, shard_number};

pub struct Ledger<'h> {
    /// One for each life of a name.
    pub streams: Vec<Stream<'h>>,
}

#[derive(Default)]
pub struct Stream<'h> {
    /// Whether all that happened to it is in the history, from its creation on.
    pub is_judged: bool,
    /// The indices of the calls about it.
    pub calls: Vec<usize>,
    pub shards: BTreeMap<ShardNumber, Shard<'h>>,
    pub listings: Vec<Listing<'h>>,
    pub pages: Vec<Page<'h>>,
    /// For each GetRecords call, the cursor it used.
    pub reads: BTreeMap<usize, Cursor<'h>>,
    /// Writes that got a sequence number which their shard had already given out.
    pub collisions: Vec<(ShardNumber, Digits<'h>, Write<'h>)>,
    /// Attempts with no answer, by data: each may have stored one copy.
    doubtful: HashMap<&'h str, Vec<Write<'h>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShardNumber(pub u64);

#[derive(Default)]
pub struct Shard<'h> {
    /// Each time it was listed: the call, and the shard as listed.
    pub sightings: Vec<(usize, &'h Value)>,
    /// The first call that listed it as closed.
    pub seen_closed: Option<usize>,
    pub writes: BTreeMap<Digits<'h>, Write<'h>>,
    /// The arrival time of each record as first read.
    pub arrivals: HashMap<Digits<'h>, i64>,
}

#[derive(Clone, Copy)]
pub struct Write<'h> {
    pub call: usize,
    /// Its `Data`, `PartitionKey` and any `ExplicitHashKey`.
    pub entry: &'h Value,
    /// False for an attempt with no answer that turned out to be stored.
    pub is_acknowledged: bool,
}

/// Shards listed by one call, or by a chain of pages.
pub struct Listing<'h> {
    pub first_call: usize,
    pub last_call: usize,
    pub shards: Vec<&'h Value>,
    /// Whether, once finished, it must hold every open shard.
    pub has_all_open: bool,
    pub is_finished: bool,
}

/// Where a chain of reads began.
#[derive(Clone, Copy)]
pub enum Start<'h> {
    TrimHorizon,
    Latest,
    At(Digits<'h>),
    After(Digits<'h>),
    Timestamp(i64),
}

/// What an iterator, or a subscription between events, stands for.
#[derive(Clone, Copy)]
pub struct Cursor<'h> {
    pub shard: ShardNumber,
    pub start: Start<'h>,
    /// The call that began the chain.
    pub opened_by: usize,
    /// The call that returned this link of it.
    pub issued_by: usize,
    /// The last record the chain has delivered.
    pub last: Option<Digits<'h>>,
    /// How many pages in a row have been empty.
    pub empty_pages: usize,
}

/// A GetRecords reply or a subscription's event.
pub struct Page<'h> {
    pub call: usize,
    pub cursor: Cursor<'h>,
    pub body: &'h Value,
    /// Whether it gives no way to go on.
    pub is_last: bool,
}

impl<'h> Page<'h> {
    pub fn records(&self) -> impl Iterator<Item = (Digits<'h>, &'h Value)> + use<'h> {
        items(&self.body["Records"]).iter().filter_map(|record| Some((Digits::of(&record["SequenceNumber"])?, record)))
    }
}

impl Write<'_> {
    /// The write as a report names it.
    pub fn describe(&self) -> String {
        describe_record(self.entry)
    }
}

pub fn describe_record(record: &Value) -> String {
    format!("{} with key {}", abridge(&record["Data"], "Data").as_str().unwrap_or("no data"), record["PartitionKey"])
}

impl ShardNumber {
    pub fn of(id: &Value) -> Option<Self> {
        shard_number(id).map(Self)
    }
}

impl fmt::Display for ShardNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shardId-{:012}", self.0)
    }
}

/// The first and last hash key of a listed shard.
pub fn hash_range(shard: &Value) -> Option<(u128, u128)> {
    let key = |name| shard["HashKeyRange"][name].as_str()?.parse().ok();
    key("StartingHashKey").zip(key("EndingHashKey"))
}

pub fn is_closed(shard: &Value) -> bool {
    !shard["SequenceNumberRange"]["EndingSequenceNumber"].is_null()
}

/// Whether an operation is one of a queue's data plane.
pub fn handles_queue_records(operation: &str) -> bool {
    operation.contains("QueueRecords")
}

/// Whether an ARN is that of a queue or a channel.
pub fn is_dependent(arn: &str) -> bool {
    arn.contains(":queue/") || arn.contains(":channel/")
}

/// The ARN of the queue or channel that a reply describes.
pub fn described_dependent(reply: &Value) -> Option<&str> {
    reply["QueueDescription"]["QueueARN"].as_str().or(reply["ChannelDescription"]["ChannelARN"].as_str())
}

/// Whether an operation changes nothing.
pub fn only_reads(operation: &str) -> bool {
    ["Describe", "Get", "List"].iter().any(|verb| operation.starts_with(verb))
}
