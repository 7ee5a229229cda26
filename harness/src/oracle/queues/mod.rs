//! Rules about what a queue delivers: every record, only when it is visible, and only so often.
//!
//! AWS may deliver a record again "on rare occasions". So a delivery that should not have been is a
//! slip, and on a remote target only slips that are not rare are violations.

mod audit;

use std::collections::HashMap;

use serde_json::Value;

pub use audit::{COLD_MS, DELIVERY_MS};

use super::ledger::Stream;
use super::reads::Retention;
use super::{Judgement, Timing};
use crate::history::Call;
use audit::Audit;

/// A record's data and key, which is all that a queue shows of the write that made it.
type Content<'h> = (&'h str, Option<&'h str>);

fn content(record: &Value) -> Content<'_> {
    (record["Data"].as_str().unwrap_or_default(), record["PartitionKey"].as_str())
}

struct Write<'h> {
    index: usize,
    call: &'h Call,
    entry: &'h Value,
    is_acknowledged: bool,
}

/// What a stream's queues have in common.
struct Source<'h> {
    writes: HashMap<Content<'h>, Vec<Write<'h>>>,
    retention: Retention,
    ids: HashMap<&'h str, Content<'h>>,
    /// How many ids each content has been seen under.
    copies: HashMap<Content<'h>, usize>,
}

pub fn judge<'h>(stream: &Stream<'h>, history: &'h [Call], timing: Timing, judgement: &mut Judgement) {
    let calls = || stream.calls.iter().map(|&index| (index, &history[index]));
    let mut source = None;
    for (created_by, creation) in calls().filter(|(_, call)| call.operation.name == "CreateQueue") {
        let Some(arn) = creation.outcome.reply().map(|reply| &reply["QueueDescription"]["QueueARN"]) else { continue };
        let source = source.get_or_insert_with(|| Source::of(stream, history));
        let own: Vec<_> = calls().filter(|(_, call)| call.request["QueueARN"] == *arn).collect();
        let mut audit = Audit::new(source, (created_by, creation), timing, judgement);
        let end = end_of_certainty(&own);
        own.iter().take_while(|(index, _)| *index < end).for_each(|&(index, call)| audit.follow(index, call));
        audit.weigh_slips();
    }
}

/// Where a queue's state stops following from its history: at its deletion, at a call with no
/// answer, or where a change ran beside another call. Receives may run beside each other.
fn end_of_certainty(calls: &[(usize, &Call)]) -> usize {
    let is_change = |call: &Call| !["Receive", "Describe"].iter().any(|verb| call.operation.name.starts_with(verb));
    let (mut last, mut last_change) = (None, None);
    let mut end = usize::MAX;
    for &(index, call) in calls {
        let races = if is_change(call) { last } else { last_change }.is_some_and(|other| call.follows <= other);
        let deletes = call.operation.name == "DeleteQueue" && call.outcome.reply().is_some();
        if races || deletes || call.outcome.is_in_doubt() || !call.wire_faults.is_empty() {
            end = end.min(call.follows);
        }
        last = Some(index);
        last_change = last.filter(|_| is_change(call)).or(last_change);
    }
    end
}

impl<'h> Source<'h> {
    fn of(stream: &Stream<'h>, history: &'h [Call]) -> Self {
        let mut writes: HashMap<_, Vec<_>> = HashMap::new();
        for (index, call) in stream.calls.iter().map(|&index| (index, &history[index])) {
            for (entry, result) in call.entries().filter(|(_, result)| call.may_have_stored(result)) {
                let is_acknowledged = !result["SequenceNumber"].is_null();
                writes.entry(content(entry)).or_default().push(Write { index, call, entry, is_acknowledged });
            }
        }
        Self { writes, retention: Retention::of(stream, history), ids: HashMap::new(), copies: HashMap::new() }
    }
}
