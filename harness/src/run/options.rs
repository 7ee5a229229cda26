//! What can be set for a run.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use kinesis_emulator::Encoding;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::evidence::Tier;
use crate::scenario::Case;

/// How to run.
#[derive(Clone, Debug)]
pub struct Options {
    /// The invariants to apply, and whether error messages are compared.
    pub tier: Tier,
    /// The encoding of cases that do not fix their own.
    pub encoding: Encoding,
    /// Whether to run cases that sleep long on a real clock.
    pub slow: bool,
    /// How many cases to run at once, if not the default for the target.
    pub jobs: Option<usize>,
    /// How long one call may take.
    pub deadline: Duration,
    /// Decides stream names, the accounts of cases that have their own, and where the virtual clock starts.
    pub seed: u32,
    /// Whether to keep transcripts.
    pub transcripts: bool,
    /// Whether a case fails for differing from what is only assumed, as it always does on the reference.
    pub holds_assumptions: bool,
    /// Whether to send requests directly and unsigned, which suits fuzzing the reference under instrumentation.
    pub bypasses_sdk: bool,
    /// A shell command that starts the target. It is run again if the target dies or hangs.
    pub launch: Option<String>,
    /// How long that may take to answer.
    pub launch_patience: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tier: Tier::Complete,
            encoding: Encoding::Json,
            slow: false,
            jobs: None,
            deadline: Duration::from_secs(20),
            seed: fastrand::u32(..),
            transcripts: false,
            holds_assumptions: false,
            bypasses_sdk: false,
            launch: None,
            launch_patience: Duration::from_secs(120),
        }
    }
}

impl Options {
    /// The options for the other side of a comparison. The two may be one service, so its streams have other names.
    pub fn for_other_side(&self) -> Self {
        Self { seed: !self.seed, launch: None, ..self.clone() }
    }

    pub(crate) fn encoding_of(&self, case: &Case) -> Encoding {
        case.encoding.unwrap_or(self.encoding)
    }

    /// What the name of every stream of the run begins with. The seed's last digit tells a case's attempts apart.
    pub(super) fn prefix(&self) -> String {
        format!("kc-{:07x}", self.seed >> 4)
    }
}

/// One of several equal shares of the work. It parses from `K/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Partition {
    /// Which share, from 1.
    pub(crate) number: u16,
    /// How many there are.
    pub(crate) count: u16,
}

impl Partition {
    /// All of the work.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The place in the whole of this share's item at `index`.
    pub fn place(self, index: usize) -> usize {
        index * usize::from(self.count) + usize::from(self.number - 1)
    }

    /// This share of some items.
    pub fn of<T>(self, items: Vec<T>) -> Vec<T> {
        items.into_iter().skip(self.place(0)).step_by(self.count.into()).collect()
    }
}

impl FromStr for Partition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        let partition = numbers.map(|(number, count)| Self { number, count });
        partition.filter(|it| (1..=it.count).contains(&it.number)).ok_or("expected K/N with K from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Partition {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Partition> for String {
    fn from(partition: Partition) -> Self {
        partition.to_string()
    }
}

/// Stops a run early. Cases in progress still delete what they made.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<watch::Sender<bool>>);

impl Interrupt {
    /// Stops the run.
    pub fn raise(&self) {
        self.0.send_replace(true);
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        *self.0.borrow()
    }

    pub(super) async fn wait(&self) {
        let _ = self.0.subscribe().wait_for(|&raised| raised).await;
    }
}
