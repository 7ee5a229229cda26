//! Shares a small shard quota among parallel cases. Left alone, each would hold some shards while
//! it waited for more, and none would finish.

use std::sync::OnceLock;

use parking_lot::{Condvar, Mutex};

use crate::history::ApiError;

/// The shards of the streams that the run itself keeps.
const RESERVED: usize = super::SHARED_SHARDS + 1;

#[derive(Default)]
pub struct Room {
    /// Unknown until the target first refuses a call over it.
    quota: OnceLock<usize>,
    taken: Mutex<usize>,
    freed: Condvar,
}

/// Shards set aside for one case, until this is dropped.
pub struct Share<'a> {
    room: &'a Room,
    shards: usize,
    /// Whether the quota was known when it was taken. If not, there may be no such shards.
    pub is_assured: bool,
}

impl Room {
    /// How many shards cases may hold between them, if that is known.
    pub fn size(&self) -> Option<usize> {
        self.quota.get().map(|quota| quota.saturating_sub(RESERVED))
    }

    /// Learns the quota from AWS's wording of the refusal, and says whether that is what this is.
    pub fn learn(&self, error: &ApiError) -> bool {
        let quota = || error.message.as_ref()?.split_once(" Limit: ")?.1.split('.').next()?.parse().ok();
        quota().map(|quota| self.quota.get_or_init(|| quota)).is_some()
    }

    /// Waits for room, unless there can never be enough.
    pub fn take(&self, shards: usize) -> Option<Share<'_>> {
        let is_assured = self.size().is_some();
        let is_short =
            |taken: usize| self.size().is_some_and(|size| shards <= size && shards > 0 && taken + shards > size);
        let mut taken = self.taken.lock();
        self.freed.wait_while(&mut taken, |taken| is_short(*taken));
        self.size().is_none_or(|size| shards <= size).then(|| {
            *taken += shards;
            Share { room: self, shards, is_assured }
        })
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        *self.room.taken.lock() -= self.shards;
        self.room.freed.notify_all();
    }
}
