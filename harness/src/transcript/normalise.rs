//! Replaces what may vary between runs with placeholders.
//!
//! A sequence number becomes its rank in its shard, since numbering by first sight would hide
//! reordering. Absent, null and empty stay distinct.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::TOKEN_MEMBERS;
use crate::history::Call;
use crate::oracle::ledger::{Ledger, described_dependent};
use crate::value::{Digits, blob_bytes, describe_blob, items};

/// Shard ids, which must be passed over; Java dates; whole seconds with an exponent; and long runs of digits.
static VARIABLE_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"shardId-[0-9]+|(?<date>[A-Z][a-z]{2} [A-Z][a-z]{2} [0-9]{2} [0-9:]{8} UTC [0-9]{4})|1\.[0-9]{1,9}E9|[0-9]{10,}")
        .expect("a valid pattern")
});

pub struct Normaliser<'a> {
    names: [(&'a str, &'static str); 2],
    /// Accounts and sequence numbers.
    numbers: HashMap<&'a str, String>,
    tokens: HashSet<&'a str>,
    /// The names of the account's other streams.
    strangers: HashSet<&'a str>,
    /// The generated ids of queues and channels.
    ids: Vec<(&'a str, String)>,
    /// Record ids and receipt handles.
    deliveries: HashMap<&'a str, String>,
    /// From a year before the first call to a year after the last, in epoch seconds.
    era: std::ops::RangeInclusive<i64>,
}

impl<'a> Normaliser<'a> {
    pub fn new(history: &'a [Call], now_ms: i64, names: [(&'a str, &'static str); 2]) -> Self {
        const YEAR: i64 = 366 * 24 * 3600;
        let mut numbers = HashMap::new();
        for call in history {
            let label = if call.caller.account == history[0].caller.account { "<account>" } else { "<other account>" };
            numbers.entry(&*call.caller.account).or_insert_with(|| label.into());
        }
        for (index, stream) in Ledger::of(history).streams.iter().enumerate() {
            for (id, shard) in &stream.shards {
                let shard_label =
                    if index == 0 { format!("shard {}", id.0) } else { format!("stream {} shard {}", index + 1, id.0) };
                let mut label = |number: Digits<'a>, what: String| {
                    numbers.entry(number.0).or_insert(format!("<{shard_label} {what}>"));
                };
                let pages = stream.pages.iter().filter(|page| page.cursor.shard == *id);
                let read = pages.clone().flat_map(|page| page.records().map(|(number, _)| number));
                let records: BTreeSet<_> = shard.writes.keys().copied().chain(read).collect();
                records.iter().enumerate().for_each(|(rank, &number)| label(number, format!("#{}", rank + 1)));
                for (member, what) in [("StartingSequenceNumber", "start"), ("EndingSequenceNumber", "end")] {
                    let bounds = shard
                        .sightings
                        .iter()
                        .filter_map(|(_, listed)| Digits::of(&listed["SequenceNumberRange"][member]));
                    bounds.for_each(|number| label(number, what.into()));
                }
                for number in pages.filter_map(|page| Digits::of(&page.body["ContinuationSequenceNumber"])) {
                    label(number, format!("after #{}", records.range(..number).count()));
                }
            }
        }
        let replies =
            history.iter().filter_map(|call| call.outcome.reply()).map(|reply| reply.get("body").unwrap_or(reply));
        let listed = replies.clone().flat_map(|reply| items(&reply["StreamNames"])).filter_map(Value::as_str);
        let strangers = listed.filter(|name| !names.iter().any(|(own, _)| name.starts_with(own))).collect();
        let tokens =
            replies.flat_map(|reply| TOKEN_MEMBERS.iter().filter_map(|member| reply[member].as_str())).collect();
        let first_ms = history.first().map_or(now_ms, |call| call.start_ms);
        Self {
            names,
            numbers,
            tokens,
            strangers,
            ids: generated_ids(history),
            deliveries: deliveries(history),
            era: first_ms / 1000 - YEAR..=now_ms / 1000 + YEAR,
        }
    }

    pub fn value(&self, value: &Value, key: &str) -> Value {
        match value {
            Value::String(_) if key == "Data" => {
                describe_blob(value).map_or_else(|| self.value(value, ""), |text| self.text(&text).into())
            }
            Value::String(text) if key.ends_with("SequenceNumber") && self.numbers.contains_key(&**text) => {
                self.numbers[&**text].clone().into()
            }
            Value::String(text) => self.deliveries.get(&**text).cloned().unwrap_or_else(|| self.text(text)).into(),
            Value::Number(number) if key == "MillisBehindLatest" && number.as_i64() > Some(0) => "<behind>".into(),
            Value::Number(number) if number.as_f64().is_some_and(|number| self.is_time(number as i64)) => {
                "<time>".into()
            }
            Value::Array(list) => list.iter().map(|item| self.value(item, key)).collect(),
            Value::Object(map) => map.iter().map(|(key, item)| (self.text(key), self.value(item, key))).collect(),
            _ => value.clone(),
        }
    }

    fn text(&self, text: &str) -> String {
        if self.strangers.contains(text) {
            return "<other stream>".into();
        }
        let mut text = self.names.iter().fold(text.to_owned(), |text, (name, label)| text.replace(name, label));
        if self.tokens.contains(&*text) {
            return "<token>".into();
        }
        text = self.ids.iter().fold(text, |text, (id, label)| text.replace(id, label));
        if text.len() > 100 {
            text = self.tokens.iter().fold(text, |text, token| text.replace(token, "<token>"));
        }
        let replaced = VARIABLE_TEXT.replace_all(&text, |found: &Captures<'_>| match self.numbers.get(&found[0]) {
            Some(label) => label.clone(),
            None if found.name("date").is_some() || found[0].parse().is_ok_and(|number| self.is_time(number)) => {
                "<time>".into()
            }
            None if found[0].ends_with("E9") => "<time>E9".into(),
            // A hash key has at most 39 digits.
            None if found[0].len() == 56 => "<sequence number>".into(),
            None => found[0].into(),
        });
        replaced.into()
    }

    /// Whether a number is a time of about now, in seconds or in milliseconds.
    fn is_time(&self, number: i64) -> bool {
        self.era.contains(&number) || self.era.contains(&(number / 1000))
    }
}

