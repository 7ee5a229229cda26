//! The operations that write and read records.

use serde_json::{Value, json};

use super::{Compiler, Handle, joined, shard_id};
use crate::fuzz::program::{Pick, Position, Route};

const KEYS: [&str; 11] = [" padded ", "long", "a", "b", "c", "e", "user-1", "0", "naïve key", "键", "🔑"];

/// An iterator is used only while surely fresh or surely expired, whatever the steps between took.
const SURELY_FRESH_S: u64 = 210;
const SURELY_EXPIRED_S: u64 = 305;

fn limit(pick: Pick) -> Option<usize> {
    pick.among([None, None, Some(1), Some(2), Some(7)])
}

impl Compiler {
    /// A record whose payload names the write that made it.
    pub fn record(&mut self, key: &str, hash_key: Option<u128>) -> (String, Value) {
        let name = self.fresh("put");
        let record = json!({"PartitionKey": key, "Data": {"$text": name}});
        (name, joined(record, json!({"ExplicitHashKey": hash_key.map(|key| key.to_string())})))
    }

    pub fn put(&mut self, route: Route, size: Pick) -> Option<()> {
        let (name, mut record) = match route {
            Route::Key(key) => self.record(key.among(KEYS), None),
            Route::Edge { shard, upper } => {
                let shard = &self.stream.shards[shard.of(&self.stream.open())?];
                self.record("a", Some(if upper { shard.end } else { shard.start }))
            }
        };
        if record["PartitionKey"] == "long" {
            // As long as a key may be, and longer than that in bytes.
            record["PartitionKey"] = json!({"$repeat": "é", "times": 200});
        }
        match size.0 {
            0..=15 => record["Data"] = json!({"$text": ""}),
            16..=47 => record["Data"] = json!({"$hex": format!("00ff80fbfe{:04x}", self.names)}),
            48..=55 => record["Data"] = json!({"$bytes": 30_000 + self.names}),
            56..=59 => record["Data"] = json!({"$bytes": self.stream.max_record_kib * 1024 - 100}),
            _ => {}
        }
        self.call("PutRecord", self.about(record), json!({"as": name}));
        self.stream.receipts.push((name, self.elapsed_s));
        Some(())
    }

    pub fn put_batch(&mut self, count: Pick, keys: Pick) -> Option<()> {
        let (name, count) = (self.fresh("batch"), count.among([1, 2, 2, 3, 3, 5, 12, 12, 40, 500]));
        let entry = joined(
            json!({"PartitionKey": keys.among(["a", "k${i}", "键${i}", "k${i}"]), "Data": {"$text": format!("{name}.${{i}}")}}),
            json!({"ExplicitHashKey": (keys.0 > 220).then_some("${i}")}),
        );
        self.call("PutRecords", self.about(json!({"Records": {"$list": entry, "times": count}})), json!({"as": name}));
        self.stream.is_crowded |= count > 12;
        self.stream.receipts.extend([0, count - 1].map(|index| (format!("{name}.Records.{index}"), self.elapsed_s)));
        Some(())
    }

    pub fn spread(&mut self, keys: Pick) -> Option<()> {
        self.be_on_demand()?;
        let arn = self.stream.arn();
        let switch_to = |this: &mut Self, strategy| {
            let request = json!({"StreamARN": arn, "RecordDistributionStrategy": strategy});
            this.change("UpdateStreamRecordDistributionStrategy", request);
        };
        switch_to(self, "AUTO");
        let name = self.fresh("batch");
        let entry = joined(
            json!({"Data": {"$text": format!("{name}.${{i}}")}}),
            keys.among([json!({}), json!({"PartitionKey": "a"}), json!({"PartitionKey": "a", "ExplicitHashKey": "0"})]),
        );
        let request = self.about(json!({"Records": {"$list": entry, "times": 16}}));
        self.call("PutRecords", request.clone(), json!({"as": name}));
        // How they are spread within one request is not documented.
        if self.stream.open().len() > 1 {
            let elsewhere = json!({"$contains": {"ShardId": {"$not": format!("${name}.Records.0.ShardId")}}});
            self.steps.push(json!({"poll": "PutRecords", "with": request, "expect": {"Records": elsewhere}}));
        }
        self.stream.is_crowded = true;
        self.stream.receipts.push((format!("{name}.Records.0"), self.elapsed_s));
        if keys.0 >= 128 {
            let ordered = json!({"Data": {"$text": "refused"}, "SequenceNumberForOrdering": format!("${name}.Records.0.SequenceNumber")});
            self.call("PutRecord", self.about(ordered), json!({"error": "InvalidArgumentException"}));
        }
        self.read_back(Pick(0), Pick(0));
        switch_to(self, "USER_PARTITION_KEY");
        self.call("PutRecord", self.about(json!({"Data": {"$text": "refused"}})), json!({"error": "any"}));
        Some(())
    }

