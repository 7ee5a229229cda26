//! The harness's speed on one core. Arguments choose parts by name. See `docs/performance.md`.

use std::ops::Range;
use std::time::{Duration, Instant};

use aws_sdk_kinesis::config::retry::RetryConfig;
use aws_sdk_kinesis::config::{BehaviorVersion, Credentials, Region};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use bytes::Bytes;
use kinesis_conformance::fuzz::{Campaign, Subject};
use kinesis_conformance::history::{Call, Caller, History, Outcome, Role};
use kinesis_conformance::oracle::{Timing, judge};
use kinesis_conformance::run::{Interrupt, Options, Run};
use kinesis_conformance::target::Target;
use kinesis_emulator::api::{Operation, TARGET_PREFIX};
use kinesis_emulator::{Config, Reply, Service};
use serde_json::{Value, json};

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SPAN: Duration = Duration::from_secs(5);

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, part) in [("sdk", sdk as fn()), ("programs", programs), ("direct", direct), ("oracle", oracle)] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            part();
        }
    }
}

/// Repeats `work`, which says how much it did, and gives the amount for each second.
fn rate(mut work: impl FnMut() -> usize) -> f64 {
    let (started, mut done) = (Instant::now(), 0);
    while started.elapsed() < SPAN {
        done += work();
    }
    done as f64 / started.elapsed().as_secs_f64()
}

#[derive(Debug)]
struct Canned;

impl HttpConnector for Canned {
    fn call(&self, _: HttpRequest) -> HttpConnectorFuture {
        let body = r#"{"ShardId":"shardId-000000000000","SequenceNumber":"1"}"#;
        HttpConnectorFuture::ready(Ok(HttpResponse::new(200.try_into().unwrap(), body.into())))
    }
}

fn sdk() {
    let connector = SharedHttpConnector::new(Canned);
    let config = aws_sdk_kinesis::Config::builder()
        .behavior_version(BehaviorVersion::latest())
        .region(Region::new("us-east-1"))
        .credentials_provider(Credentials::new("test", "test", None, None, "benchmark"))
        .endpoint_url("http://canned.invalid")
        .retry_config(RetryConfig::disabled())
        .http_client(http_client_fn(move |_, _| connector.clone()));
    let client = aws_sdk_kinesis::Client::from_conf(config.build());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let put = || client.put_record().stream_name("s").partition_key("k").data(vec![0; 256].into()).send();
    let calls = rate(|| runtime.block_on(put()).map(|_| 1).unwrap());
    println!("the SDK against a canned reply: {calls:.0} calls/s");
}

fn programs() {
    println!("generated programs through the SDK, judged: {:.0} calls/s", program_calls(false));
}

fn direct() {
    println!("generated programs without it, as libFuzzer runs them: {:.0} calls/s", program_calls(true));
}

fn program_calls(bypasses_sdk: bool) -> f64 {
    let options = Options { bypasses_sdk, ..Options::default() };
    let run = Run::prepare(Target::reference(), options, &[], Interrupt::default()).unwrap();
    let campaign = Campaign::new(Subject { run: &run, against: None }, 1, 100 * SPAN);
    let mut before = 0;
    rate(|| {
        assert!(campaign.step().unwrap().is_empty());
        let now = campaign.progress().calls.values().sum();
        now - std::mem::replace(&mut before, now)
    })
}

fn oracle() {
    for (shards, batch, page) in [(1, 500, 10_000), (100, 500, 1_000), (1, 1, 10), (100, 1, 10)] {
        let shape = format!("{shards} shards, puts of {batch}, pages of {page}");
        time_judging(&shape, |story, records| written_and_read(story, records, shards, batch, page));
    }
    time_judging("a queue", queued);
}

fn time_judging(shape: &str, tell: impl Fn(&mut Story, usize)) {
    let micros = [10_000, 100_000, 1_000_000].map(|records| {
        let now_ms = 1_800_000_000_000;
        let mut story = Story { service: Service::new(Config::default(), now_ms), now_ms, history: History::new() };
        tell(&mut story, records);
        let started = Instant::now();
        assert!(judge(&story.history, Timing::Exact).violations.is_empty());
        format!("{:.1}", started.elapsed().as_secs_f64() * 1e6 / records as f64)
    });
    println!("judging 10^4, 10^5, 10^6 records ({shape}): {} µs a record", micros.join(", "));
}

