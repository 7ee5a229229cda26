//! Reading a shard up to a goal, by polling or from a subscription. The pages are joined, so that where they break
//! does not show.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use super::{MAX_PAGES, Policy, Session, Subscription};
use crate::history::{Call, Outcome};
use crate::oracle::{END_GRACE_MS, VISIBILITY_MS};
use crate::scenario::Until;
use crate::shapes::operation;
use crate::value::{Digits, items};
use crate::verdict::{Finding, Stop, Verdict};

/// The pace of five reads a second that a shard allows.
pub const EMPTY_PAGE_PAUSE: Duration = Duration::from_millis(200);
/// Long enough for the invariants to say why a reader is stuck.
const RECORD_PATIENCE: Duration = Duration::from_millis(VISIBILITY_MS as u64 + 1000);
const END_PATIENCE: Duration = Duration::from_millis(END_GRACE_MS as u64 + 2000);
/// KCL gives up on a subscription that is silent for about this long.
const EVENT_PATIENCE: Duration = Duration::from_secs(30);

/// The records gathered so far, on the way to a goal.
struct Gathered<'a> {
    until: &'a Until<String>,
    records: Vec<Value>,
    is_past_goal: bool,
}

impl Gathered<'_> {
    /// Adds a page's records up to the goal, and says whether that is reached.
    fn add(&mut self, page: &Value) -> bool {
        for record in items(&page["Records"]) {
            self.records.push(record.clone());
            match self.until {
                Until::Through(goal) if record["SequenceNumber"] == **goal => return true,
                Until::Through(goal) => self.is_past_goal |= Digits::of(&record["SequenceNumber"]) > Some(Digits(goal)),
                _ => {}
            }
        }
        matches!(self.until, Until::Count(count) if self.records.len() >= *count)
    }

    fn joined(self, mut last: Value) -> Value {
        if !last.is_object() {
            last = json!({});
        }
        last["Records"] = self.records.into();
        last
    }

    fn give_up(&self, verdict: Verdict, step: &str, why: &str) -> Stop {
        let goal = match self.until {
            Until::Through(_) => "the record it waits for",
            Until::Count(_) => "enough records",
            Until::End => "the end",
            Until::Events(_) | Until::For(_) => "enough events",
        };
        let detail = Some(format!("it got {} records", self.records.len()));
        Stop::new(verdict, Finding { detail, ..Finding::new(format!("{step} did not reach {goal}: {why}")) })
    }
}

impl Session<'_> {
    /// Drops from a page the copies that resending an unanswered write has legally made.
    fn without_resent_copies(&self, mut page: Value) -> Value {
        let history = self.history();
        let in_doubt: HashSet<_> = history
            .iter()
            .filter(|call| call.outcome.is_in_doubt())
            .flat_map(Call::entries)
            .map(|(sent, _)| &sent["Data"])
            .collect();
        if let Some(records) = page.get_mut("Records").and_then(Value::as_array_mut).filter(|_| !in_doubt.is_empty()) {
            let acknowledged: HashSet<_> =
                history.iter().flat_map(Call::entries).map(|(_, result)| &result["SequenceNumber"]).collect();
            records.retain(|record| {
                acknowledged.contains(&record["SequenceNumber"]) || !in_doubt.contains(&record["Data"])
            });
        }
        page
    }

    pub async fn read(
        &self,
        iterator: Value,
        until: &Until<String>,
        limit: Option<usize>,
        policy: Policy<'_>,
    ) -> Result<Outcome, Stop> {
        let mut gathered = Gathered { until, records: Vec::new(), is_past_goal: false };
        let mut request = json!({"ShardIterator": iterator});
        if let Some(limit) = limit {
            request["Limit"] = limit.into();
        }
        let patience = if matches!(until, Until::End) { END_PATIENCE } else { RECORD_PATIENCE };
        let mut caught_up_since = None;
        // The least lag seen since the last record, and when.
        let mut nearest = (i64::MAX, Instant::now());
        for _ in 0..MAX_PAGES {
            let asked_at = Instant::now();
            let page = match self.call(operation("GetRecords"), &request, policy).await {
                Outcome::Success(page) => self.without_resent_copies(page),
                other => return Ok(other),
            };
            let has_ended = page["NextShardIterator"].is_null();
            if gathered.add(&page) || (has_ended && matches!(until, Until::End)) {
                return Ok(Outcome::Success(gathered.joined(page)));
            }
            let is_empty = items(&page["Records"]).is_empty();
            let lag = page["MillisBehindLatest"].as_i64().unwrap_or(0);
            if !is_empty || lag < nearest.0 {
                nearest = (if is_empty { lag } else { i64::MAX }, Instant::now());
            }
            let is_caught_up = is_empty && lag == 0;
            caught_up_since = caught_up_since.or(Some(Instant::now())).filter(|_| is_caught_up);
            let obstacle = match () {
                () if has_ended => Some("the shard ended"),
                () if gathered.is_past_goal => Some("later records came instead"),
                () if lag > 0 && asked_at > nearest.1 + EVENT_PATIENCE => {
                    Some("it is told it is behind, but gets no nearer")
                }
                () => caught_up_since.filter(|&since| asked_at >= since + patience).map(|_| "nothing more came"),
            };
            if let Some(obstacle) = obstacle {
                return Err(gathered.give_up(Verdict::Fail, "read", obstacle));
            }
            request["ShardIterator"] = page["NextShardIterator"].clone();
            if is_empty {
                sleep(EMPTY_PAGE_PAUSE).await;
            }
        }
        Err(gathered.give_up(Verdict::Inconclusive, "read", "the pages go on and on"))
    }

    pub async fn listen(&self, subscription: &mut Subscription, until: &Until<String>) -> Result<Outcome, Stop> {
        let mut gathered = Gathered { until, records: Vec::new(), is_past_goal: false };
        let mut events = Vec::new();
        let mut deadline = Instant::now() + if let Until::For(time) = until { *time } else { EVENT_PATIENCE };
        let ended = loop {
            let event = match (timeout_at(deadline, self.next_event(subscription)).await, until) {
                (Ok(Some(Outcome::Success(event))), _) => self.without_resent_copies(event),
                (Ok(Some(error)), _) => return Ok(error),
                (Ok(None), Until::End | Until::For(_)) => break true,
                (Err(_), Until::For(_)) => break false,
                (Ok(None), _) => return Err(gathered.give_up(Verdict::Fail, "listen", "the subscription ended")),
                (Err(_), _) => return Err(gathered.give_up(Verdict::Fail, "listen", "nothing more came")),
            };
            let is_progress = !items(&event["Records"]).is_empty() || matches!(until, Until::Events(_));
            if is_progress && !matches!(until, Until::For(_)) {
                deadline = Instant::now() + EVENT_PATIENCE;
            }
            let reached = gathered.add(&event);
            events.push(event);
            match () {
                () if reached || matches!(until, Until::Events(count) if events.len() >= *count) => break false,
                () if gathered.is_past_goal => {
                    return Err(gathered.give_up(Verdict::Fail, "listen", "later records came instead"));
                }
                () if events.len() >= MAX_PAGES => {
                    return Err(gathered.give_up(Verdict::Inconclusive, "listen", "the events go on and on"));
                }
                () => {}
            }
        };
        let mut result = gathered.joined(events.last().cloned().unwrap_or_default());
        (result["Events"], result["Ended"]) = (events.into(), ended.into());
        Ok(Outcome::Success(result))
    }
}