    /// A dry run, and for a put a read that would show the record if it had been stored.
    pub fn dry_run(&mut self, pick: Pick) -> Option<()> {
        let shard = *self.stream.open().first()?;
        let record = self.record("dry", Some(self.stream.shards[shard].start)).1;
        let at_latest = self.about(json!({"ShardId": shard_id(shard), "ShardIteratorType": "LATEST"}));
        let (operation, request) = match (pick.0 % 5, self.stream.consumers.first()) {
            (0, _) => ("PutRecord", self.about(record)),
            (1, _) => ("PutRecords", self.about(json!({"Records": [record]}))),
            (2, _) => ("GetRecords", json!({"ShardIterator": self.usable_iterator(pick)?.1.name})),
            (3, Some(consumer)) => {
                let arn = format!("${}.Consumer.ConsumerARN", consumer.name);
                (
                    "SubscribeToShard",
                    json!({"ConsumerARN": arn, "ShardId": shard_id(shard), "StartingPosition": {"Type": "LATEST"}}),
                )
            }
            _ => ("GetShardIterator", at_latest),
        };
        self.call(operation, joined(request, json!({"DryRun": true})), json!({"error": "DryRunOperationException"}));
        operation.starts_with("Put").then(|| self.mark(shard))?;
        self.read_back(Pick(192), Pick(0))
    }

    pub fn read_back(&mut self, record: Pick, page: Pick) -> Option<()> {
        // Counted from the newest, which has the most before it.
        let (receipt, _) = self.stream.receipts.iter().rev().nth(record.below(self.stream.receipts.len().min(3))?)?;
        let number = format!("${receipt}.SequenceNumber");
        let start = match record.0 / 64 {
            0 => json!({"ShardIteratorType": "AT_SEQUENCE_NUMBER", "StartingSequenceNumber": number}),
            1 => json!({"ShardIteratorType": "AT_TIMESTAMP", "Timestamp": {"$now": "-30days"}}),
            _ => json!({"ShardIteratorType": "TRIM_HORIZON"}),
        };
        let from = self.about(joined(json!({"ShardId": format!("${receipt}.ShardId")}), start));
        let page = limit(page).filter(|_| !self.stream.is_crowded);
        self.steps.push(json!({"read": joined(json!({"from": from, "through": number}), json!({"limit": page}))}));
        Some(())
    }

    /// Writes a record to an open shard, trying until it is that shard and not its parent.
    fn mark(&mut self, shard: usize) -> String {
        let (name, record) = self.record("mark", Some(self.stream.shards[shard].start));
        let kind = if self.stream.resharded_at_s.is_some() { "poll" } else { "call" };
        self.steps.push(
            json!({kind: "PutRecord", "with": self.about(record), "expect": {"ShardId": shard_id(shard)}, "as": name}),
        );
        self.stream.receipts.push((name.clone(), self.elapsed_s));
        format!("${name}.SequenceNumber")
    }

    /// A position's type, sequence number and timestamp, after any steps that it needs.
    fn position(&mut self, shard: usize, position: Position) -> (&'static str, Option<String>, Option<Value>) {
        let is_open = self.stream.shards[shard].is_open;
        match position {
            Position::Latest => ("LATEST", None, None),
            Position::At if is_open => ("AT_SEQUENCE_NUMBER", Some(self.mark(shard)), None),
            Position::After if is_open => ("AFTER_SEQUENCE_NUMBER", Some(self.mark(shard)), None),
            Position::ShardStart => {
                let name = self.fresh("shards");
                self.steps.push(json!({"pages": "ListShards", "with": self.about(json!({})), "as": name}));
                (
                    "AT_SEQUENCE_NUMBER",
                    Some(format!("${name}.Shards.{shard}.SequenceNumberRange.StartingSequenceNumber")),
                    None,
                )
            }
            Position::JustAfter if is_open && self.virtual_clock => {
                self.mark(shard);
                self.steps.push(json!({"wait": "300ms"}));
                ("AT_TIMESTAMP", None, Some(json!({"$now": "-100ms"})))
            }
            // A target's clock may run a little behind, and the future is refused.
            Position::Now => {
                ("AT_TIMESTAMP", None, Some(json!({"$now": if self.virtual_clock { "-500ms" } else { "-2s" }})))
            }
            Position::LongAgo => ("AT_TIMESTAMP", None, Some(json!({"$now": "-30days"}))),
            _ => ("TRIM_HORIZON", None, None),
        }
    }

