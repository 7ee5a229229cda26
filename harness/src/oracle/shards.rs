//! Rules about the shard map: tiling, lineage, and how a shard ends.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Judgement;
use super::ledger::{Listing, Page, ShardNumber, Stream, hash_range, is_closed};
use super::rules::{CHILDREN, LINEAGE, SHARD_END, TILING};
use crate::history::Call;
use crate::value::items;

/// How long after it is listed as closed a drained shard may still give iterators.
pub const END_GRACE_MS: i64 = 25_000;
/// Even then some empty pages may come first.
const EMPTY_PAGES_BEFORE_END: usize = 15;

pub fn judge(stream: &Stream<'_>, history: &[Call], judgement: &mut Judgement) {
    let changes = Changes::of(stream, history);
    for listing in stream.listings.iter().filter(|listing| changes.is_steady(listing, history)) {
        if listing.has_all_open && listing.is_finished && !listing.shards.is_empty() {
            tiling(listing, judgement);
        }
        families(listing, judgement);
    }
    for (id, shard) in &stream.shards {
        for pair in shard.sightings.windows(2).filter(|pair| pair[0].0 < history[pair[1].0].follows) {
            if let Some(change) = what_changed(pair[0].1, pair[1].1) {
                judgement.add(
                    &LINEAGE,
                    pair[1].0,
                    format!("a shard's {change} changed"),
                    format!("{id} was {}, and is now {}", pair[0].1, pair[1].1),
                );
            }
        }
    }
    for page in &stream.pages {
        ending(stream, page, &changes, history, judgement);
    }
}

/// When the shard map may have been changing.
struct Changes {
    /// From the start of each accepted change to the call that next showed the stream ACTIVE.
    spans: Vec<(usize, usize)>,
    /// From when it has been on demand, and so free to reshard itself.
    on_demand_from: usize,
}

impl Changes {
    fn of(stream: &Stream<'_>, history: &[Call]) -> Self {
        let mut changes = Self { spans: Vec::new(), on_demand_from: usize::MAX };
        for (index, call) in stream.calls.iter().map(|&index| (index, &history[index])) {
            let accepted = !call.outcome.is_refusal();
            match call.operation.name {
                "CreateStream" if accepted && call.request["ShardCount"].is_null() => changes.on_demand_from = 0,
                "SplitShard" | "MergeShards" | "UpdateShardCount" | "UpdateStreamWarmThroughput" | "DeleteStream"
                    if accepted =>
                {
                    changes.spans.push((call.follows, usize::MAX));
                }
                "UpdateStreamMode" if accepted => changes.on_demand_from = changes.on_demand_from.min(call.follows),
                _ if call.outcome.description().is_some_and(|it| it["StreamStatus"] == "ACTIVE") => {
                    let begun_before = changes.spans.iter_mut().rev().take_while(|span| span.1 == usize::MAX);
                    begun_before.filter(|span| span.0 < call.follows).for_each(|span| span.1 = index);
                }
                _ => {}
            }
        }
        changes
    }

    fn is_steady(&self, listing: &Listing<'_>, history: &[Call]) -> bool {
        let began = history[listing.first_call].follows;
        let may_split_between_pages =
            listing.first_call != listing.last_call && self.on_demand_from <= listing.last_call;
        !may_split_between_pages
            && self.spans.iter().all(|&(from, to)| listing.last_call < from || to < began || to == listing.first_call)
    }

    fn may_have_begun_by(&self, call: usize) -> bool {
        self.on_demand_from <= call || self.spans.iter().any(|span| span.0 <= call)
    }
}

fn tiling(listing: &Listing<'_>, judgement: &mut Judgement) {
    judgement.exercise(&[&TILING, &LINEAGE]);
    let open = listing.shards.iter().filter(|shard| !is_closed(shard)).filter_map(|shard| hash_range(shard));
    if let Some((kind, detail)) = gap_or_overlap(open.collect(), (0, u128::MAX)) {
        judgement.add(&TILING, listing.last_call, format!("the open shards {kind}"), detail);
    }
}

/// How some ranges fail to cover `whole` exactly once.
fn gap_or_overlap(mut ranges: Vec<(u128, u128)>, whole: (u128, u128)) -> Option<(&'static str, String)> {
    ranges.sort_unstable();
    let mut next = Some(whole.0);
    for (start, end) in ranges {
        match next {
            _ if end < start => return Some(("have a range that runs backwards", format!("{start} to {end}"))),
            Some(next) if start > next => {
                return Some(("leave a gap", format!("none holds hash keys {next} to {}", start - 1)));
            }
            Some(expected) if start == expected => next = end.checked_add(1),
            _ => return Some(("overlap", format!("hash key {start} is held twice"))),
        }
    }
    (next != whole.1.checked_add(1)).then(|| ("stop at the wrong key", format!("the last should end at {}", whole.1)))
}

