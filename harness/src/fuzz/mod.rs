//! Generated programs. One symbolic language serves proptest, libFuzzer and the `fuzz` command.
//!
//! A [`Program`] compiles to a scenario and runs as any other case does, so what the fuzzer
//! finds and what `check FILE` replays are the same thing.

mod campaign;
mod compile;
mod differ;
pub mod entry_points;
mod program;
mod script;
mod shrink;

pub use campaign::{Campaign, Discovery, Progress, Subject};
pub use program::Program;
pub use script::Script;
