//! The `diff` command.

use std::path::Path;

use anstream::eprintln;
use kinesis_conformance::recording::{Comparison, Other, Recording, Recordings, compare};
use kinesis_conformance::report::{diff, repeat_command};
use kinesis_conformance::run::{Options, Run};
use kinesis_conformance::scenario::Case;
use kinesis_conformance::target::BoxError;

use crate::aim::{Aim, Named};
use crate::arguments::Selection;
use crate::output::{print, progress_bar};
use crate::runs::with_runs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  kinesis-conformance diff --target localhost:4566 --against reference
  kinesis-conformance diff --against snapshots/aws")]
pub struct Diff {
    #[command(flatten)]
    selection: Selection,
    /// Another target, or a folder that `record` wrote
    #[arg(long, value_name = "TARGET|DIR")]
    against: String,
    #[command(flatten)]
    aim: Aim,
}

impl Diff {
    pub fn run(self) -> Result<u8, BoxError> {
        let (cases, _) = self.selection.cases()?;
        let options = Options { transcripts: true, holds_assumptions: true, ..self.selection.options(&self.aim) };
        let live = match self.against.parse::<Named>() {
            Ok(Named::Other(_)) | Err(_) if Path::new(&self.against).is_dir() => None,
            parsed => Some(parsed.map_err(|why| format!("--against {}: no such folder, and {why}", self.against))?),
        };
        let recordings = if live.is_some() { Vec::new() } else { self.recordings(&cases)? };
        let is_recorded = |at: usize| recordings[at].as_ref().is_some_and(|it| it.is_of(&cases[at]));
        let played: Vec<_> =
            (0..cases.len()).filter(|&at| live.is_some() || is_recorded(at)).map(|at| cases[at].clone()).collect();
        let Some((target, against)) = self.aim.sides_for(live, |_| played.clone(), &options, 1)? else { return Ok(0) };

        let against_words = against.as_ref().map_or_else(|| self.against.clone(), ToString::to_string);
        let ((text, worst), ending) = with_runs(target, against, options, &played, |run, against| {
            let bar = progress_bar(cases.len())?;
            let comparisons = run.each(&cases, |number, case| {
                bar.inc(1);
                let recorded = || Other::Recorded(recordings[number].as_ref());
                compare(run, against.map_or_else(recorded, Other::Live), number, case)
            });
            let stopped = || Comparison::Inconclusive(run.cut_short().unwrap_or_default().into());
            let compared: Vec<_> =
                cases.iter().zip(comparisons.into_iter().map(|it| it.unwrap_or_else(stopped))).collect();
            let repeat = |case: &Case| repeat_command("diff", run, case, &self.repeated_against(run, against));
            let text = diff::render(&run.target().to_string(), &against_words, &compared, repeat);
            Ok((text, compared.iter().filter_map(|(_, comparison)| status(comparison)).min()))
        })?;
        print(&text)?;
        Ok(ending.status(worst.unwrap_or(0)))
    }

    /// Each case's recording, if it has one.
    fn recordings(&self, cases: &[Case]) -> Result<Vec<Option<Recording>>, BoxError> {
        let folder = Recordings(self.against.clone().into());
        let recordings = cases.iter().map(|case| folder.read(case)).collect::<Result<Vec<_>, _>>()?;
        if recordings.iter().all(Option::is_none) {
            return Err(format!("{} has no recording of those cases", self.against).into());
        }
        if recordings.iter().flatten().any(|recording| !recording.is_from_aws()) {
            eprintln!("note: some of these recordings are not from AWS");
        }
        Ok(recordings)
    }

    fn repeated_against(&self, run: &Run, against: Option<&Run>) -> Vec<String> {
        let settings = against.map(|it| it.target().settings()).filter(|it| *it != run.target().settings());
        ["--against".into(), self.against.clone()].into_iter().chain(settings.unwrap_or_default()).collect()
    }
}

fn status(comparison: &Comparison) -> Option<u8> {
    match comparison {
        Comparison::Differs(_) => Some(1),
        Comparison::Inconclusive(_) => Some(3),
        Comparison::Same | Comparison::Skipped(_) => None,
    }
}