    pub fn iterator(&mut self, shard: Pick, position: Position) -> Option<()> {
        let shard = shard.below(self.stream.shards.len())?;
        let ((kind, number, time), name) = (self.position(shard, position), self.fresh("it"));
        let request = json!({"ShardId": shard_id(shard), "ShardIteratorType": kind, "StartingSequenceNumber": number, "Timestamp": time});
        self.call("GetShardIterator", self.about(request), json!({"as": name}));
        self.stream.iterators.push(Handle { name: format!("${name}.ShardIterator"), shard, made_at_s: self.elapsed_s });
        Some(())
    }

    /// An iterator that is fresh. One that has expired is shown to be, and dropped.
    fn usable_iterator(&mut self, pick: Pick) -> Option<(usize, Handle)> {
        let index = pick.below(self.stream.iterators.len())?;
        let iterator = self.stream.iterators[index].clone();
        let age_s = self.elapsed_s - iterator.made_at_s;
        if age_s >= SURELY_EXPIRED_S {
            self.call(
                "GetRecords",
                json!({"ShardIterator": iterator.name}),
                json!({"error": "ExpiredIteratorException"}),
            );
            self.stream.iterators.remove(index);
        }
        (age_s <= SURELY_FRESH_S).then_some((index, iterator))
    }

    /// Binds the step just added, and goes on from its iterator unless its shard may have ended.
    fn advance(&mut self, index: usize, iterator: Handle) {
        if self.stream.shards[iterator.shard].is_open {
            let name = self.fresh("page");
            self.steps.last_mut().into_iter().for_each(|step| step["as"] = name.as_str().into());
            self.stream.iterators[index] =
                Handle { name: format!("${name}.NextShardIterator"), made_at_s: self.elapsed_s, ..iterator };
        }
    }

    pub fn peek(&mut self, pick: Pick, page: Pick) -> Option<()> {
        let (index, iterator) = self.usable_iterator(pick)?;
        // Now and then in quotes, as a shell script would send it.
        let token = if page.0 >= 240 { format!("\"${{{}}}\"", &iterator.name[1..]) } else { iterator.name.clone() };
        self.call("GetRecords", joined(json!({"ShardIterator": token}), json!({"Limit": limit(page)})), json!({}));
        // Now and then the old iterator is kept, since reading does not use one up.
        (pick.0 < 192).then(|| self.advance(index, iterator))?;
        // A slow poller, whose chain outlives any one of its iterators.
        if (160..240).contains(&page.0) {
            self.wait(200)?;
            self.peek(pick, Pick(page.0 - 40))?;
        }
        Some(())
    }

    /// How far to read a shard so that nothing due can be missing.
    fn goal(&mut self, shard: usize) -> Value {
        if self.stream.shards[shard].is_open { json!({"through": self.mark(shard)}) } else { json!({"until": "end"}) }
    }

    pub fn follow(&mut self, pick: Pick, page: Pick) -> Option<()> {
        let (index, iterator) = self.usable_iterator(pick)?;
        let page = limit(page).filter(|_| !self.stream.is_crowded);
        let goal = joined(self.goal(iterator.shard), json!({"limit": page}));
        self.steps.push(json!({"read": joined(json!({"from": iterator.name}), goal)}));
        self.advance(index, iterator);
        Some(())
    }

    pub fn subscribe(&mut self, consumer: Pick, shard: Pick, position: Position) -> Option<()> {
        let shard = shard.below(self.stream.shards.len())?;
        let (kind, number, time) = self.position(shard, position);
        self.open_subscription(
            consumer,
            shard,
            joined(json!({"Type": kind}), json!({"SequenceNumber": number, "Timestamp": time})),
        )
    }

