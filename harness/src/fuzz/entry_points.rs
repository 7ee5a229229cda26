//! What the libFuzzer targets do with their bytes. Each panics on a finding, and `cargo test`
//! replays the seed corpus through them.

use std::sync::LazyLock;
use std::time::Instant;

use bytes::Bytes;
use http::{Request, StatusCode};
use kinesis_emulator::api::{OPERATIONS, TARGET_PREFIX};
use kinesis_emulator::{Config, Encoding, Reply, Service};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::Program;
use crate::evidence::Tier;
use crate::run::{Interrupt, Options, Run};
use crate::scenario::{self, Source};
use crate::sdk::decode_literally;
use crate::target::Target;
use crate::verdict::{CaseResult, Verdict};

const NOW_MS: i64 = 1_800_000_000_000;

/// What a target does with its bytes.
pub type EntryPoint = fn(&[u8]);

/// Every entry point, by the name of its target.
pub const ALL: [(&str, EntryPoint); 5] = [
    ("programs", programs),
    ("encodings", encodings),
    ("requests", requests),
    ("tokens", tokens),
    ("scenarios", scenarios),
];

/// A program on the reference breaks no rule and meets every expectation.
pub fn programs(bytes: &[u8]) {
    pass(&Program::from_bytes(bytes), None);
}

/// A program has the same transcript in JSON and in CBOR.
pub fn encodings(bytes: &[u8]) {
    let program = Program { cbor: false, ..Program::from_bytes(bytes) };
    let [json, cbor] = Encoding::ALL.map(|encoding| pass(&program, Some(encoding)).transcript);
    assert_eq!(json, cbor, "the transcripts in JSON and CBOR differ");
}

fn pass(program: &Program, transcript_in: Option<Encoding>) -> CaseResult {
    let script = program.compile(true);
    let encoding = transcript_in.unwrap_or(Encoding::Json);
    let options = Options {
        tier: Tier::Strict,
        seed: 0,
        encoding,
        transcripts: transcript_in.is_some(),
        bypasses_sdk: true,
        ..Options::default()
    };
    let run =
        Run::prepare(Target::reference(), options, &[], Interrupt::default()).expect("the reference is always there");
    let result = run.case(0, &script.to_bare_case());
    assert!(result.verdict == Verdict::Pass, "{:#?}\n{}", result.findings, script.to_yaml("program", ""));
    if cfg!(fuzzing) {
        count(result.calls.values().sum());
    }
    result
}

/// libFuzzer counts inputs, which say little of how much work they did.
fn count(more_calls: usize) {
    static TALLY: LazyLock<Mutex<(Instant, usize, usize)>> = LazyLock::new(|| (Instant::now(), 0, 0).into());
    let (started, programs, calls) = &mut *TALLY.lock();
    (*programs, *calls) = (*programs + 1, *calls + more_calls);
    if programs.is_multiple_of(5000) {
        let rate = *calls as f64 / started.elapsed().as_secs_f64();
        eprintln!("{programs} programs made {calls} calls, {rate:.0} a second");
    }
}

/// Any body for any operation gets a well-formed answer. The first byte picks the operation and encoding.
pub fn requests(bytes: &[u8]) {
    let Some((&choice, body)) = bytes.split_first() else { return };
    let encoding = if choice < 128 { Encoding::Json } else { Encoding::Cbor };
    let service = service();
    let operation = OPERATIONS[usize::from(choice % 128) % OPERATIONS.len()].name;
    answer(&service, operation, encoding, body.to_vec(), NOW_MS);
    // Whatever that set in motion falls due here.
    let (status, _) = answer(&service, "ListStreams", Encoding::Json, "{}".into(), NOW_MS + 1000);
    assert_eq!(status, StatusCode::OK);
}

/// Any text as an iterator, a page token or a sequence number is refused or harmless. So is a real
/// one with the input mixed into it, under a checksum made to match.
pub fn tokens(bytes: &[u8]) {
    let service = service();
    let call = |operation, body: Value| answer(&service, operation, Encoding::Json, body.to_string().into(), NOW_MS).1;
    let at = |number: &str| json!({"StreamName": "s", "ShardId": "shardId-0", "ShardIteratorType": "AFTER_SEQUENCE_NUMBER", "StartingSequenceNumber": number});
    let receipt = call("PutRecord", json!({"StreamName": "s", "PartitionKey": "a", "Data": ""}));
    let number = receipt["SequenceNumber"].as_str().expect("a put has a number");
    let text = String::from_utf8_lossy(bytes);

    let digits = number.bytes().zip(bytes.iter().chain(std::iter::repeat(&0)));
    let near: String = digits.map(|(digit, shift)| char::from(b'0' + (digit - b'0' + shift % 10) % 10)).collect();
    for number in [&*text, &near] {
        call("GetRecords", call("GetShardIterator", at(number)));
        call(
            "PutRecord",
            json!({"StreamName": "s", "PartitionKey": "a", "Data": "", "SequenceNumberForOrdering": number}),
        );
    }
    let iterator = call("GetShardIterator", at(number))["ShardIterator"].clone();
    let token = call("ListShards", json!({"StreamName": "s", "MaxResults": 1}))["NextToken"].clone();
    for (operation, member, real) in [("GetRecords", "ShardIterator", iterator), ("ListShards", "NextToken", token)] {
        let mut forged = crate::value::blob_bytes(&real).expect("a token is base64");
        forged.truncate(forged.len() - 4);
        forged.iter_mut().zip(bytes).for_each(|(byte, flip)| *byte ^= flip);
        forged.extend(crc32fast::hash(&forged).to_be_bytes());
        for value in [text.as_ref().into(), crate::value::blob(forged)] {
            call(operation, json!({member: value}));
        }
    }
}

/// Any text is a scenario file or a mistake that can be shown.
pub fn scenarios(bytes: &[u8]) {
    let source = Source {
        path: "input.yaml".into(),
        id: "input".into(),
        is_external: true,
        text: String::from_utf8_lossy(bytes).into(),
    };
    match scenario::parse(source) {
        Ok(cases) => cases.iter().for_each(|case| drop(crate::report::catalog::explain_case(case))),
        Err(mistake) => assert!(!mistake.to_string().is_empty()),
    }
}

fn service() -> Service {
    let streams = vec!["s:2".parse().expect("a valid stream")];
    Service::new(Config { streams, throttle: false, shard_limit: Some(100), ..Config::default() }, NOW_MS)
}

fn answer(service: &Service, operation: &str, encoding: Encoding, body: Vec<u8>, now_ms: i64) -> (StatusCode, Value) {
    let request = Request::post("/")
        .header("content-type", encoding.content_type())
        .header("x-amz-target", format!("{TARGET_PREFIX}{operation}"))
        .header("authorization", "AWS4-HMAC-SHA256 Credential=k/d/us-east-1, SignedHeaders=h, Signature=s")
        .header("x-amz-date", "d");
    let (head, reply) = service.handle(&request.body(Bytes::from(body)).expect("a valid request"), now_ms).into_parts();
    let body = match reply {
        Reply::Whole(bytes) if !bytes.is_empty() => decode_literally(&bytes, encoding).expect("a reply is well-formed"),
        _ => json!({}),
    };
    assert_eq!(head.status.is_success(), body["__type"].is_null(), "{body}");
    (head.status, body)
}
