//! Golden files: what a case showed on a target, in a form that any other target can be compared with.
//! `docs/aws.md` is the format.

mod compare;
mod observation;

use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

pub use compare::{Comparison, Difference, Other, compare};

use crate::aws::is_aws;
use crate::evidence::{Evidence, Grade};
use crate::run::{Options, Run};
use crate::scenario::Case;
use crate::target::BoxError;
use crate::text_file;
use crate::verdict::{CaseResult, Finding, Verdict};
use observation::Observation;

/// The version of the recording format that this release reads and writes.
const FORMAT_VERSION: u32 = 1;

/// Sets the streams of a case's later runs apart from those of any other case.
const NUMBERS_PER_TAKE: usize = 0x4000;

/// What one case showed, twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    version: u32,
    case: String,
    scenario_hash: String,
    source: Source,
    endpoint: String,
    region: String,
    date: String,
    sdk: String,
    encoding: String,
    /// What both runs agreed on.
    #[serde(flatten)]
    observation: Observation,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Source {
    Aws,
    NotAws,
}

impl Recording {
    /// Runs a case twice, and gives the last result. There is no recording if either run showed nothing.
    pub fn make(run: &Run, number: usize, case: &Case) -> (CaseResult, Option<Self>) {
        let first = run.case(number, case);
        let Some(observation) = Observation::of(&first, run) else { return (first, None) };
        let second = run.case(number + NUMBERS_PER_TAKE, case);
        let (endpoint, region) = (run.target().address(), run.target().caller().region);
        let recording = Observation::of(&second, run).map(|again| Self {
            version: FORMAT_VERSION,
            case: case.id.clone(),
            scenario_hash: case.hash.clone(),
            source: if run.target().is_really_aws() { Source::Aws } else { Source::NotAws },
            endpoint,
            region,
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string()[..10].into(),
            sdk: format!("aws-sdk-kinesis {}", aws_sdk_kinesis::meta::PKG_VERSION),
            encoding: run.options().encoding_of(case).name().into(),
            observation: observation.agreeing_with(&again),
        });
        if recording.as_ref().is_some_and(|it| it.observation.verdict == Verdict::Inconclusive) {
            return (
                CaseResult::new(Verdict::Inconclusive, Finding::general("its two runs disagreed", None)),
                recording,
            );
        }
        (second, recording)
    }

    /// Whether AWS itself answered.
    pub fn is_from_aws(&self) -> bool {
        self.source == Source::Aws && is_aws(&self.endpoint, &self.region)
    }

    /// Whether a run with these options has nothing to add to it.
    pub fn is_complete(&self, case: &Case, options: &Options) -> bool {
        self.is_of(case)
            && self.encoding == options.encoding_of(case).name()
            && self.observation.verdict != Verdict::Inconclusive
    }

    /// Whether the case's steps are still those that were recorded.
    pub fn is_of(&self, case: &Case) -> bool {
        self.scenario_hash == case.hash
    }
}

/// A folder with a file for each recorded case.
#[derive(Clone, Debug)]
pub struct Recordings(pub PathBuf);

impl Recordings {
    /// Where `record` writes unless it is told otherwise.
    pub const DEFAULT: &str = "snapshots/aws";

    /// The recording of a case, current or not.
    pub fn read(&self, case: &Case) -> Result<Option<Recording>, BoxError> {
        let path = self.path(&case.id);
        path.exists().then(|| text_file::read_json(&path, "a recording", FORMAT_VERSION)).transpose()
    }

    /// Writes a recording whole or not at all.
    pub fn write(&self, recording: &Recording) -> Result<(), BoxError> {
        text_file::replace(&self.path(&recording.case), &(serde_json::to_string_pretty(recording)? + "\n"))
    }

    /// The id of every case that has a recording here.
    pub fn ids(&self) -> Vec<String> {
        let files = walkdir::WalkDir::new(&self.0).sort_by_file_name().into_iter().flatten();
        let id = |file: walkdir::DirEntry| {
            Some(file.path().strip_prefix(&self.0).ok()?.to_str()?.strip_suffix(".json")?.replace('\\', "/"))
        };
        files.filter_map(id).collect()
    }

    /// Grades as `recorded` each case that AWS has passed as it now stands.
    pub fn raise_grades(&self, cases: &mut [Case]) -> Result<(), BoxError> {
        for case in cases {
            let is_evidence =
                |it: &Recording| it.is_from_aws() && it.is_of(case) && it.observation.verdict == Verdict::Pass;
            if let Some(Recording { region, date, .. }) = self.read(case)?.filter(is_evidence) {
                let source = format!("AWS {region} {date}: {}", self.path(&case.id).display());
                case.evidence = Evidence { grade: Grade::Recorded, source: source.into() };
            }
        }
        Ok(())
    }

    fn path(&self, id: &str) -> PathBuf {
        self.0.join(format!("{id}.json"))
    }
}
