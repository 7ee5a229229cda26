//! GetShardIterator and GetRecords, and the page of records that a subscription also sends.

use super::{Call, listing, position};
use crate::chaos::Mishap;
use crate::error::{Error, Result, error, refuse};
use crate::model::log::{Position, Record};
use crate::model::sequence::Printer;
use crate::model::shard::ShardId;
use crate::model::stream::Stream;
use crate::model::token::{self, Purpose, Token};
use crate::model::{MIB, Millis};
use crate::wire::writer::{Timestamp, Writer};

pub const MAX_PAGE_RECORDS: usize = 10_000;
const MAX_PAGE_BYTES: usize = 10 * MIB;

pub fn get_shard_iterator(call: &Call<'_>, out: &mut Writer) -> Result {
    let (input, name) = (call.input, call.stream_name()?);
    let id = position::shard_id(call, "ShardId", name)?;
    let mut stream =
        call.account.stream(name, call.now).ok_or_else(|| position::does_not_exist(id, &call.label(name)))?;
    let (number, time) = (input.optional("StartingSequenceNumber"), input.optional("Timestamp"));
    let position = position::resolve(&stream, id, input.required("ShardIteratorType"), number, time)?;
    call.stop_if_dry_run(&mut stream)?;
    if call.throttles(|| stream.shards[id].iterators.admit(call.now)) {
        return Err(rate_exceeded(&stream, id));
    }
    out.put("ShardIterator", &iterator(&stream, id, position, 0));
    Ok(())
}

pub fn get_records(call: &Call<'_>, out: &mut Writer) -> Result {
    // Shell scripts often leave the JSON quotes on, and AWS accepts that.
    let text = call.input.required::<&str>("ShardIterator").trim_matches('"');
    let Some(token) = Token::open(text, Purpose::ShardIterator) else {
        refuse!(InvalidArgument, "Invalid ShardIterator.")
    };
    if token.has_expired(call.now) {
        refuse!(
            ExpiredIterator,
            "Iterator expired. The iterator was created at time {} while right now it is {} which is further in the \
             future than the tolerated delay of {} milliseconds.",
            java_date(token.issued),
            java_date(call.now),
            token::LIFE
        );
    }
    if let Some(arn) = call.input.optional("StreamARN")
        && call.account.scope.stream_name(arn)? != token.name
    {
        refuse!(InvalidArgument, "StreamARN {arn} is not the stream of this ShardIterator.");
    }
    let [identity, id, position, generation] = token.numbers;
    let id = ShardId(id as u32);
    let stream = call.account.stream(&token.name, call.now).filter(|it| it.identity == identity && it.has_shard(id));
    let mut stream = stream.ok_or_else(|| position::does_not_exist(id, &call.label(&token.name)))?;
    call.stop_if_dry_run(&mut stream)?;
    let (now, shard) = (stream.now, &mut stream.shards[id]);
    if call.throttles(|| now >= shard.egress.ready_at(now) && shard.reads.admit(now)) {
        return Err(rate_exceeded(&stream, id));
    }

    let limit = call.input.optional("Limit").unwrap_or(MAX_PAGE_RECORDS);
    let short = || call.chaos.extent(Mishap::ShortPage, 8).map_or(limit, |short| limit.min(short as usize));
    let limit = if call.chaos.strikes(Mishap::EmptyPage) { 0 } else { short() };
    let page = put_page(out, &mut stream, id, position, limit, MAX_PAGE_BYTES);
    stream.shards[id].egress.charge(page.bytes, now);
    if let Some(next) = page.next {
        out.put("NextShardIterator", &iterator(&stream, id, next, generation.wrapping_add(1)));
    }
    Ok(())
}

pub struct Page {
    /// Where the next page starts, unless this one reached the end of a closed shard.
    pub next: Option<Position>,
    /// Data and keys.
    pub bytes: usize,
}

/// Writes `Records`, `MillisBehindLatest` and, at a shard's end, `ChildShards`.
pub fn put_page(
    out: &mut Writer,
    stream: &mut Stream,
    id: ShardId,
    from: Position,
    limit: usize,
    max_bytes: usize,
) -> Page {
    stream.trim_shard(id);
    let shard = &stream.shards[id];
    let from = from.max(shard.log.start());

    let add = |so_far @ (count, bytes, key_bytes), (_, record): (_, Record<'_>)| match bytes + record.data.len() {
        bytes if count > 0 && bytes > max_bytes => Err(so_far),
        bytes => Ok((count + 1, bytes, key_bytes + record.partition_key.len())),
    };
    let (Ok((count, bytes, key_bytes)) | Err((count, bytes, key_bytes))) =
        shard.log.read(from).take(limit).try_fold((0, 0, 0), add);
    out.reserve(bytes / 3 * 4 + key_bytes + count * 180 + 512);
    let mut numbers = Printer::default();
    out.structures("Records", shard.log.read(from).take(count), |out, (position, record)| {
        out.put("SequenceNumber", numbers.print(shard.record_number(position, record.arrival)));
        out.put("ApproximateArrivalTimestamp", Timestamp(record.arrival));
        out.put("Data", record.data);
        out.put_some("PartitionKey", record.key());
        out.put_some("EncryptionType", record.encrypted.then_some("KMS"));
    });

    let next = from + count as u64;
    let unread = shard.log.read(next).next();
    // Zero means caught up, so a reader with records ahead is never told zero.
    out.put("MillisBehindLatest", unread.map_or(0, |(_, record)| (stream.now - record.arrival).max(1)));
    let ended = limit > 0 && unread.is_none() && shard.is_finished(stream.now);
    if ended {
        out.structures("ChildShards", shard.children.iter().map(|&child| &stream.shards[child]), |out, child| {
            out.put("ShardId", child.id);
            out.list("ParentShards", child.parents.iter().copied());
            listing::put_hash_key_range(out, child.range);
        });
    }
    Page { next: (!ended).then_some(next), bytes: bytes + key_bytes }
}

/// `generation` counts along a chain, so that each iterator differs from the one before.
fn iterator(stream: &Stream, id: ShardId, position: Position, generation: u64) -> String {
    let numbers = [stream.identity, id.0.into(), position, generation];
    Token { issued: stream.now, name: stream.name.clone(), numbers }.seal(Purpose::ShardIterator)
}

fn rate_exceeded(stream: &Stream, id: ShardId) -> Error {
    error!(ProvisionedThroughputExceeded, "Rate exceeded for Shard - {}/{}/{id}", stream.scope.account, stream.name)
}

fn java_date(time: Millis) -> impl std::fmt::Display {
    jiff::Timestamp::from_millisecond(time).unwrap_or_default().strftime("%a %b %d %H:%M:%S UTC %Y")
}
