//! Memory of a fixed size for records. A large block comes straight from the system, which fills
//! its pages in one step and takes them back when it is dropped, as an allocator often would not.

use std::ops::{Deref, DerefMut};

use memmap2::{MmapMut, MmapOptions};

use super::KIB;

const MIN_MAPPED_BYTES: usize = 32 * KIB;

pub enum Block {
    Heap(Box<[u8]>),
    Mapped(MmapMut),
}

impl Block {
    pub fn new(bytes: usize) -> Self {
        // The system limits the number of mappings; past that, the heap serves.
        match (bytes >= MIN_MAPPED_BYTES).then(|| MmapOptions::new().len(bytes).populate().map_anon()) {
            Some(Ok(mapped)) => Self::Mapped(mapped),
            _ => Self::Heap(vec![0; bytes].into()),
        }
    }
}

impl Deref for Block {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(bytes) => bytes,
        }
    }
}

impl DerefMut for Block {
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(bytes) => bytes,
        }
    }
}
