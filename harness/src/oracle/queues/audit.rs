//! Follows one queue call by call, knowing which states each delivered record may be in.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::{Content, Source, Write, content};
use crate::history::Call;
use crate::oracle::ledger::describe_record;
use crate::oracle::reads::CLOCK_SKEW_MS;
use crate::oracle::rules::{
    DEAD_LETTERS, LONG_POLL, QUEUE_CONTENT, QUEUE_NO_LOSS, RECEIVE_COUNT, RETENTION, Rule, VISIBILITY,
};
use crate::oracle::{Judgement, Timing};
use crate::value::{items, timestamp_ms};

/// A new queue on AWS can take over a minute to deliver anything.
pub const COLD_MS: i64 = 120_000;
/// How long a remote target may keep back a record that is visible.
pub const DELIVERY_MS: i64 = 15_000;
/// How much sooner than it should a remote target's timer may end.
const EARLY_MS: i64 = 500;
/// A starting position is only approximate.
const START_LEEWAY_MS: i64 = 10_000;
const NO_LIMIT: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Attributes {
    timeout_ms: i64,
    max_receives: u64,
}

impl Attributes {
    fn changed_by(self, request: &Value) -> Self {
        let (asked, dead_letters) =
            (&request["QueueAttributes"], &request["QueueAttributes"]["DeadLetterConfiguration"]);
        let limit = if dead_letters["TargetType"] == "NONE" {
            Some(NO_LIMIT)
        } else {
            dead_letters["MaxReceiveCount"].as_u64()
        };
        Self {
            timeout_ms: timeout_ms(asked).unwrap_or(self.timeout_ms),
            max_receives: limit.unwrap_or(self.max_receives),
        }
    }
}

fn timeout_ms(holder: &Value) -> Option<i64> {
    holder["VisibilityTimeoutSeconds"].as_i64().map(|seconds| seconds.saturating_mul(1000))
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Ordinary,
    /// It has had its receives, and may or may not have been set aside yet.
    Exhausted,
    DeadLetter,
    Acknowledged,
    /// A call with a stale handle may or may not have acted on it.
    Unknown,
}

/// A record that has been delivered.
struct Tracked<'h> {
    /// As last delivered, and by which call.
    record: &'h Value,
    delivered_by: usize,
    state: State,
    count: u64,
    /// It is hidden until the first, and visible by the second.
    hidden_until_ms: i64,
    visible_by_ms: i64,
}

struct Slip {
    rule: &'static Rule,
    call: usize,
    kind: &'static str,
    detail: String,
}

