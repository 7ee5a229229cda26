//! Rules about what a reader gets: nothing lost, doubled, invented or out of order, from the
//! place where its iterator should start.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::ops::Bound::{self, Excluded, Included, Unbounded};

use serde_json::Value;

use super::ledger::{Cursor, Page, Shard, Start, Stream, Write, describe_record};
use super::rules::{
    self, ARRIVAL, ITERATOR_LIFE, NO_DUPLICATE, NO_LOSS, NO_PHANTOM, ORDER, RETENTION, Rule, SUBSCRIPTION,
};
use super::{Judgement, Timing};
use crate::history::{Call, Role};
use crate::value::{Digits, timestamp_ms};

/// How long an acknowledged record may stay hidden from a reader who is told it has caught up.
pub const VISIBILITY_MS: i64 = 3_000;

/// Explaining one searches every write, and a few tell as much as a million.
const MAX_STRANGERS: usize = 100;
const HOUR_MS: i64 = 3_600_000;
const ITERATOR_LIFE_MS: i64 = 300_000;
/// SigV4 refuses a request from a clock further off than this.
pub const CLOCK_SKEW_MS: i64 = 900_000;
/// How far a time that AWS calls approximate may be off.
const LEEWAY_MS: i64 = 5_000;

pub fn judge(stream: &Stream<'_>, history: &[Call], timing: Timing, judgement: &mut Judgement) {
    let skew_ms = if timing == Timing::Exact { LEEWAY_MS } else { CLOCK_SKEW_MS };
    let retention = Retention::of(stream, history);
    let frontiers: BTreeMap<_, _> =
        stream.shards.iter().map(|(id, it)| (id, Frontiers::of(it, history, skew_ms))).collect();
    let (collided, strangers) = (stream.collisions.iter().map(|(_, number, _)| *number).collect(), Cell::new(0));
    for page in &stream.pages {
        let reading = Reading {
            stream,
            shard: &stream.shards[&page.cursor.shard],
            frontiers: &frontiers[&page.cursor.shard],
            collided: &collided,
            strangers: &strangers,
            page,
            history,
            retention: &retention,
            skew_ms,
        };
        if page.records().next().is_some() {
            judgement.exercise(&[
                &NO_LOSS,
                &NO_DUPLICATE,
                &NO_PHANTOM,
                &ORDER,
                &ARRIVAL,
                &RETENTION,
                reading.start_rule(),
            ]);
        }
        reading.records(judgement);
        reading.gaps(judgement);
        reading.continuation(judgement);
    }
    iterator_life(stream, history, judgement);
}

/// Whether a page is empty and says there is nothing to come.
pub fn is_caught_up(page: &Page<'_>) -> bool {
    page.records().next().is_none() && page.body["MillisBehindLatest"].as_i64().unwrap_or(0) == 0
}

struct Reading<'a> {
    stream: &'a Stream<'a>,
    shard: &'a Shard<'a>,
    frontiers: &'a Frontiers<'a>,
    /// The numbers that were given out twice.
    collided: &'a HashSet<Digits<'a>>,
    /// How many records with an unknown number the stream has shown so far.
    strangers: &'a Cell<usize>,
    page: &'a Page<'a>,
    history: &'a [Call],
    retention: &'a Retention,
    skew_ms: i64,
}