/// Calls made straight to the emulator's core, all of which succeed.
struct Story {
    service: Service,
    now_ms: i64,
    history: History,
}

impl Story {
    fn call(&mut self, name: &str, request: Value, after_ms: usize) -> Value {
        self.now_ms += after_ms as i64;
        let start_ms = self.now_ms;
        let head = http::Request::post("/")
            .header("content-type", "application/x-amz-json-1.1")
            .header("x-amz-target", format!("{TARGET_PREFIX}{name}"))
            .header("authorization", "AWS4-HMAC-SHA256 Credential=k/d/us-east-1, SignedHeaders=h, Signature=s")
            .header("x-amz-date", "d");
        let response = self.service.handle(&head.body(Bytes::from(request.to_string())).unwrap(), start_ms);
        assert!(response.status().is_success(), "{name} failed");
        let reply: Value = match response.into_body() {
            Reply::Whole(body) => serde_json::from_slice(&body).unwrap_or(json!({})),
            _ => {
                self.now_ms += 1000;
                json!({"QueueRecords": []})
            }
        };
        self.history.push(Call {
            operation: Operation::named(name).unwrap(),
            role: Role::Api,
            caller: Caller { access_key: "k".into(), account: "000000000000".into(), region: "us-east-1".into() },
            request,
            outcome: Outcome::Success(reply.clone()),
            wire_faults: Vec::new(),
            follows: self.history.len(),
            start_ms,
            end_ms: self.now_ms,
            step: None,
        });
        reply
    }

    fn put(&mut self, numbers: Range<usize>) {
        let record = |number: usize| json!({"PartitionKey": number.to_string(), "Data": format!("{number:08}")});
        let request = json!({"StreamName": "s", "Records": numbers.clone().map(record).collect::<Value>()});
        self.call("PutRecords", request, 2 * numbers.len());
    }
}

/// Puts records a hundred at a time, and each time receives and acknowledges until the queue is empty.
fn queued(story: &mut Story, records: usize) {
    story.call("CreateStream", json!({"StreamName": "s"}), 0);
    let sources = json!([{"StreamARN": "arn:aws:kinesis:us-east-1:000000000000:stream/s"}]);
    let made = story.call("CreateQueue", json!({"QueueName": "q", "StreamConfigurationList": sources}), 1000);
    let arn = &made["QueueDescription"]["QueueARN"];
    for first in (0..records).step_by(100) {
        story.put(first..first + 100);
        while let page = story.call("ReceiveQueueRecords", json!({"QueueARN": arn, "WaitTimeSeconds": 1}), 0)
            && let Some(received @ [_, ..]) = page["QueueRecords"].as_array().map(Vec::as_slice)
        {
            let entries: Value = received.iter().map(|it| json!({"ReceiptHandle": it["ReceiptHandle"]})).collect();
            story.call("AcknowledgeQueueRecords", json!({"QueueARN": arn, "Entries": entries}), 0);
        }
    }
}

/// Writes so many records, well within the quotas, polls the tip meanwhile, and reads them back.
fn written_and_read(story: &mut Story, records: usize, shards: usize, batch: usize, page: usize) {
    story.call("CreateStream", json!({"StreamName": "s", "ShardCount": shards}), 0);
    let listed = story.call("ListShards", json!({"StreamName": "s"}), 1000);
    for first in (0..records).step_by(batch) {
        if first % 1000 == 0 {
            let tip =
                json!({"StreamName": "s", "ShardId": listed["Shards"][0]["ShardId"], "ShardIteratorType": "LATEST"});
            let iterator = story.call("GetShardIterator", tip, 0);
            story.call("GetRecords", iterator, 0);
        }
        story.put(first..first + batch);
    }
    for shard in listed["Shards"].as_array().unwrap() {
        let start = json!({"StreamName": "s", "ShardId": shard["ShardId"], "ShardIteratorType": "TRIM_HORIZON"});
        let mut iterator = story.call("GetShardIterator", start, 0)["ShardIterator"].take();
        while let mut read = story.call("GetRecords", json!({"ShardIterator": iterator, "Limit": page}), 250)
            && read["Records"] != json!([])
        {
            iterator = read["NextShardIterator"].take();
        }
    }
}