pub(super) struct Audit<'a, 'h> {
    source: &'a mut Source<'h>,
    judgement: &'a mut Judgement,
    is_exact: bool,
    creation: (usize, &'h Call),
    /// Those that may be in force, newest last: more than one until an update is seen to be over.
    attributes: Vec<Attributes>,
    first_receive_ms: Option<i64>,
    records: HashMap<&'h str, Tracked<'h>>,
    /// The ids of those that may come again. Like the two below, it spares each receive a look at every record.
    open: BTreeSet<&'h str>,
    /// The contents that have been written, and may be owed.
    awaited: Vec<Content<'h>>,
    /// The rest, with when each is first written, soonest last.
    upcoming: Vec<(i64, Content<'h>)>,
    /// How many different records it has delivered with each content.
    delivered: HashMap<Content<'h>, usize>,
    /// The record of each receipt handle.
    handles: HashMap<&'h str, &'h str>,
    slips: Vec<Slip>,
}

impl<'a, 'h> Audit<'a, 'h> {
    pub fn new(
        source: &'a mut Source<'h>,
        creation: (usize, &'h Call),
        timing: Timing,
        judgement: &'a mut Judgement,
    ) -> Self {
        let mut upcoming: Vec<_> =
            source.writes.iter().map(|(content, alike)| (alike[0].call.end_ms, *content)).collect();
        upcoming.sort_unstable_by_key(|&(written_ms, _)| Reverse(written_ms));
        Self {
            source,
            judgement,
            is_exact: timing == Timing::Exact,
            creation,
            attributes: vec![Attributes { timeout_ms: 30_000, max_receives: 6 }.changed_by(&creation.1.request)],
            first_receive_ms: None,
            records: HashMap::new(),
            open: BTreeSet::new(),
            awaited: Vec::new(),
            upcoming,
            delivered: HashMap::new(),
            handles: HashMap::new(),
            slips: Vec::new(),
        }
    }

    pub fn follow(&mut self, index: usize, call: &'h Call) {
        let Some(reply) = call.outcome.reply() else { return };
        let newest = self.attributes[self.attributes.len() - 1];
        match call.operation.name {
            "DescribeQueue" if reply["QueueDescription"]["QueueStatus"] == "ACTIVE" => self.attributes = vec![newest],
            "UpdateQueue" => {
                self.attributes.push(newest.changed_by(&call.request));
                let (least, most) = self.range(|it| it.max_receives);
                // What becomes of dead letters once they are turned off is not documented.
                let forgets = most == NO_LIMIT && !self.is_exact;
                self.update_open(|record| match record.state {
                    State::Exhausted | State::DeadLetter if forgets => record.state = State::Unknown,
                    State::Ordinary if record.count >= least => record.state = State::Exhausted,
                    _ => {}
                });
            }
            "ReceiveQueueRecords" => self.receive(index, call, reply, State::Ordinary),
            "ReceiveDeadLetterQueueRecords" => self.receive(index, call, reply, State::DeadLetter),
            _ => items(&call.request["Entries"]).iter().for_each(|entry| self.dispose(call, entry, reply)),
        }
    }

    /// The least and the greatest that an attribute may be.
    fn range<T: Ord + Copy>(&self, attribute: fn(&Attributes) -> T) -> (T, T) {
        let first = attribute(&self.attributes[0]);
        self.attributes.iter().map(attribute).fold((first, first), |(least, most), it| (least.min(it), most.max(it)))
    }

    /// An allowance that only a remote target gets.
    fn leeway(&self, ms: i64) -> i64 {
        if self.is_exact { 0 } else { ms }
    }

    fn receive(&mut self, index: usize, call: &'h Call, reply: &'h Value, lane: State) {
        self.first_receive_ms.get_or_insert(call.start_ms);
        let records = items(&reply["QueueRecords"]);
        let wait_ms = call.request["WaitTimeSeconds"].as_i64().unwrap_or(9).saturating_mul(1000);
        let (took_ms, grace_ms) = (call.end_ms - call.start_ms, self.leeway(DELIVERY_MS));
        self.judgement.exercise(&[&LONG_POLL, &QUEUE_NO_LOSS][..1 + usize::from(records.is_empty())]);
        if records.is_empty() && took_ms + self.leeway(EARLY_MS) < wait_ms {
            let detail = format!("it was to wait {wait_ms} ms, and waited {took_ms}");
            self.judgement.add(&LONG_POLL, index, "an empty receive did not wait", detail);
        }
        let visible = (records.is_empty() || took_ms > grace_ms).then(|| self.longest_visible(lane, call.end_ms));
        match visible.flatten().filter(|(since_ms, _)| since_ms + grace_ms < call.end_ms) {
            Some((_, record)) if records.is_empty() => {
                self.judgement.add(
                    &QUEUE_NO_LOSS,
                    index,
                    "a visible record was not delivered",
                    describe_record(record),
                );
            }
            Some((_, record)) => {
                self.judgement.add(&LONG_POLL, index, "a receive waited on a visible record", describe_record(record));
            }
            None => {}
        }
        // A receive that found nothing else has come across these, and so has set them aside.
        if records.is_empty() && lane == State::Ordinary {
            let (_, most) = self.range(|it| it.max_receives);
            self.update_open(|it| {
                if it.state == State::Exhausted && it.count >= most && it.visible_by_ms + grace_ms < call.end_ms {
                    (it.state, it.visible_by_ms) = (State::DeadLetter, call.end_ms);
                }
            });
        }
        records.iter().for_each(|record| self.deliver(index, call, record, lane));
    }

    /// The record that has surely been visible in a lane for longest, and since when.
    fn longest_visible(&mut self, lane: State, now_ms: i64) -> Option<(i64, &'h Value)> {
        while let Some((_, content)) = self.upcoming.pop_if(|(written_ms, _)| *written_ms < now_ms) {
            self.awaited.push(content);
        }
        let mut awaited = std::mem::take(&mut self.awaited);
        awaited.retain(|content| self.owed(content, now_ms).is_some());
        self.awaited = awaited;
        self.open.retain(|id| !matches!(self.records[id].state, State::Acknowledged | State::Unknown));

        let warm_ms = self.first_receive_ms.unwrap_or(now_ms) + self.leeway(COLD_MS);
        let owed = self.awaited.iter().filter(|_| lane == State::Ordinary).filter_map(|it| self.owed(it, now_ms));
        let is_surely_kept = |record: &'h Value| {
            self.source.writes.get(&content(record)).is_some_and(|all| all.iter().all(|it| self.is_kept(it, now_ms)))
        };
        let tracked =
            self.open.iter().map(|id| &self.records[id]).filter(|it| it.state == lane && is_surely_kept(it.record));
        let candidates = tracked.map(|it| (it.visible_by_ms, it.record));
        let candidates = candidates.chain(owed.map(|write| (write.call.end_ms.max(warm_ms), write.entry)));
        candidates.min_by_key(|&(since_ms, record)| (since_ms, content(record)))
    }

    /// The first write of some content that must yet be delivered. Once there is none, there never is again.
    fn owed(&self, content: &Content<'h>, now_ms: i64) -> Option<&Write<'h>> {
        let is_due =
            |it: &&Write<'_>| it.is_acknowledged && self.is_after_start(it) == Some(true) && self.is_kept(it, now_ms);
        self.source.writes[content].iter().filter(is_due).nth(self.delivered.get(content).copied().unwrap_or(0))
    }

    fn is_kept(&self, write: &Write<'_>, now_ms: i64) -> bool {
        !self.source.retention.may_have_expired(write.call.start_ms, now_ms)
    }

    /// Changes each record that is still in play.
    fn update_open(&mut self, mut update: impl FnMut(&mut Tracked<'h>)) {
        self.open.iter().for_each(|id| self.records.get_mut(id).into_iter().for_each(&mut update));
    }

    /// Whether a write lies at or after the starting position; none if either answer is allowed.
    fn is_after_start(&self, write: &Write<'_>) -> Option<bool> {
        let (created_by, creation) = self.creation;
        let position = &creation.request["StreamConfigurationList"][0]["StartingPosition"];
        let (start_ms, leeway_ms) = match position["Type"].as_str() {
            Some("TRIM_HORIZON") => return Some(true),
            Some("AT_TIMESTAMP") => (timestamp_ms(&position["Timestamp"])?, self.leeway(CLOCK_SKEW_MS)),
            _ if self.is_exact && created_by < write.call.follows => return Some(true),
            _ if self.is_exact => return (write.index < creation.follows).then_some(false),
            _ => (creation.start_ms, START_LEEWAY_MS + creation.end_ms - creation.start_ms),
        };
        let is_after = write.call.start_ms - leeway_ms >= start_ms;
        (is_after || write.call.end_ms + leeway_ms < start_ms).then_some(is_after)
    }

    fn deliver(&mut self, index: usize, call: &'h Call, record: &'h Value, lane: State) {
        let (Some(id), Some(handle)) = (record["RecordId"].as_str(), record["ReceiptHandle"].as_str()) else { return };
        self.judgement.exercise(&[&QUEUE_CONTENT, &VISIBILITY, &RECEIVE_COUNT]);
        if let Some((rule, kind)) = self.foreignness(id, record, call) {
            self.judgement.add(rule, index, kind, describe_record(record));
        }
        if self.handles.insert(handle, id).is_some() {
            self.judgement.add(&RECEIVE_COUNT, index, "a receipt handle was issued twice", describe_record(record));
        }
        let earlier = self.records.remove(id);
        // An acknowledgement that may have come too late is no fault, but a scenario does not expect it either.
        self.judgement.saw_rare_delivery |= earlier.as_ref().is_some_and(|it| it.state == State::Unknown);
        *self.delivered.entry(content(record)).or_default() += usize::from(earlier.is_none());
        if let Some((rule, kind)) = self.slip(earlier.as_ref(), record, call, lane) {
            self.slips.push(Slip { rule, call: index, kind, detail: describe_record(record) });
        }

        let least = earlier.map_or(0, |it| it.count) + u64::from(lane == State::Ordinary);
        let count = record["ReceiveCount"].as_u64().unwrap_or(0).max(least);
        let is_spent = lane == State::Ordinary && count >= self.range(|it| it.max_receives).0;
        if is_spent {
            self.judgement.exercise(&[&DEAD_LETTERS]);
        }
        let (shortest, longest) = timeout_ms(&call.request).map_or(self.range(|it| it.timeout_ms), |it| (it, it));
        let tracked = Tracked {
            record,
            delivered_by: index,
            state: if is_spent { State::Exhausted } else { lane },
            count,
            hidden_until_ms: self.earliest_effect_ms(call) + shortest,
            visible_by_ms: call.end_ms + longest,
        };
        self.records.insert(id, tracked);
        self.open.insert(id);
    }

    /// On the virtual clock only a wait takes time, and a call acts as it ends.
    fn earliest_effect_ms(&self, call: &Call) -> i64 {
        if self.is_exact { call.end_ms } else { call.start_ms - EARLY_MS }
    }

    /// Why a record is not one that the queue could ever deliver now.
    fn foreignness(&mut self, id: &'h str, record: &'h Value, call: &Call) -> Option<(&'static Rule, &'static str)> {
        let content = content(record);
        let known_as = self.source.ids.insert(id, content);
        *self.source.copies.entry(content).or_default() += usize::from(known_as.is_none());
        let alike = self.source.writes.get(&content).map_or(&[][..], Vec::as_slice);
        let has_expired = |write: &Write<'_>| self.source.retention.must_have_expired(write.call.end_ms, call.start_ms);
        Some(match () {
            () if alike.is_empty() => (&QUEUE_CONTENT, "a record was never written, or its write was refused"),
            () if known_as.is_some_and(|known| known != content) => (&QUEUE_CONTENT, "two records have one RecordId"),
            () if self.source.copies[&content] > alike.len() => (&QUEUE_CONTENT, "a record has a second RecordId"),
            () if alike.iter().all(|write| self.is_after_start(write) == Some(false)) => {
                (&QUEUE_CONTENT, "a record is from before the starting position")
            }
            () if alike.iter().all(has_expired) => (&RETENTION, "an expired record was returned"),
            () => return None,
        })
    }

    /// What is wrong with a delivery, given the one before it.
    fn slip(
        &self,
        earlier: Option<&Tracked<'_>>,
        record: &Value,
        call: &Call,
        lane: State,
    ) -> Option<(&'static Rule, &'static str)> {
        let (state, count) = earlier.map_or((State::Ordinary, 0), |it| (it.state, it.count));
        let (is_ordinary, reported) = (lane == State::Ordinary, record["ReceiveCount"].as_u64().unwrap_or(0));
        let first_time = |record: &Value| timestamp_ms(&record["FirstReceiveTimestamp"]);
        Some(match state {
            State::Unknown => return None,
            State::Acknowledged => (&VISIBILITY, "an acknowledged record was delivered"),
            _ if earlier.is_some_and(|it| call.end_ms < it.hidden_until_ms) => {
                (&VISIBILITY, "a record in flight was delivered")
            }
            // Of two receives that overlap, either may have had it first.
            _ if earlier.is_some_and(|it| call.follows <= it.delivered_by) && reported < count => return None,
            State::Ordinary if !is_ordinary => (&DEAD_LETTERS, "a record is a dead letter too soon"),
            State::DeadLetter if is_ordinary => (&DEAD_LETTERS, "a dead letter was delivered as an ordinary record"),
            _ if is_ordinary && count >= self.range(|it| it.max_receives).1 => {
                (&DEAD_LETTERS, "a record was delivered more than MaxReceiveCount times")
            }
            // Whether receiving a dead letter counts is not documented.
            _ if reported != count + 1 && (is_ordinary || reported != count) => {
                (&RECEIVE_COUNT, "ReceiveCount is wrong")
            }
            _ if count > 0 && earlier.is_some_and(|it| first_time(it.record) != first_time(record)) => {
                (&RECEIVE_COUNT, "FirstReceiveTimestamp changed")
            }
            _ => return None,
        })
    }

    /// Follows one entry of a call that takes receipt handles.
    fn dispose(&mut self, call: &Call, entry: &Value, reply: &Value) {
        let (handle, name) = (&entry["ReceiptHandle"], call.operation.name);
        let failure = items(&reply["Failed"]).iter().find(|it| it["ReceiptHandle"] == *handle);
        if failure.is_some_and(|failure| failure["ErrorCode"] != "InternalFailureException") {
            return;
        }
        let (earliest_ms, is_exact) = (self.earliest_effect_ms(call), self.is_exact);
        let id = handle.as_str().and_then(|handle| self.handles.get(handle));
        let Some(tracked) = id.and_then(|id| self.records.get_mut(id)) else { return };
        let is_sure = failure.is_none()
            && tracked.record["ReceiptHandle"] == *handle
            && call.end_ms < tracked.hidden_until_ms
            && (tracked.state == State::DeadLetter) == name.contains("DeadLetter")
            && !matches!(tracked.state, State::Acknowledged | State::Unknown);
        match (timeout_ms(entry), is_sure) {
            (Some(ms), true) => (tracked.hidden_until_ms, tracked.visible_by_ms) = (earliest_ms + ms, call.end_ms + ms),
            (Some(ms), false) => {
                tracked.hidden_until_ms = tracked.hidden_until_ms.min(earliest_ms + ms);
                tracked.visible_by_ms = tracked.visible_by_ms.max(call.end_ms + ms);
            }
            (None, true) if name.starts_with("Restore") => {
                (tracked.state, tracked.count, tracked.hidden_until_ms) = (State::Ordinary, 0, earliest_ms);
                // On AWS a restore may have to be repeated, so the record is not yet owed.
                tracked.visible_by_ms = if is_exact { call.end_ms } else { i64::MAX / 2 };
            }
            (None, true) => tracked.state = State::Acknowledged,
            (None, false) if tracked.state != State::Acknowledged => tracked.state = State::Unknown,
            (None, false) => {}
        }
    }

    pub fn weigh_slips(self) {
        let sound = self.handles.len().saturating_sub(self.slips.len());
        self.judgement.saw_rare_delivery |= !self.slips.is_empty();
        if self.is_exact || self.slips.len() > 2 + sound / 4 {
            self.slips.into_iter().for_each(|slip| self.judgement.add(slip.rule, slip.call, slip.kind, slip.detail));
        }
    }
}