impl Reading<'_> {
    fn start_rule(&self) -> &'static Rule {
        match self.page.cursor.start {
            Start::TrimHorizon => &rules::TRIM_HORIZON,
            Start::Latest => &rules::LATEST,
            Start::At(_) | Start::After(_) => &rules::AT_NUMBER,
            Start::Timestamp(_) => &rules::AT_TIME,
        }
    }

    /// Whether a write lies at or after the chain's start; none if either answer is allowed.
    fn is_after_start(&self, number: Digits<'_>, write: &Write<'_>) -> Option<bool> {
        let Cursor { start, opened_by, .. } = self.page.cursor;
        let written = &self.history[write.call];
        match start {
            Start::TrimHorizon => Some(true),
            Start::At(start) => Some(number >= start),
            Start::After(start) => Some(number > start),
            Start::Latest if opened_by < written.follows => Some(true),
            Start::Latest => (write.is_acknowledged && write.call < self.history[opened_by].follows).then_some(false),
            Start::Timestamp(time) => match self.shard.arrivals.get(&number) {
                Some(&arrival) => Some(arrival >= time),
                None => (written.start_ms > time + self.skew_ms).then_some(true),
            },
        }
    }

    fn records(&self, judgement: &mut Judgement) {
        let (call, Cursor { shard: id, last, .. }) = (self.page.call, self.page.cursor);
        let (mut previous, mut seen) = (last, HashSet::new());
        for (number, record) in self.page.records() {
            let mut report =
                |rule, kind: &str| judgement.add(rule, call, kind, format!("{id} gave {}", describe_record(record)));
            let Some(write) = self.shard.writes.get(&number) else {
                if self.strangers.replace(self.strangers.get() + 1) < MAX_STRANGERS {
                    let (rule, kind) = self.explain_stranger(record);
                    report(rule, kind);
                }
                continue;
            };
            if !is_same(write.entry, record) && !self.collided.contains(&number) {
                report(&NO_PHANTOM, "a record is not what was written under its number");
            }
            if !seen.insert(number) || last.is_some_and(|last| number <= last) {
                report(&NO_DUPLICATE, "a reader got a record again");
            } else if previous.is_some_and(|previous| number < previous) {
                report(&ORDER, "a record came after one with a larger number");
            } else if previous.is_none() && self.is_after_start(number, write) == Some(false) {
                report(self.start_rule(), "the first record is from before the start");
            }
            previous = Some(number);

            let written = &self.history[write.call];
            if self.retention.must_have_expired(written.end_ms, self.history[call].start_ms) {
                report(&RETENTION, "an expired record was returned");
            }
            match timestamp_ms(&record["ApproximateArrivalTimestamp"]) {
                Some(arrival)
                    if !(written.start_ms - self.skew_ms..=written.end_ms + self.skew_ms).contains(&arrival) =>
                {
                    report(&ARRIVAL, "an arrival time is not when the record was written");
                }
                Some(arrival) if self.shard.arrivals[&number].abs_diff(arrival) > 1 => {
                    report(&ARRIVAL, "an arrival time changed")
                }
                _ => {}
            }
        }
    }

    /// Why a record has a number that no write to its shard was given.
    fn explain_stranger(&self, record: &Value) -> (&'static Rule, &'static str) {
        let holds = |shard: &Shard<'_>| shard.writes.values().any(|write| is_same(write.entry, record));
        match () {
            () if holds(self.shard) => (&NO_DUPLICATE, "a record has a second sequence number"),
            () if self.stream.shards.values().any(holds) => {
                (&NO_PHANTOM, "a record is not in the shard its receipt named")
            }
            () => (&NO_PHANTOM, "a record was never written, or its write was refused"),
        }
    }

    /// Looks for a write that the reader has passed, or been told is not there.
    fn gaps(&self, judgement: &mut Judgement) {
        let (page, read) = (self.page, &self.history[self.page.call]);
        let delivered: HashSet<_> = page.records().map(|(number, _)| number).collect();
        let (first, furthest) = (delivered.iter().min().copied(), delivered.iter().max().copied());
        // An event may have waited in a buffer, so only a poll says when the reader had caught up.
        let caught_up = is_caught_up(page) && read.role == Role::Api;
        let upper = match furthest {
            _ if page.is_last || caught_up => Unbounded,
            Some(furthest) if page.cursor.last < Some(furthest) => Included(furthest),
            _ => return,
        };
        let is_owed = |&(&number, write): &(&Digits<'_>, &Write<'_>)| {
            let written = &self.history[write.call];
            !delivered.contains(&number)
                && (page.cursor.last.is_some()
                    || first.is_some_and(|first| number > first)
                    || self.is_after_start(number, write) == Some(true))
                && (page.is_last
                    || !caught_up
                    || (write.is_acknowledged && written.end_ms + VISIBILITY_MS <= read.start_ms))
                && !self.retention.may_have_expired(written.start_ms, read.end_ms)
        };
        let Some(lower) = self.lower_bound(first) else { return };
        let Some((number, write)) = self.shard.writes.range((lower, upper)).find(is_owed) else { return };
        // At the head of a chain the iterator is to blame, unless no reader ever got the record.
        let at_head = page.cursor.last.is_none() && first.is_none_or(|first| *number < first);
        let blames_start =
            at_head && (!matches!(page.cursor.start, Start::TrimHorizon) || self.shard.arrivals.contains_key(number));
        let kind = match () {
            () if furthest.is_some_and(|furthest| *number < furthest) => "a reader skipped a record",
            () if page.is_last => "a shard ended before one of its records",
            () => "a reader is told it has caught up, but never got a record",
        };
        let detail = format!("{} was acknowledged in {}", write.describe(), page.cursor.shard);
        judgement.add(if blames_start { self.start_rule() } else { &NO_LOSS }, page.call, kind, detail);
    }

    /// Where the writes that a page may owe begin, if it may owe any. `first` is its own least number.
    fn lower_bound<'d>(&'d self, first: Option<Digits<'d>>) -> Option<Bound<Digits<'d>>> {
        let start = match self.page.cursor {
            Cursor { last: Some(last), .. } => return Some(Excluded(last)),
            Cursor { start: Start::TrimHorizon, .. } => return Some(Unbounded),
            Cursor { start: Start::At(number) | Start::After(number), .. } => Some(number),
            Cursor { start: Start::Latest, opened_by, .. } => first_from(&self.frontiers.begun, opened_by as i64 + 1),
            Cursor { start: Start::Timestamp(time), .. } => first_from(&self.frontiers.arrived, time),
        };
        start.into_iter().chain(first).min().map(Included)
    }

    fn continuation(&self, judgement: &mut Judgement) {
        let Some(continuation) = Digits::of(&self.page.body["ContinuationSequenceNumber"]) else { return };
        let Some(last) = self.page.records().map(|(number, _)| number).max().max(self.page.cursor.last) else { return };
        judgement.exercise(&[&SUBSCRIPTION]);
        let next = self.shard.writes.range((Excluded(last), Unbounded)).next();
        let kind = match next {
            _ if continuation < last => "it lies before a delivered record",
            Some((&next, _)) if continuation >= next => "it lies at or past an undelivered record",
            _ => return,
        };
        judgement.add(&SUBSCRIPTION, self.page.call, kind, format!("the continuation number is {}", continuation.0));
    }
}

