//! PutRecord and PutRecords.

use md5::{Digest, Md5};

use super::Call;
use crate::api::Constraint;
use crate::chaos::Mishap;
use crate::error::{ErrorKind, Result, error, refuse};
use crate::model::account::LockedStream;
use crate::model::log::Record;
use crate::model::sequence::{Printer, SequenceNumber};
use crate::model::shard::ShardId;
use crate::model::stream::{Mode, Status, Stream};
use crate::model::{KIB, MIB, SECOND, segment, storage};
use crate::wire::input::Field;
use crate::wire::validate::Violations;
use crate::wire::writer::{Scalar, Writer};

const MAX_REQUEST_BYTES: usize = 10 * MIB;

/// A record on its way in.
struct Entry<'a> {
    partition_key: &'a [u8],
    data: &'a [u8],
    hash_key: u128,
}

pub fn put_record(call: &Call<'_>, out: &mut Writer) -> Result {
    let (mut stream, entries) = admit(call, std::iter::once(call.input), |_, member| member.into())?;
    if let Some(text) = call.input.optional::<&str>("SequenceNumberForOrdering") {
        if stream.spreads_records {
            refuse!(InvalidArgument, "SequenceNumberForOrdering cannot be used with the distribution strategy AUTO.");
        }
        // Arrival order is all the ordering there is, so only the number's form matters.
        let latest_second = stream.shards.all().last().map_or(0, |shard| shard.epoch).max(stream.now / SECOND);
        if SequenceNumber::parse(text).is_none_or(|number| number.second > latest_second) {
            refuse!(
                InvalidArgument,
                "ExclusiveMinimumSequenceNumber {text} used in PutRecord on stream {} is invalid.",
                stream.label()
            );
        }
    }
    begin_storing(call, &mut stream, &entries)?;
    match store(call, &mut stream, &entries[0]) {
        Ok(number) => put_receipt(out, number, number.shard),
        Err(shard) => refuse!(ProvisionedThroughputExceeded, "{}", rate_exceeded(shard, &stream.label())),
    }
    out.put_some("EncryptionType", stream.key_id.is_some().then_some("KMS"));
    answer(call)
}

pub fn put_records(call: &Call<'_>, out: &mut Writer) -> Result {
    let records = call.input.required::<Field<'_>>("Records").items();
    let (mut stream, entries) = admit(call, records, |index, member| format!("records.{}.member.{member}", index + 1))?;
    if entries.iter().map(|entry| entry.partition_key.len() + entry.data.len()).sum::<usize>() > MAX_REQUEST_BYTES {
        refuse!(InvalidArgument, "Records size exceeds 10 MB limit");
    }
    begin_storing(call, &mut stream, &entries)?;
    let attempt = |entry| (!call.chaos.strikes(Mishap::FailedEntry)).then(|| store(call, &mut stream, entry));
    let results: Vec<_> = entries.iter().map(attempt).collect();
    let (label, encrypted) = (stream.label(), stream.key_id.is_some());
    drop(stream);

    out.reserve(results.len() * 128);
    out.put("FailedRecordCount", results.iter().filter(|result| !matches!(result, Some(Ok(_)))).count());
    let mut numbers = Printer::default();
    out.structures("Records", results, |out, result| match result {
        Some(Ok(number)) => put_receipt(out, numbers.print(number), number.shard),
        None => {
            out.put("ErrorCode", &ErrorKind::InternalFailure.type_name());
            out.put("ErrorMessage", "Internal Service Failure");
        }
        Some(Err(shard)) => {
            out.put("ErrorCode", &ErrorKind::ProvisionedThroughputExceeded.type_name());
            out.put("ErrorMessage", &rate_exceeded(shard, &label));
        }
    });
    out.put_some("EncryptionType", encrypted.then_some("KMS"));
    answer(call)
}

