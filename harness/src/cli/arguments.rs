//! The arguments that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use anstream::eprintln;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use kinesis_conformance::baseline::Baseline;
use kinesis_conformance::evidence::Tier;
use kinesis_conformance::run::Options;
use kinesis_conformance::scenario::{self, Case};
use kinesis_conformance::target::BoxError;
use kinesis_conformance::text_file;
use kinesis_emulator::Encoding;

use crate::aim::Aim;

/// Which cases to run, and how.
#[derive(clap::Args)]
pub struct Selection {
    /// Ids, id prefixes, globs or parts of ids; or scenario files and folders [default: all built in]
    #[arg(value_name = "PATTERN|FILE")]
    cases: Vec<String>,
    /// Run this tier and those before it
    #[arg(long, default_value = "complete")]
    tier: Tier,
    /// The encoding of cases that do not fix their own
    #[arg(long, default_value = "json", value_parser = encoding())]
    encoding: Encoding,
    /// On a real clock, also run cases that sleep for up to 20 minutes
    #[arg(long)]
    slow: bool,
    /// How long one call may take
    #[arg(long, default_value = "20s", value_name = "TIME", value_parser = time_span)]
    deadline: Duration,
}

/// The failures that are known.
#[derive(clap::Args)]
#[command(next_help_heading = "Baseline")]
pub struct Gate {
    /// Accept the failures listed in this file
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Rewrite the baseline to match this run, keeping its comments
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,
}

impl Selection {
    /// The cases to run, and the ids of all that they were chosen among.
    pub fn cases(&self) -> Result<(Vec<Case>, Vec<String>), BoxError> {
        let all = scenario::choose(&self.cases)?;
        let ids = all.iter().map(|(case, _)| case.id.clone()).collect();
        let chosen = all.into_iter().filter_map(|(case, is_chosen)| is_chosen.then_some(case));
        let (cases, above): (Vec<_>, Vec<_>) = chosen.partition(|case| case.tier <= self.tier);
        match above.iter().map(|case| case.tier).max() {
            Some(tier) if cases.is_empty() => {
                return Err(format!("those cases are above the {} tier; add --tier {tier}", self.tier).into());
            }
            Some(tier) if !self.cases.is_empty() => {
                eprintln!("note: {} more would run with --tier {tier}", above.len())
            }
            _ => {}
        }
        Ok((cases, ids))
    }

    pub fn options(&self, aim: &Aim) -> Options {
        Options { tier: self.tier, encoding: self.encoding, slow: self.slow, deadline: self.deadline, ..aim.options() }
    }
}

impl Gate {
    pub fn read(&self) -> Result<Option<Baseline>, BoxError> {
        let read = |path: &PathBuf| match (path.exists(), self.update_baseline) {
            (true, _) => Baseline::read(path),
            (false, true) => Ok(Baseline::default()),
            (false, false) => Err(format!("there is no {}; --update-baseline makes it", path.display()).into()),
        };
        self.baseline.as_ref().map(read).transpose()
    }

    pub fn write(&self, baseline: &Baseline, added: usize, removed: usize) -> Result<(), BoxError> {
        let Some(path) = &self.baseline else { return Ok(()) };
        text_file::replace(path, &baseline.to_string())?;
        eprintln!("updated {}: {added} added, {removed} removed", path.display());
        Ok(())
    }
}

fn encoding() -> impl TypedValueParser<Value = Encoding> {
    PossibleValuesParser::new(Encoding::ALL.map(Encoding::name))
        .map(|name| Encoding::named(&name).expect("clap has checked the name"))
}

pub fn time_span(text: &str) -> Result<Duration, &'static str> {
    let span = humantime::parse_duration(text)
        .ok()
        .filter(|span| (Duration::from_millis(1)..=Duration::from_hours(365 * 24)).contains(span));
    span.ok_or("expected a time such as 500ms, 30s or 2h")
}
