//! Waiting for a resource to be ACTIVE.

use std::time::Duration;

use serde_json::json;

use super::{POLL_PATIENCE, Policy, Session};
use crate::history::Outcome;
use crate::run::expect::NO_DESTINATION;
use crate::shapes::operation;
use crate::verdict::{Finding, Stop, Verdict};

const SETTLE_PATIENCE: Duration = Duration::from_secs(10);

impl Session<'_> {
    /// Waits for a stream, given by name, or a consumer, queue or channel, given by ARN, to be ACTIVE.
    pub async fn active(&self, subject: &str) -> Result<Outcome, Stop> {
        let (name, request, status) = match subject {
            arn if arn.contains("/consumer/") => {
                ("DescribeStreamConsumer", json!({"ConsumerARN": arn}), "/ConsumerDescription/ConsumerStatus")
            }
            arn if arn.contains(":queue/") => {
                ("DescribeQueue", json!({"QueueARN": arn}), "/QueueDescription/QueueStatus")
            }
            arn if arn.contains(":channel/") => {
                ("DescribeChannel", json!({"ChannelARN": arn}), "/ChannelDescription/ChannelStatus")
            }
            name => ("DescribeStreamSummary", json!({"StreamName": name}), "/StreamDescriptionSummary/StreamStatus"),
        };
        let status_of =
            |outcome: &Outcome| outcome.reply().map(|reply| reply.pointer(status).cloned().unwrap_or_default());
        let is_final =
            |outcome: &Outcome| status_of(outcome).is_none_or(|status| status != "CREATING" && status != "UPDATING");
        let outcome = self.poll(operation(name), &request, POLL_PATIENCE, Policy::PATIENT, is_final).await;
        self.settle(&outcome).await;
        match status_of(&outcome).filter(|status| status != "ACTIVE") {
            None => Ok(outcome),
            Some(status) if status == "FAILED" && name == "DescribeChannel" => Err(Stop::skip(NO_DESTINATION)),
            Some(status) => {
                let verdict = if is_final(&outcome) { Verdict::Fail } else { Verdict::Inconclusive };
                Err(Stop::new(
                    verdict,
                    Finding::general(format!("{name}: the status stays {status}, not ACTIVE"), None),
                ))
            }
        }
    }

    /// On AWS a stream can be described as ACTIVE a moment before other calls find it. If this is
    /// such a description, waits until they do.
    pub async fn settle(&self, described: &Outcome) {
        if let Some(stream) =
            described.description().filter(|stream| !self.is_exact && stream["StreamStatus"] == "ACTIVE")
        {
            let is_early = |kind: &str| matches!(kind, "ResourceNotFoundException" | "ResourceInUseException");
            let is_found = |outcome: &Outcome| outcome.error().is_none_or(|error| !is_early(&error.kind));
            self.poll(
                operation("ListShards"),
                &json!({"StreamName": stream["StreamName"]}),
                SETTLE_PATIENCE,
                Policy::PATIENT,
                is_found,
            )
            .await;
        }
    }
}