/// Checks what the API table cannot, and finds the stream. One bad record refuses them all.
fn admit<'a>(
    call: &Call<'a>,
    records: impl Iterator<Item = Field<'a>> + Clone,
    path: impl Fn(usize, &str) -> String,
) -> Result<(LockedStream, Vec<Entry<'a>>)> {
    let mut violations = Violations::default();
    let mut entries = Vec::with_capacity(records.clone().count());
    let mut bad_hash_key = None;
    for (index, record) in records.enumerate() {
        let partition_key = record.optional("PartitionKey").unwrap_or_else(|| {
            violations.report(Some(&"null"), &path(index, "partitionKey"), &Constraint::NotNull);
            ""
        });
        let hash_key = match record.optional::<&str>("ExplicitHashKey") {
            Some(text) => text.parse().inspect_err(|_| bad_hash_key = bad_hash_key.or(Some(text))).unwrap_or(0),
            None => u128::from_be_bytes(Md5::digest(partition_key).into()),
        };
        entries.push(Entry { partition_key: partition_key.as_bytes(), data: record.required("Data"), hash_key });
    }

    let stream = call.stream().and_then(|stream| match stream.status() {
        Status::Creating => Err(call.stream_not_found(&stream.name)),
        _ => Ok(stream),
    });
    if let Ok(stream) = &stream {
        // All that has been found so far is about keys, which such a stream does not use.
        if stream.spreads_records {
            (violations, bad_hash_key) = (Violations::default(), None);
        }
        let max_bytes = stream.max_record_kib * KIB;
        for (index, _) in entries.iter().enumerate().filter(|(_, entry)| entry.data.len() > max_bytes) {
            violations.report(None, &path(index, "data"), &Constraint::MaxLength(max_bytes as i64));
        }
    }
    violations.into_result()?;
    let stream = stream?;
    match bad_hash_key {
        None => Ok((stream, entries)),
        Some(text) => Err(error!(
            InvalidArgument,
            "Invalid ExplicitHashKey. ExplicitHashKey must be in the range: [0, 2^128-1]. Specified value was {text}"
        )),
    }
}

/// The last refusals of a whole request, before any of its records is stored.
fn begin_storing(call: &Call<'_>, stream: &mut Stream, entries: &[Entry<'_>]) -> Result {
    call.stop_if_dry_run(stream)?;
    let bytes = entries.iter().map(|entry| segment::record_bytes(entry.partition_key, entry.data)).sum();
    storage::require_room(&call.account.storage, bytes)?;
    stream.wake_receivers();
    Ok(())
}

/// Appends a record to its shard, or names the shard that throttled it.
fn store(call: &Call<'_>, stream: &mut Stream, entry: &Entry<'_>) -> std::result::Result<SequenceNumber, ShardId> {
    let Entry { partition_key, data, hash_key } = *entry;
    let now = stream.now;
    let id = if stream.spreads_records { stream.shards.take_turn() } else { stream.shards.route_put(hash_key, now) };
    if call.throttles(|| stream.shards[id].ingress.admit(partition_key.len(), data.len(), now)) {
        return Err(id);
    }
    let number = stream.append(id, Record { arrival: now, partition_key, data, encrypted: stream.key_id.is_some() });
    if stream.mode == Mode::OnDemand && stream.shards[id].add_load(partition_key.len() + data.len(), now) {
        stream.split_soon(id);
    }
    Ok(number)
}

/// The end of a write that has been stored.
fn answer(call: &Call<'_>) -> Result {
    if call.chaos.strikes(Mishap::LostAnswer) { Err(ErrorKind::InternalFailure.into()) } else { Ok(()) }
}

fn put_receipt(out: &mut Writer, number: impl Scalar, shard: ShardId) {
    out.put("SequenceNumber", number);
    out.put("ShardId", shard);
}

fn rate_exceeded(shard: ShardId, stream_label: &str) -> String {
    format!("Rate exceeded for shard {shard} in stream {stream_label}.")
}
