//! Sets up what a case is given.

use serde_json::{Value, json};

use super::{Policy, Session};
use crate::history::Outcome;
use crate::oracle::STRATEGY;
use crate::run::expect::{Expected, lacks};
use crate::scenario::Paging;
use crate::shapes::operation;
use crate::value::items;
use crate::verdict::Stop;

pub const SHARED_SHARDS: usize = 3;

impl Session<'_> {
    /// Creates a stream and waits for it. The result is what `$stream` stands for.
    pub async fn given_stream(&self, request: &Value) -> Result<Value, Stop> {
        let name = request["StreamName"].as_str().unwrap_or_default();
        self.prepare("CreateStream", request).await?;
        let summary = succeeded("DescribeStreamSummary", self.active(name).await?)?;
        if request.get(STRATEGY).is_some()
            && summary["StreamDescriptionSummary"][STRATEGY].is_null()
            && request["ShardCount"].is_null()
        {
            return Err(lacks(STRATEGY, "CreateStream"));
        }
        let listing = self.pages(Paging::of("ListShards"), json!({"StreamName": name}), name, Policy::PATIENT);
        let listed = succeeded("ListShards", listing.await?)?;
        let shards: Vec<_> = items(&listed["Shards"]).iter().map(|shard| &shard["ShardId"]).collect();
        Ok(json!({"name": name, "arn": summary["StreamDescriptionSummary"]["StreamARN"], "shards": shards}))
    }

    /// Registers consumers and waits for them. The result is what `$consumers` stands for.
    pub async fn given_consumers(&self, stream_arn: &Value, names: &[String]) -> Result<Value, Stop> {
        let mut arns = serde_json::Map::new();
        for name in names {
            let request = json!({"StreamARN": stream_arn, "ConsumerName": name});
            let registered = self.prepare("RegisterStreamConsumer", &request).await?;
            arns.insert(name.clone(), registered["Consumer"]["ConsumerARN"].clone());
        }
        for arn in arns.values() {
            succeeded("DescribeStreamConsumer", self.active(arn.as_str().unwrap_or_default()).await?)?;
        }
        Ok(arns.into())
    }

    /// Creates a queue over all of a stream, and waits for it. The result is what `$queue` stands for.
    pub async fn given_queue(&self, stream: &Value, attributes: Value) -> Result<Value, Stop> {
        let source = json!({"StreamARN": stream["arn"], "StartingPosition": {"Type": "TRIM_HORIZON"}});
        let mut request = json!({"QueueName": stream["name"], "StreamConfigurationList": [source]});
        if attributes.as_object().is_some_and(|attributes| !attributes.is_empty()) {
            request["QueueAttributes"] = attributes;
        }
        let created = self.prepare("CreateQueue", &request).await?;
        let arn = &created["QueueDescription"]["QueueARN"];
        succeeded("DescribeQueue", self.active(arn.as_str().unwrap_or_default()).await?)?;
        Ok(arn.clone())
    }

    /// The reply of a call that only prepares for the step under test.
    pub async fn prepare(&self, name: &str, request: &Value) -> Result<Value, Stop> {
        succeeded(name, self.call(operation(name), request, Policy::PATIENT).await)
    }
}

fn succeeded(name: &str, outcome: Outcome) -> Result<Value, Stop> {
    let limit_persisted = outcome.error().is_some_and(|error| Policy::PATIENT.is_passing_limit(operation(name), error));
    Expected::any_success().check(name, &outcome, limit_persisted)?;
    Ok(if let Outcome::Success(reply) = outcome { reply } else { Value::Null })
}
