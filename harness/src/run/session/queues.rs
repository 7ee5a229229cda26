//! Receiving from a queue up to a goal. The records are joined, and also sorted, since a queue promises no order.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::reads::EMPTY_PAGE_PAUSE;
use super::{MAX_PAGES, Policy, Session};
use crate::history::Outcome;
use crate::oracle::{COLD_MS, DELIVERY_MS};
use crate::scenario::{Receive, Until};
use crate::value::{blob_bytes, items};
use crate::verdict::{Finding, Stop, Verdict};

/// Each call's wait, unless the step gives one.
const WAIT: Duration = Duration::from_secs(5);
/// Long enough for the invariants to say why nothing comes.
const PATIENCE: Duration = Duration::from_millis(2 * DELIVERY_MS as u64);
const COLD_PATIENCE: Duration = Duration::from_millis(COLD_MS as u64);

impl Session<'_> {
    pub async fn receive(
        &self,
        step: &Receive,
        from: &Value,
        until: &Until<String>,
        policy: Policy<'_>,
    ) -> Result<Outcome, Stop> {
        let is_goal = |record: &Value| matches!(until, Until::Through(data) if record["Data"] == **data);
        let mut records: Vec<Value> = Vec::new();
        let mut deadline = Instant::now() + if let Until::For(time) = until { *time } else { self.patience(from) };
        for _ in 0..MAX_PAGES {
            let mut request = from.clone();
            let wait = deadline.saturating_duration_since(Instant::now()).min(WAIT).as_secs_f64().round().max(1.0);
            request["WaitTimeSeconds"] = from.get("WaitTimeSeconds").cloned().unwrap_or(json!(wait as u64));
            let page = match self.call(step.operation, &request, policy).await {
                Outcome::Success(page) => page,
                other => return Ok(other),
            };
            let received = items(&page["QueueRecords"]);
            if step.acknowledges && !received.is_empty() {
                let entries: Value = received.iter().map(|it| json!({"ReceiptHandle": it["ReceiptHandle"]})).collect();
                let acknowledge = &step.operation.name.replace("Receive", "Acknowledge");
                let request = json!({"QueueARN": from["QueueARN"], "Entries": entries});
                self.prepare(acknowledge, &request).await?;
            }
            let is_progress = received.iter().any(|new| records.iter().all(|old| old["RecordId"] != new["RecordId"]));
            records.extend_from_slice(received);
            let is_done = match until {
                Until::For(_) => Instant::now() >= deadline,
                Until::Count(count) => records.len() >= *count,
                _ => received.iter().any(is_goal),
            };
            if is_done {
                records.sort_by_cached_key(|record| (is_goal(record), blob_bytes(&record["Data"])));
                return Ok(Outcome::Success(json!({"QueueRecords": records})));
            }
            if is_progress && !matches!(until, Until::For(_)) {
                deadline = deadline.max(Instant::now() + PATIENCE);
            } else if Instant::now() >= deadline {
                return Err(give_up(Verdict::Fail, "nothing more came", &records));
            } else if received.is_empty() && self.returned_at_once() {
                sleep(EMPTY_PAGE_PAUSE).await;
            }
        }
        Err(give_up(Verdict::Inconclusive, "the records go on and on", &records))
    }

    /// A queue that has never delivered is given longer.
    fn patience(&self, request: &Value) -> Duration {
        let history = self.history();
        let mut replies = history.iter().filter(|call| call.request["QueueARN"] == request["QueueARN"]);
        let is_warm = replies.any(|call| call.outcome.reply().is_some_and(|it| !items(&it["QueueRecords"]).is_empty()));
        if is_warm { PATIENCE } else { PATIENCE + COLD_PATIENCE }
    }

    fn returned_at_once(&self) -> bool {
        self.history().last().is_some_and(|call| call.end_ms - call.start_ms < EMPTY_PAGE_PAUSE.as_millis() as i64)
    }
}

fn give_up(verdict: Verdict, why: &str, records: &[Value]) -> Stop {
    let detail = Some(format!("it got {} records", records.len()));
    Stop::new(verdict, Finding { detail, ..Finding::new(format!("receive did not get what it waits for: {why}")) })
}