    fn open_subscription(&mut self, pick: Pick, shard: usize, position: Value) -> Option<()> {
        // A consumer that took this shard within five seconds would be refused.
        let now = self.elapsed_s;
        let is_free = |index: &usize| {
            self.stream.consumers[*index].seats.iter().all(|&(seat, at)| seat != shard || now - at >= 6)
        };
        let free: Vec<_> = (0..self.stream.consumers.len()).filter(is_free).collect();
        let index = pick.of(&free).or_else(|| self.register())?;
        let (name, consumer) = (self.fresh("sub"), self.stream.consumers[index].name.clone());
        self.stream.consumers[index].seats.push((shard, now));
        let request = json!({"ConsumerARN": format!("${consumer}.Consumer.ConsumerARN"), "ShardId": shard_id(shard), "StartingPosition": position});
        self.steps.push(json!({"subscribe": request, "as": name}));
        self.stream.subscriptions.retain(|(handle, holder)| handle.shard != shard || *holder != consumer);
        self.stream.subscriptions.push((Handle { name, shard, made_at_s: now }, consumer));
        Some(())
    }

    pub fn listen(&mut self, pick: Pick, resume: bool) -> Option<()> {
        let (subscription, _) = self.stream.subscriptions.remove(pick.below(self.stream.subscriptions.len())?);
        // Any one event, which on an idle shard is an empty one.
        let takes_one = pick.0 >= 192 && self.virtual_clock && self.stream.shards[subscription.shard].is_open;
        let goal = if takes_one { json!({"events": 1}) } else { self.goal(subscription.shard) };
        let name = self.fresh("events");
        self.steps.push(json!({"listen": joined(json!({"to": subscription.name}), goal), "as": name}));
        if resume && self.stream.shards[subscription.shard].is_open {
            let position = json!({"Type": "AFTER_SEQUENCE_NUMBER", "SequenceNumber": format!("${name}.ContinuationSequenceNumber")});
            self.open_subscription(pick, subscription.shard, position)?;
            return self.listen(Pick((self.stream.subscriptions.len() - 1) as u8), false);
        }
        Some(())
    }

    pub fn contend(&mut self, shard: Pick, writers: Pick) -> Option<()> {
        let id = shard.of(&self.stream.open())?;
        let (before, range) = (self.steps.len(), self.stream.shards[id].clone());
        self.split(id, range.start.midpoint(range.end))?;
        let reshard: Vec<_> = self.steps.drain(before..).collect();
        let from = |this: &Self, id| this.about(json!({"ShardId": shard_id(id), "ShardIteratorType": "TRIM_HORIZON"}));
        let mut lanes = vec![reshard, vec![json!({"read": {"from": from(self, id), "until": "end", "limit": 3}})]];
        for writer in 0..writers.among([2, 3, 6]) {
            let hash_key = if writer % 2 == 0 { range.start } else { range.end };
            let record = self.record(&format!("writer-{writer}"), Some(hash_key)).1;
            let record = joined(record, json!({"Data": {"$text": format!("w{}.${{i}}", self.names)}}));
            let burst = json!({"burst": "PutRecord", "times": 8, "with": self.about(record)});
            lanes.push(vec![burst.clone(), json!({"wait": format!("{}ms", 40 + 25 * writer)}), burst]);
        }
        self.steps.push(json!({"together": lanes}));
        for child in self.stream.shards.len() - 2..self.stream.shards.len() {
            let goal = self.goal(child);
            self.steps.push(json!({"read": joined(json!({"from": from(self, child)}), goal)}));
        }
        Some(())
    }

    pub fn flood(&mut self, what: Pick) -> Option<()> {
        let shard = *self.stream.open().first().filter(|_| self.virtual_clock && !self.stream.on_demand)?;
        let small = json!({"PartitionKey": "hot", "Data": {"$text": "${i}"}});
        let fresh = self.stream.iterators.last().filter(|it| self.elapsed_s - it.made_at_s <= SURELY_FRESH_S);
        let (operation, times, request) = match (what.0 % 7, fresh) {
            (0, _) => ("PutRecords", 3, self.about(json!({"Records": {"$list": small, "times": 400}}))),
            (1, _) => ("PutRecord", 4, self.about(json!({"PartitionKey": "hot", "Data": {"$bytes": 400_000}}))),
            (2 | 3, Some(iterator)) => ("GetRecords", 8, json!({"ShardIterator": iterator.name, "Limit": 1})),
            (2..=4, _) => {
                ("GetShardIterator", 8, self.about(json!({"ShardId": shard_id(shard), "ShardIteratorType": "LATEST"})))
            }
            (5, _) => ("ListStreamConsumers", 8, json!({"StreamARN": self.stream.arn()})),
            _ => (
                Pick(what.0 / 7).among(["DescribeStream", "DescribeStreamSummary", "ListTagsForStream"]),
                23,
                self.about(json!({})),
            ),
        };
        self.steps.push(json!({"burst": operation, "times": times, "with": request}));
        self.stream.is_crowded |= operation == "PutRecords";
        Some(())
    }
}
