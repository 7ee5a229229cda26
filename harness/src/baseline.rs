//! The failures that a target is known to have, in a file that its author also edits.
//! `docs/gate.md` is the format.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::Path;

use crate::report::{CaseRecord, Results, Stale, printable};
use crate::target::BoxError;
use crate::text_file;
use crate::verdict::{Verdict, tier_of};

/// The version of the baseline format that this release reads and writes.
const FORMAT_VERSION: u32 = 1;

/// Stands in place of a case in the entries that `fuzz` adds. A real id has a `/`.
const FUZZ: &str = "fuzz";

/// Known failures, by case and signature.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    header: Vec<String>,
    entries: BTreeMap<Key, Notes>,
    footer: Vec<String>,
}

/// A case and a signature, as they are written in the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    case: String,
    signature: String,
}

/// What the author has added to an entry.
#[derive(Clone, Debug, Default)]
struct Notes {
    comes_and_goes: bool,
    above: Vec<String>,
    beside: String,
}

impl Key {
    fn new(case: &str, signature: &str) -> Self {
        Self { case: written(case, &['#', ':', '?']), signature: written(signature, &['#']) }
    }
}

/// Text as one line with single spaces, and escapes for what would end or comment out its field.
fn written(text: &str, reserved: &[char]) -> String {
    let line = printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    reserved.iter().fold(line, |line, &c| line.replace(c, &c.escape_unicode().to_string()))
}

impl Baseline {
    /// Reads a baseline file.
    pub fn read(path: &Path) -> Result<Self, BoxError> {
        Self::parse(&text_file::read(path)?).map_err(|(line, why)| format!("{}:{line}: {why}", path.display()).into())
    }

    /// Reads a baseline's text. An error has the number of the line that is wrong.
    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let (mut baseline, mut above) = (Self::default(), Vec::new());
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).map(str::trim).zip(1..) {
            let (content, beside) = line.split_at(line.find('#').unwrap_or(line.len()));
            let (comes_and_goes, content) = (content.starts_with('?'), content.trim_start_matches('?').trim());
            let version = content.strip_prefix("version").map(|rest| rest.trim_start_matches(':').trim().parse());
            match (version, content.split_once(':')) {
                _ if content.is_empty() => above.push(line.to_owned()),
                (Some(Ok(1..=FORMAT_VERSION)), _) => baseline.header.extend(above.drain(..).chain([beside.into()])),
                (Some(Ok(version)), _) => return Err((number, format!("version {version} needs a newer release"))),
                (_, Some((case, signature))) if !case.is_empty() && !signature.is_empty() => {
                    let notes = baseline.entries.entry(Key::new(case, signature)).or_default();
                    notes.comes_and_goes |= comes_and_goes;
                    notes.above.append(&mut above);
                    notes.beside = format!("{} {beside}", notes.beside).trim().into();
                }
                _ => return Err((number, format!("expected `CASE: SIGNATURE` or a `#` comment, not `{line}`"))),
            }
        }
        baseline.footer = above;
        Ok(baseline)
    }

    /// Whether it lists this finding of this case.
    pub fn lists(&self, case: &str, signature: &str) -> bool {
        self.entries.contains_key(&Key::new(case, signature))
    }

    /// Whether it lists this finding of any case, or of `fuzz`.
    pub(crate) fn lists_anywhere(&self, signature: &str) -> bool {
        let wanted = Key::new(FUZZ, signature).signature;
        self.entries.keys().any(|key| key.signature == wanted)
    }

    /// Marks the findings that it lists, and notes its entries that no longer hold. `ids` are all
    /// the cases there are, run or not.
    pub fn judge(&self, results: &mut Results, ids: &[String]) {
        for CaseRecord { id, findings, .. } in &mut results.cases {
            findings.iter_mut().for_each(|finding| finding.is_known = self.lists(id, &finding.signature));
        }
        let stale = self.stale(results, ids).into_iter();
        results.stale = stale.map(|(key, reason)| Stale { entry: key.to_string(), reason: reason.into() }).collect();
    }

    /// Adds the findings that it lacks and drops the entries that no longer hold, and counts each.
    pub fn update(&mut self, results: &Results, ids: &[String]) -> (usize, usize) {
        let (stale, before) = (self.stale(results, ids), self.entries.len());
        for case in results.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Pass | Verdict::Skipped)) {
            for finding in &case.findings {
                let notes = Notes { comes_and_goes: case.verdict == Verdict::Inconclusive, ..Notes::default() };
                self.entries.entry(Key::new(&case.id, &finding.signature)).or_insert(notes);
            }
        }
        let added = self.entries.len() - before;
        // From the end, so that comments move only to entries that stay.
        stale.iter().rev().for_each(|(key, _)| self.remove(key));
        (added, stale.len())
    }

    /// Adds a finding of `fuzz`.
    pub fn add_fuzz_finding(&mut self, signature: &str) {
        self.entries.entry(Key::new(FUZZ, signature)).or_default();
    }

    /// An entry is judged only by a run that could have met it.
    fn stale(&self, results: &Results, ids: &[String]) -> Vec<(Key, &'static str)> {
        let mut cases: HashMap<_, _> = ids.iter().map(|id| (Key::new(id, "").case, None)).collect();
        cases.extend(results.cases.iter().map(|case| (Key::new(&case.id, "").case, Some(case))));
        let reason = |key: &Key, notes: &Notes| match cases.get(&key.case) {
            None => (key.case != FUZZ).then_some("there is no such case"),
            Some(_) if notes.comes_and_goes || tier_of(&key.signature) > results.tier => None,
            Some(Some(case)) if case.verdict == Verdict::Pass => Some("the case now passes"),
            Some(Some(case)) if case.verdict.is_failure() => {
                let is_met = case.findings.iter().any(|finding| Key::new(&case.id, &finding.signature) == *key);
                (!is_met).then_some("the case no longer fails in this way")
            }
            Some(_) => None,
        };
        self.entries.iter().filter_map(|(key, notes)| Some((key.clone(), reason(key, notes)?))).collect()
    }

    /// An entry that has comments becomes one itself, so that they keep their subject.
    fn remove(&mut self, key: &Key) {
        let Notes { mut above, beside, .. } = self.entries.remove(key).unwrap_or_default();
        if above.iter().chain([&beside]).any(|line| !line.is_empty()) {
            above.push(format!("# no longer fails: {key}  {beside}").trim_end().into());
            let next = self.entries.range_mut(key..).next().map_or(&mut self.footer, |(_, notes)| &mut notes.above);
            next.splice(..0, above);
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.case, self.signature)
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.header.clone();
        // The header's last line is what stood beside the version.
        let beside = lines.pop().unwrap_or_default();
        lines.push(format!("version {FORMAT_VERSION}  {beside}"));
        for (key, Notes { comes_and_goes, above, beside }) in &self.entries {
            lines.extend(above.iter().cloned());
            lines.push(format!("{}{key}  {beside}", if *comes_and_goes { "? " } else { "" }));
        }
        lines.iter().chain(&self.footer).try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
}
