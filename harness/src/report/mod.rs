//! Tells people and programs what a run found, and what the cases are. Every report of a run is
//! drawn from its [`Results`], which are also what `--json` writes and `report` reads.

pub mod catalog;
mod causes;
pub mod diff;
pub mod html;
pub mod junit;
pub mod markdown;
mod merge;
mod results;
mod scores;
pub mod terminal;

use kinesis_emulator::Encoding;

pub use merge::merge;
pub use results::{CaseRecord, Excerpt, FindingRecord, Results, Stale};

use crate::evidence::Tier;
use crate::run::{Options, Run};
use crate::scenario::Case;

/// The version of every JSON output.
const FORMAT_VERSION: u32 = 1;

/// The command that runs one case again, quoted for a POSIX shell.
pub fn repeat_command(command: &str, run: &Run, case: &Case, more: &[String]) -> String {
    let options = run.options();
    let (target, tier) = (run.target().to_string(), options.tier.to_string());
    let settings = run.target().settings();
    let deadline = humantime::format_duration(options.deadline).to_string();
    let mut words = vec!["kinesis-conformance", command];
    words.extend(case.source.is_external.then_some(&*case.source.path));
    // A file named by itself has no folders in its ids.
    let folders = case.source.id.rfind('/').filter(|_| case.source.is_external).map_or(0, |slash| slash + 1);
    words.push(&case.id[folders..]);
    words.extend(["--target", &target].into_iter().filter(|_| !run.target().has_virtual_clock()));
    words.extend(settings.iter().chain(more).map(String::as_str));
    for (applies, flag) in [
        (options.launch.is_some(), &["--launch", options.launch.as_deref().unwrap_or_default()][..]),
        (options.tier != Tier::Complete, &["--tier", &tier]),
        (options.encoding == Encoding::Cbor, &["--encoding", "cbor"]),
        (options.deadline != Options::default().deadline, &["--deadline", &deadline]),
        (options.slow, &["--slow"]),
    ] {
        words.extend(flag.iter().filter(|_| applies));
    }
    shlex::try_join(words).unwrap_or_default()
}

/// Text from a target or a file, with whatever could drive a terminal shown as an escape.
pub fn printable(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars().fold(String::new(), |mut shown, c| {
        match is_unsafe(c) {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
        shown
    })
}

/// The same, cut to a length that can be read.
pub(crate) fn clipped(text: &str) -> String {
    const MAX_CHARS: usize = 700;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}
