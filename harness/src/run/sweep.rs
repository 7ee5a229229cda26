//! Finds and deletes the streams that killed runs left in an account.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::json;

use super::session::cleanup::Creation;
use super::session::{Policy, Session, Turns};
use super::{Interrupt, Options, Run, block_on};
use crate::aws::journal::Found;
use crate::aws::{Aws, Custody};
use crate::history::Outcome;
use crate::scenario::Paging;
use crate::target::{BoxError, Target};
use crate::value::items;

const PREFIX: &str = "kc-";
static RUN_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^kc-[0-9a-f]{8}-[0-9a-fs][0-9a-f]{3}").expect("a valid pattern"));

/// What there is to sweep. Nothing is deleted until [`Sweep::delete`].
pub struct Sweep {
    run: Run,
    journals: Vec<Found>,
    /// The streams that the journal of a run that has ended names.
    pub streams: Vec<String>,
    /// Streams named as a run's are, but in no journal on this machine.
    pub unlisted: Vec<String>,
    /// The regions of journals that are about another region or account.
    pub elsewhere: BTreeSet<String>,
}

impl Sweep {
    /// Looks at the journals and the account.
    pub fn survey(aws: Arc<Aws>) -> Result<Self, BoxError> {
        let journals = aws.login.as_ref().map(Found::all).transpose()?.unwrap_or_default();
        let (elsewhere, journals): (Vec<_>, Vec<_>) = journals.into_iter().partition(|it| it.elsewhere.is_some());
        let custody = Custody::new(&aws, PREFIX.into());
        let run = Run::new(Target::Aws(aws), Options::default(), Some(custody), Interrupt::default());
        let existing = in_session(&run, async |session| {
            let first = json!({"ExclusiveStartStreamName": PREFIX});
            match session.pages(Paging::of("ListStreams"), first, PREFIX, Policy::PATIENT).await {
                Ok(Outcome::Success(listed)) => Ok(listed),
                Ok(Outcome::Error(error)) => Err(format!("cannot list the streams: {}", error.to_value())),
                _ => Err("cannot list the streams: there was no usable reply".into()),
            }
        })??;
        let noted = |is_running| -> HashSet<_> {
            journals.iter().filter(|it| it.is_running == is_running).flat_map(|it| &it.streams).collect()
        };
        let (abandoned, in_use) = (noted(false), noted(true));
        let names = items(&existing["StreamNames"]).iter().filter_map(|name| Some(name.as_str()?.to_owned()));
        let (streams, unlisted) = names
            .filter(|name| abandoned.contains(name) || (RUN_NAME.is_match(name) && !in_use.contains(name)))
            .partition(|name| abandoned.contains(name));
        let elsewhere = elsewhere.into_iter().filter(|it| !it.is_running).filter_map(|it| it.elsewhere).collect();
        Ok(Self { run, journals, streams, unlisted, elsewhere })
    }

    /// Deletes [`Sweep::streams`], and names those that it could not.
    pub fn delete(self) -> Result<Vec<String>, BoxError> {
        let streams = self.streams.into_iter().map(|name| ((self.run.target.caller(), name), Creation::Made)).collect();
        let left_behind = in_session(&self.run, async |session| session.delete(streams, PREFIX).await)?;
        let is_done =
            |journal: &&Found| !journal.is_running && !left_behind.iter().any(|it| journal.streams.contains(it));
        self.journals.iter().filter(is_done).for_each(Found::discard);
        Ok(left_behind)
    }
}

fn in_session<T>(run: &Run, work: impl AsyncFnOnce(&Session<'_>) -> T) -> Result<T, BoxError> {
    let turns = Turns::default();
    block_on(&run.target, async { Ok(work(&Session::open(run, &turns, run.target.caller(), run.wire())?).await) })
}
