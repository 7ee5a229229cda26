//! Bounds the memory that a target can fill, since every reply stays in its case's history.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

/// What the cases in flight may hold between them.
const SHARED_BYTES: usize = 512 << 20;
/// What one may hold whatever the others do, so that it is not stopped for another's excess.
const OWN_BYTES: usize = 8 << 20;
/// About what a value takes beside its text.
const VALUE_BYTES: usize = 128;

/// One session's part of what a run holds. Dropping it gives that back.
pub struct Holding<'r> {
    by_run: &'r AtomicUsize,
    bytes: Cell<usize>,
    is_over: Cell<bool>,
}

impl<'r> Holding<'r> {
    pub fn new(by_run: &'r AtomicUsize) -> Self {
        Self { by_run, bytes: Cell::default(), is_over: Cell::default() }
    }

    /// Makes room for a reply, and says whether there was any.
    pub fn take(&self, reply: &Value) -> bool {
        let (more, others) = (weight(reply), self.by_run.load(Ordering::Relaxed));
        let fits = self.bytes.get() + more <= OWN_BYTES || others + more <= SHARED_BYTES;
        if fits {
            self.bytes.set(self.bytes.get() + more);
            self.by_run.fetch_add(more, Ordering::Relaxed);
        }
        self.is_over.set(self.is_over.get() || !fits);
        fits
    }

    /// Whether a reply has been dropped for want of room.
    pub fn is_over(&self) -> bool {
        self.is_over.get()
    }

    /// For when the history is dropped.
    pub fn release(&self) {
        self.by_run.fetch_sub(self.bytes.take(), Ordering::Relaxed);
    }
}

impl Drop for Holding<'_> {
    fn drop(&mut self) {
        self.release();
    }
}

fn weight(value: &Value) -> usize {
    VALUE_BYTES
        + match value {
            Value::String(text) => text.len(),
            Value::Array(list) => list.iter().map(weight).sum(),
            Value::Object(map) => map.iter().map(|(key, item)| key.len() + weight(item)).sum(),
            _ => 0,
        }
}
