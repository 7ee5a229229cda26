//! Consecutive records in one block: keys and data fill it from the front, and their entries from the back.

use super::Millis;
use super::block::Block;
use super::log::{Position, Record};

/// A record's arrival after its segment's first, and where its key and its data end. Its key begins
/// where the data of the one before ends.
type Entry = [u32; 3];
const ENTRY_BYTES: usize = size_of::<Entry>();

/// What a record takes of a segment.
pub fn record_bytes(partition_key: &[u8], data: &[u8]) -> usize {
    ENTRY_BYTES + partition_key.len() + data.len()
}

pub struct Segment {
    pub start: Position,
    pub last_arrival: Millis,
    first_arrival: Millis,
    encrypted: bool,
    count: usize,
    /// The bytes of keys and data.
    filled: usize,
    block: Block,
}

impl Segment {
    /// An empty one that suits `first`.
    pub fn new(start: Position, first: Record<'_>, bytes: usize) -> Self {
        let Record { arrival, encrypted, .. } = first;
        Self {
            start,
            first_arrival: arrival,
            last_arrival: arrival,
            encrypted,
            count: 0,
            filled: 0,
            block: Block::new(bytes),
        }
    }

    pub fn end(&self) -> Position {
        self.start + self.count as u64
    }

    pub fn bytes(&self) -> usize {
        self.block.len()
    }

    pub fn suits(&self, record: Record<'_>) -> bool {
        self.filled + self.count * ENTRY_BYTES + record_bytes(record.partition_key, record.data) <= self.bytes()
            && record.encrypted == self.encrypted
            && u32::try_from(record.arrival - self.first_arrival).is_ok()
    }

    pub fn push(&mut self, record: Record<'_>) {
        let (block, key_end) = (&mut *self.block, self.filled + record.partition_key.len());
        let data_end = key_end + record.data.len();
        block[self.filled..key_end].copy_from_slice(record.partition_key);
        block[key_end..data_end].copy_from_slice(record.data);
        (self.count, self.filled, self.last_arrival) = (self.count + 1, data_end, record.arrival);
        let entry: Entry = [(record.arrival - self.first_arrival) as u32, key_end as u32, data_end as u32];
        let at = block.len() - self.count * ENTRY_BYTES;
        block[at..at + ENTRY_BYTES].copy_from_slice(entry.map(u32::to_ne_bytes).as_flattened());
    }

    #[inline]
    pub fn record(&self, position: Position) -> Record<'_> {
        let (block, entries) = (&*self.block, self.newest_first());
        let index = (self.end() - 1 - position) as usize;
        let start = entries.get(index + 1).map_or(0, |previous| read(previous)[2]);
        let [delay, key_end, data_end] = read(&entries[index]);
        Record {
            arrival: self.first_arrival + Millis::from(delay),
            partition_key: &block[start as usize..key_end as usize],
            data: &block[key_end as usize..data_end as usize],
            encrypted: self.encrypted,
        }
    }

    /// The first record that arrived at or after `time`, or the end.
    pub fn position_at(&self, time: Millis) -> Position {
        let since = self.newest_first().partition_point(|it| self.first_arrival + Millis::from(read(it)[0]) >= time);
        self.end() - since as u64
    }

    fn newest_first(&self) -> &[[u8; ENTRY_BYTES]] {
        self.block[self.bytes() - self.count * ENTRY_BYTES..].as_chunks().0
    }
}

fn read(entry: &[u8; ENTRY_BYTES]) -> Entry {
    std::array::from_fn(|index| u32::from_ne_bytes(entry.as_chunks().0[index]))
}