fn parents(shard: &Value) -> Vec<ShardNumber> {
    ["ParentShardId", "AdjacentParentShardId"].iter().filter_map(|member| ShardNumber::of(&shard[member])).collect()
}

fn families(listing: &Listing<'_>, judgement: &mut Judgement) {
    let mut report = |kind: &str, detail: String| judgement.add(&LINEAGE, listing.last_call, kind, detail);
    let mut by_id = BTreeMap::new();
    let mut children: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, &shard) in listing.shards.iter().filter_map(|shard| Some((ShardNumber::of(&shard["ShardId"])?, shard))) {
        if by_id.insert(id, shard).is_some() {
            report("a shard is listed twice", id.to_string());
        }
        parents(shard).into_iter().for_each(|parent| children.entry(parent).or_default().push(shard));
    }
    for (id, &shard) in &by_id {
        let children = children.get(id).map_or(&[][..], Vec::as_slice);
        match (is_closed(shard), hash_range(shard)) {
            (false, _) if !children.is_empty() => report("a parent is still open", id.to_string()),
            (true, Some((start, end))) if listing.has_all_open && listing.is_finished => {
                let ranges = children.iter().filter_map(|child| hash_range(child));
                let within = ranges.map(|range| (range.0.max(start), range.1.min(end))).collect();
                if let Some((kind, detail)) = gap_or_overlap(within, (start, end)) {
                    report(&format!("a closed shard's children {kind}"), format!("under {id}, {detail}"));
                }
            }
            _ => {}
        }
    }
}

fn what_changed(before: &Value, after: &Value) -> Option<&'static str> {
    let ending = |shard: &Value| shard["SequenceNumberRange"]["EndingSequenceNumber"].clone();
    match () {
        () if hash_range(before) != hash_range(after) => Some("hash key range"),
        // A parent that has expired may no longer be named.
        () if !parents(after).iter().all(|parent| parents(before).contains(parent)) => Some("parents"),
        () if is_closed(before) && ending(before) != ending(after) => Some("EndingSequenceNumber"),
        () => None,
    }
}

fn ending(stream: &Stream<'_>, page: &Page<'_>, changes: &Changes, history: &[Call], judgement: &mut Judgement) {
    let (id, named) = (page.cursor.shard, items(&page.body["ChildShards"]));
    let (shard, call) = (&stream.shards[&id], &history[page.call]);
    if !page.is_last {
        if !named.is_empty() {
            judgement.add(
                &CHILDREN,
                page.call,
                "ChildShards come before the end",
                format!("{id} names children, yet can be read further"),
            );
        }
        let long_closed = shard.seen_closed.is_some_and(|seen| call.start_ms > history[seen].end_ms + END_GRACE_MS);
        if long_closed && super::reads::is_caught_up(page) && page.cursor.empty_pages >= EMPTY_PAGES_BEFORE_END {
            judgement.add(
                &SHARD_END,
                page.call,
                "a closed shard never ends",
                format!("{id} is closed and drained, yet can be read further"),
            );
        }
        return;
    }
    judgement.exercise(&[&SHARD_END, &CHILDREN]);
    if !changes.may_have_begun_by(page.call) {
        return judgement.add(
            &SHARD_END,
            page.call,
            "an open shard ended",
            format!("{id} is open, yet the reply gives no way to go on"),
        );
    }
    if named.is_empty() {
        return judgement.add(
            &CHILDREN,
            page.call,
            "a shard ended with no ChildShards",
            format!("{id} ended without naming its children"),
        );
    }
    let mut report =
        |detail: String| judgement.add(&CHILDREN, page.call, "ChildShards are not the shard's children", detail);
    for child in named {
        let named_parents: BTreeSet<_> = items(&child["ParentShards"]).iter().filter_map(ShardNumber::of).collect();
        let listed = ShardNumber::of(&child["ShardId"]).and_then(|child| stream.shards.get(&child)?.sightings.first());
        let agrees = |listed: &Value| {
            hash_range(listed) == hash_range(child) && parents(listed).iter().all(|it| named_parents.contains(it))
        };
        if !named_parents.contains(&id) || listed.is_some_and(|(_, listed)| !agrees(listed)) {
            report(format!("{id} named {child}"));
        }
    }
    if let Some((start, end)) = shard.sightings.first().and_then(|(_, listed)| hash_range(listed)) {
        let within = named.iter().filter_map(hash_range).map(|range| (range.0.max(start), range.1.min(end)));
        if let Some((kind, detail)) = gap_or_overlap(within.collect(), (start, end)) {
            report(format!("those that {id} named {kind}: {detail}"));
        }
    }
}