/// The writes of a shard that are later than all with smaller numbers, so that a search finds where
/// LATEST or a timestamp starts.
struct Frontiers<'h> {
    begun: Vec<(i64, Digits<'h>)>,
    arrived: Vec<(i64, Digits<'h>)>,
}

impl<'h> Frontiers<'h> {
    fn of(shard: &Shard<'h>, history: &[Call], skew_ms: i64) -> Self {
        let (mut begun, mut arrived) = (Vec::new(), Vec::new());
        for (&number, write) in &shard.writes {
            let written = &history[write.call];
            let arrival = shard.arrivals.get(&number).copied().unwrap_or(written.start_ms - skew_ms);
            for (frontier, when) in [(&mut begun, written.follows as i64), (&mut arrived, arrival)] {
                if frontier.last().is_none_or(|&(latest, _)| when > latest) {
                    frontier.push((when, number));
                }
            }
        }
        Self { begun, arrived }
    }
}

fn first_from<'h>(frontier: &[(i64, Digits<'h>)], when: i64) -> Option<Digits<'h>> {
    frontier.get(frontier.partition_point(|&(at, _)| at < when)).map(|&(_, number)| number)
}

fn is_same(written: &Value, read: &Value) -> bool {
    written["Data"] == read["Data"] && written["PartitionKey"] == read["PartitionKey"]
}

/// The retention periods that a stream has had, each from when it was asked for.
pub struct Retention(Vec<(i64, i64)>);

impl Retention {
    pub fn of(stream: &Stream<'_>, history: &[Call]) -> Self {
        let calls = stream.calls.iter().map(|&call| &history[call]);
        let changes = calls.filter(|call| !call.outcome.is_refusal());
        let periods = changes
            .filter_map(|call| Some((call.start_ms, call.request["RetentionPeriodHours"].as_i64()?.clamp(0, 1 << 20))));
        Self([(i64::MIN / 2, 24)].into_iter().chain(periods).map(|(from, hours)| (from, hours * HOUR_MS)).collect())
    }

    /// The greatest amount by which a record's age has exceeded the period then in force.
    fn overrun(&self, written_ms: i64, now_ms: i64, lag_ms: i64) -> i64 {
        let ends = self.0.iter().skip(1).map(|&(from, _)| from - lag_ms).chain([now_ms]);
        let in_force = self.0.iter().zip(ends).filter(|&(&(from, _), to)| from + lag_ms.max(0) <= to.min(now_ms));
        in_force.map(|(&(_, period), to)| to.min(now_ms) - written_ms - period).max().unwrap_or(i64::MIN)
    }

    pub fn may_have_expired(&self, written_ms: i64, now_ms: i64) -> bool {
        // An increase takes some minutes to take hold.
        self.overrun(written_ms, now_ms, -HOUR_MS / 6) >= -LEEWAY_MS
    }

    pub fn must_have_expired(&self, written_ms: i64, now_ms: i64) -> bool {
        self.overrun(written_ms, now_ms, HOUR_MS / 6) > HOUR_MS
    }
}

fn iterator_life(stream: &Stream<'_>, history: &[Call], judgement: &mut Judgement) {
    for (&index, cursor) in &stream.reads {
        judgement.exercise(&[&ITERATOR_LIFE]);
        let (read, issued) = (&history[index], &history[cursor.issued_by]);
        let (youngest, oldest) = (read.start_ms - issued.end_ms, read.end_ms - issued.start_ms);
        let is_plain = read.request.as_object().is_some_and(|request| request.len() == 1)
            && read.request["ShardIterator"].as_str().is_some_and(|text| !text.starts_with('"'));
        let kind = match read.outcome.error().map(|error| error.kind.as_str()) {
            Some("ExpiredIteratorException") if oldest < ITERATOR_LIFE_MS => "a fresh iterator is called expired",
            Some("InvalidArgumentException") if is_plain && oldest < ITERATOR_LIFE_MS => {
                "a fresh iterator is called invalid"
            }
            Some("InvalidArgumentException") if is_plain => "an expired iterator is called invalid",
            None if read.outcome.reply().is_some() && youngest > ITERATOR_LIFE_MS + LEEWAY_MS => {
                "an expired iterator still works"
            }
            _ => continue,
        };
        judgement.add(&ITERATOR_LIFE, index, kind, format!("it was {youngest} ms old"));
    }
}
