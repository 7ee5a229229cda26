//! The records of one shard, packed into segments so that a record is not an allocation and
//! trimming frees whole blocks.

use std::collections::VecDeque;

use super::segment::{self, Segment};
use super::{KIB, Millis};
use crate::limits::Lease;

const SEGMENT_BYTES: usize = 256 * KIB;

/// A record's place in its shard, counted from 0. Trimming does not renumber.
pub type Position = u64;

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub arrival: Millis,
    /// Text, and empty if it has none.
    pub partition_key: &'a [u8],
    pub data: &'a [u8],
    pub encrypted: bool,
}

impl<'a> Record<'a> {
    pub fn key(&self) -> Option<&'a str> {
        str::from_utf8(self.partition_key).ok().filter(|key| !key.is_empty())
    }
}

#[derive(Default)]
pub struct Log {
    segments: VecDeque<Segment>,
    /// The first record that has not been trimmed.
    start: Position,
    end: Position,
}

impl Log {
    pub fn start(&self) -> Position {
        self.start
    }

    /// Where the next record will go.
    pub fn end(&self) -> Position {
        self.end
    }

    /// Arrival times must not decrease. Any new segment is added to `lease`.
    pub fn append(&mut self, record: Record<'_>, lease: &mut Lease) -> Position {
        if self.segments.back().is_none_or(|segment| !segment.suits(record)) {
            // Segments grow with the shard, so that ten thousand quiet shards stay small.
            let wanted = self.segments.back().map_or(0, |full| 2 * full.bytes()).min(SEGMENT_BYTES);
            // Room for a whole number of such records, since the next are likely to be the same size.
            let needed = segment::record_bytes(record.partition_key, record.data);
            let bytes = needed * (wanted / needed).max(1);
            lease.grow(bytes);
            self.segments.push_back(Segment::new(self.end, record, bytes));
        }
        self.segments.back_mut().expect("a segment was just ensured").push(record);
        self.end += 1;
        self.end - 1
    }

    /// The untrimmed records from `position` on.
    pub fn read(&self, position: Position) -> impl Iterator<Item = (Position, Record<'_>)> {
        let position = position.max(self.start);
        let first = self.segments.partition_point(|segment| segment.end() <= position);
        self.segments.range(first..).flat_map(move |segment| {
            (position.max(segment.start)..segment.end()).map(|position| (position, segment.record(position)))
        })
    }

    /// The first untrimmed record that arrived at or after `time`, or the end.
    pub fn position_at(&self, time: Millis) -> Position {
        let index = self.segments.partition_point(|segment| segment.last_arrival < time);
        self.segments.get(index).map_or(self.end, |segment| segment.position_at(time)).max(self.start)
    }

    /// Drops the records that arrived before `horizon`, and takes the segments that this frees off `lease`.
    pub fn trim(&mut self, horizon: Millis, lease: &mut Lease) {
        self.start = self.position_at(horizon);
        while let Some(spent) = self.segments.pop_front_if(|segment| segment.end() <= self.start) {
            lease.shrink(spent.bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Budget;
    use crate::model::DAY;

    /// Ten records, a millisecond apart, two to a segment after the first.
    fn ten_records(lease: &mut Lease) -> Log {
        let mut log = Log::default();
        for index in 0..10 {
            let (key, data) = (index.to_string(), vec![index; 100 * KIB]);
            log.append(
                Record { arrival: index.into(), partition_key: key.as_bytes(), data: &data, encrypted: false },
                lease,
            );
        }
        log
    }

    #[test]
    fn reading_crosses_segments() {
        let log = ten_records(&mut Budget::new(0).lease(0));
        let read: Vec<_> = log.read(7).map(|(at, record)| (at, record.key().unwrap(), record.data[0])).collect();
        assert_eq!(read, [(7, "7", 7), (8, "8", 8), (9, "9", 9)]);
        assert_eq!([-1, 3, 4, 10].map(|time| log.position_at(time)), [0, 3, 4, 10]);
    }

    #[test]
    fn trimming_frees_segments_and_keeps_positions() {
        let budget = Budget::new(0);
        let lease = &mut budget.lease(0);
        let mut log = ten_records(lease);
        log.trim(5, lease);
        assert_eq!((log.segments.len(), log.read(0).next().map(|(at, _)| at)), (3, Some(5)));
        assert!(!budget.has_room(0));
        log.trim(10, lease);
        assert_eq!((log.segments.len(), log.start(), log.end()), (0, 10, 10));
        assert!(budget.has_room(0));
    }

    #[test]
    fn each_record_keeps_its_own_arrival_and_encryption() {
        let (mut log, lease) = (Log::default(), &mut Budget::new(0).lease(0));
        let written = [(0, false), (1, false), (2, true), (3, true), (60 * DAY, true), (60 * DAY, false)];
        for (arrival, encrypted) in written {
            log.append(Record { arrival, partition_key: &[], data: &[], encrypted }, lease);
        }
        assert!(log.read(0).map(|(_, record)| (record.arrival, record.encrypted)).eq(written));
    }
}