/// Labels the id of each queue and channel, in order of creation.
fn generated_ids(history: &[Call]) -> Vec<(&str, String)> {
    let creations = history.iter().filter(|call| call.operation.name.starts_with("Create"));
    let arns = creations.filter_map(|call| described_dependent(call.outcome.reply()?)?.rsplit_once('/'));
    // A very short id could be part of anything.
    arns.filter(|(_, id)| id.len() >= 8)
        .enumerate()
        .map(|(index, (_, id))| (id, format!("<id {}>", index + 1)))
        .collect()
}

/// Labels each record of a queue by the rank of its data, since records come in no fixed order, and
/// each receipt handle by its record and its place among that record's deliveries.
fn deliveries(history: &[Call]) -> HashMap<&str, String> {
    let mut records: Vec<_> = history
        .iter()
        .filter_map(|call| call.outcome.reply())
        .flat_map(|reply| items(&reply["QueueRecords"]))
        .collect();
    records.sort_by_cached_key(|record| blob_bytes(&record["Data"]));
    let (mut labels, mut seen) = (HashMap::new(), HashMap::new());
    for (id, handle) in records.iter().filter_map(|it| it["RecordId"].as_str().zip(it["ReceiptHandle"].as_str())) {
        let next = seen.len() + 1;
        let (rank, count) = seen.entry(id).or_insert((next, 0));
        *count += 1;
        labels.insert(id, format!("<record {rank}>"));
        labels.entry(handle).or_insert_with(|| format!("<receipt {count} of record {rank}>"));
    }
    labels
}
