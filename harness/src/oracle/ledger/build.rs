//! Sorts a history into a ledger, learning from each reply what its iterators, tokens and ARNs stand for.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::{
    Cursor, Ledger, Listing, Page, ShardNumber, Start, Stream, Write, described_dependent, is_closed, is_dependent,
    only_reads,
};
use crate::history::{Call, Caller, Outcome, Role};
use crate::value::{Digits, items, timestamp_ms};

impl<'h> Ledger<'h> {
    pub fn of(history: &'h [Call]) -> Self {
        let mut builder = Builder::default();
        for (index, call) in history.iter().enumerate() {
            builder.add(index, call);
        }
        builder.streams.iter_mut().for_each(Stream::learn_from_reads);
        Self { streams: builder.streams }
    }
}

/// Streams are known by their index in `streams`.
#[derive(Default)]
struct Builder<'h> {
    streams: Vec<Stream<'h>>,
    by_name: BTreeMap<(&'h Caller, &'h str), usize>,
    iterators: HashMap<&'h str, (usize, Cursor<'h>)>,
    subscriptions: HashMap<usize, (usize, Cursor<'h>)>,
    /// For each ListShards token: the stream, and the listing that it continues.
    tokens: HashMap<&'h str, (usize, usize)>,
    /// The stream of each queue and channel, by ARN.
    dependents: HashMap<&'h str, usize>,
}

impl<'h> Builder<'h> {
    fn add(&mut self, index: usize, call: &'h Call) {
        let Some(id) = self.subject(call) else { return };
        self.streams[id].calls.push(index);
        self.streams[id].add_writes(index, call);
        let iterator = iterator_in(&call.request).and_then(|text| self.iterators.get(text)).map(|it| it.1);
        self.streams[id].reads.extend(iterator.map(|cursor| (index, cursor)));
        let Outcome::Success(reply) = &call.outcome else { return };
        // A reply that cannot be read says nothing about records or shards.
        if !call.wire_faults.is_empty() {
            self.subscriptions.retain(|&opened_by, _| call.role != Role::Event(opened_by));
            return;
        }
        match (call.role, call.operation.name) {
            (Role::Event(of), _) => {
                let next =
                    self.streams[id].add_page(index, self.subscriptions[&of].1, reply, "ContinuationSequenceNumber");
                self.subscriptions.insert(of, (id, next));
            }
            (_, "SubscribeToShard") => {
                let cursor = opening_cursor(index, call, &call.request["StartingPosition"], ["Type", "SequenceNumber"]);
                self.subscriptions.extend(cursor.map(|cursor| (index, (id, cursor))));
            }
            (_, "GetShardIterator") => {
                let cursor =
                    opening_cursor(index, call, &call.request, ["ShardIteratorType", "StartingSequenceNumber"]);
                self.iterators.extend(reply["ShardIterator"].as_str().zip(cursor.map(|cursor| (id, cursor))));
            }
            (_, "GetRecords") => {
                let next =
                    iterator.map(|cursor| (id, self.streams[id].add_page(index, cursor, reply, "NextShardIterator")));
                self.iterators.extend(reply["NextShardIterator"].as_str().zip(next));
            }
            (_, "ListShards" | "DescribeStream") => self.add_listing(index, call, id, reply),
            _ => self.dependents.extend(described_dependent(reply).map(|arn| (arn, id))),
        }
    }

    /// The stream a call is about, if that is certain.
    fn subject(&mut self, call: &'h Call) -> Option<usize> {
        let (request, name) = (&call.request, call.operation.name);
        match call.role {
            Role::Event(of) => return self.subscriptions.get(&of).map(|it| it.0),
            Role::Raw => return self.give_up(call),
            Role::Api => {}
        }
        if let Some(iterator) = iterator_in(request) {
            return self.iterators.get(iterator).map(|it| it.0);
        }
        if let Some(token) = request["NextToken"].as_str().filter(|_| name == "ListShards") {
            return self.tokens.get(token).map(|it| it.0);
        }
        let holder = request["StreamConfigurationList"].get(0).unwrap_or(request);
        let arn = ["StreamARN", "ConsumerARN", "ResourceARN", "QueueARN", "ChannelARN"];
        let arn = arn.iter().find_map(|member| holder[member].as_str());
        if let Some(arn) = arn.filter(|arn| is_dependent(arn)) {
            return self.dependents.get(arn).copied();
        }
        let stream_name = match (request["StreamName"].as_str(), arn.map(|arn| name_in_arn(arn, &call.caller))) {
            (Some(name), None) | (None, Some(Some(name))) => name,
            (Some(name), Some(Some(same))) if name == same => name,
            (None, None) => return None,
            _ => return self.give_up(call),
        };
        let key = (&call.caller, stream_name);
        if name == "CreateStream" && !call.outcome.is_refusal() {
            self.by_name.insert(key, self.streams.len());
            self.streams.push(Stream { is_judged: call.outcome.reply().is_some(), ..Stream::default() });
        }
        self.by_name.get(&key).copied()
    }

    /// A call whose meaning is unclear may have changed any stream.
    fn give_up(&mut self, call: &Call) -> Option<usize> {
        let refused = match call.role {
            Role::Raw => {
                call.outcome.reply().is_some_and(|reply| reply["status"].as_u64().is_some_and(|it| it / 100 == 4))
            }
            _ => call.outcome.is_refusal(),
        };
        if !refused && !only_reads(call.operation.name) {
            self.streams.iter_mut().for_each(|stream| stream.is_judged = false);
        }
        None
    }

    fn add_listing(&mut self, index: usize, call: &'h Call, id: usize, reply: &'h Value) {
        let (request, stream) = (&call.request, &mut self.streams[id]);
        let body = reply.get("StreamDescription").unwrap_or(reply);
        let listed = items(&body["Shards"]);
        for (number, listed) in listed.iter().filter_map(|listed| Some((ShardNumber::of(&listed["ShardId"])?, listed)))
        {
            let shard = stream.shards.entry(number).or_default();
            shard.sightings.push((index, listed));
            shard.seen_closed = shard.seen_closed.or(is_closed(listed).then_some(index));
        }
        let from_first = request["ExclusiveStartShardId"].is_null()
            && matches!(
                request["ShardFilter"]["Type"].as_str(),
                None | Some("AT_LATEST" | "FROM_TRIM_HORIZON" | "FROM_TIMESTAMP")
            );
        let earlier = request["NextToken"].as_str().and_then(|token| self.tokens.remove(token));
        let at = earlier.map(|(_, at)| at).unwrap_or_else(|| {
            stream.listings.push(Listing {
                first_call: index,
                last_call: index,
                shards: Vec::new(),
                has_all_open: from_first,
                is_finished: false,
            });
            stream.listings.len() - 1
        });
        let listing = &mut stream.listings[at];
        listing.last_call = index;
        listing.shards.extend(listed);
        listing.is_finished = body["HasMoreShards"] != true && reply["NextToken"].is_null();
        self.tokens.extend(reply["NextToken"].as_str().map(|token| (token, (id, at))));
    }
}

impl<'h> Stream<'h> {
    fn add_writes(&mut self, index: usize, call: &'h Call) {
        for (entry, result) in call.entries() {
            let write = Write { call: index, entry, is_acknowledged: true };
            if let Some((shard, number)) =
                ShardNumber::of(&result["ShardId"]).zip(Digits::of(&result["SequenceNumber"]))
            {
                let writes = &mut self.shards.entry(shard).or_default().writes;
                match writes.contains_key(&number) {
                    true => self.collisions.push((shard, number, write)),
                    false => drop(writes.insert(number, write)),
                }
            } else if call.may_have_stored(result) {
                let copies = self.doubtful.entry(entry["Data"].as_str().unwrap_or_default()).or_default();
                copies.push(Write { is_acknowledged: false, ..write });
            }
        }
    }

    /// Notes a page, and gives the cursor after it.
    fn add_page(&mut self, call: usize, cursor: Cursor<'h>, body: &'h Value, way_on: &str) -> Cursor<'h> {
        let page = Page { call, cursor, body, is_last: body[way_on].is_null() };
        let last = page.records().map(|(number, _)| number).max().max(cursor.last);
        self.shards.entry(cursor.shard).or_default();
        let empty_pages = if page.records().next().is_none() { cursor.empty_pages + 1 } else { 0 };
        self.pages.push(page);
        Cursor { issued_by: call, last, empty_pages, ..cursor }
    }

    /// Reads show when records arrived, and which doubtful writes were stored.
    fn learn_from_reads(&mut self) {
        for page in &self.pages {
            let shard = self.shards.entry(page.cursor.shard).or_default();
            for (number, record) in page.records() {
                if let Some(arrival) = timestamp_ms(&record["ApproximateArrivalTimestamp"]) {
                    shard.arrivals.entry(number).or_insert(arrival);
                }
                if !shard.writes.contains_key(&number)
                    && let Some(copies) = record["Data"].as_str().and_then(|data| self.doubtful.get_mut(data))
                    && let Some(at) =
                        copies.iter().position(|copy| copy.entry["PartitionKey"] == record["PartitionKey"])
                {
                    shard.writes.insert(number, copies.remove(at));
                }
            }
        }
    }
}

fn opening_cursor<'h>(index: usize, call: &Call, position: &'h Value, [kind, number]: [&str; 2]) -> Option<Cursor<'h>> {
    let start = match position[kind].as_str()? {
        "TRIM_HORIZON" => Start::TrimHorizon,
        "LATEST" => Start::Latest,
        "AT_SEQUENCE_NUMBER" => Start::At(Digits::of(&position[number])?),
        "AFTER_SEQUENCE_NUMBER" => Start::After(Digits::of(&position[number])?),
        "AT_TIMESTAMP" => Start::Timestamp(timestamp_ms(&position["Timestamp"])?),
        _ => return None,
    };
    Some(Cursor {
        shard: ShardNumber::of(&call.request["ShardId"])?,
        start,
        opened_by: index,
        issued_by: index,
        last: None,
        empty_pages: 0,
    })
}

/// AWS reads through quotes round an iterator.
fn iterator_in(request: &Value) -> Option<&str> {
    request["ShardIterator"].as_str().map(|text| text.trim_matches('"'))
}

/// The stream in the ARN of a stream or consumer in the caller's region and account.
fn name_in_arn<'a>(arn: &'a str, caller: &Caller) -> Option<&'a str> {
    let (scope, path) = arn.split_once(":stream/")?;
    path.split('/').next().filter(|_| scope.split(':').skip(3).eq([&*caller.region, &*caller.account]))
}
