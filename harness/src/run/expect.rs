//! Holds a step's outcome against what the step expects.

use serde_json::{Value, json};

use crate::history::Outcome;
use crate::scenario::pattern::{Mismatch, mismatch};
use crate::value::abridge;
use crate::verdict::{Finding, Stop, Verdict};

/// Why a channel cannot be made on a target that checks what it points at.
pub const NO_DESTINATION: &str = "the target wants a channel's role and destination to exist";

/// Why a call says nothing about its step, if the target is not equipped for it. An unknown
/// operation is refused as such, but an unknown member is passed over or cannot be parsed.
pub fn obstacle(operation: &str, request: &Value, outcome: &Outcome) -> Option<Stop> {
    match outcome.error().map(|error| &*error.kind) {
        None | Some("SerializationException") if request["DryRun"] == true && !outcome.is_in_doubt() => {
            Some(lacks("DryRun", operation))
        }
        Some(kind) if operation == "CreateChannel" && (kind == "AccessDeniedException" || kind.starts_with("KMS")) => {
            Some(Stop::skip(NO_DESTINATION))
        }
        _ => None,
    }
}

pub fn lacks(member: &str, operation: &str) -> Stop {
    Stop::new(
        Verdict::Unsupported,
        Finding::general(format!("{member} is unsupported"), format!("{operation} does not heed it")),
    )
}

/// An expectation with its holes filled.
pub struct Expected<'a> {
    pub success: Option<Value>,
    /// The error types accepted; an empty list accepts any.
    pub errors: Option<&'a [&'static str]>,
    pub message: Option<Value>,
}

impl Expected<'_> {
    pub fn any_success() -> Self {
        Self { success: Some(json!({})), errors: None, message: None }
    }

    /// `subject` names the step in signatures. `limit_persisted` says that an error, if it is one,
    /// is a limit that retries did not outlast.
    pub fn check(&self, subject: &str, outcome: &Outcome, limit_persisted: bool) -> Result<(), Stop> {
        let wanted = || match self.errors {
            Some([]) => "an error".into(),
            Some(kinds) if self.success.is_none() => kinds.join(" or "),
            _ => "success".to_owned(),
        };
        // AWS validates a request before it looks at any quota.
        let is_invalid =
            self.success.is_none() && self.errors.is_some_and(|kinds| kinds.contains(&"ValidationException"));
        let (verdict, finding) = match outcome {
            Outcome::Success(reply) => match &self.success {
                Some(pattern) => return mismatch(pattern, reply).map_or(Ok(()), |found| Err(differs(subject, found))),
                None => {
                    let comparison = Some((wanted().into(), abridge(reply, "")));
                    (
                        Verdict::Fail,
                        Finding {
                            comparison,
                            ..Finding::new(format!("{subject}: expected {}, got success", wanted()))
                        },
                    )
                }
            },
            Outcome::Error(error) if limit_persisted && (error.is_throttle() || !is_invalid) => (
                Verdict::Inconclusive,
                Finding::general(format!("{subject}: {} does not lift", error.kind), error.message.clone()),
            ),
            Outcome::Error(error) if self.errors.is_some_and(|kinds| error.is_among(kinds)) => {
                let pattern = self.message.as_ref().map_or(json!({}), |message| json!({"message": message}));
                return mismatch(&pattern, &error.to_value()).map_or(Ok(()), |found| Err(differs(subject, found)));
            }
            Outcome::Error(error) if error.is_unsupported() => (
                Verdict::Unsupported,
                Finding::general(format!("{subject} is unsupported"), abridge(&error.to_value(), "").to_string()),
            ),
            Outcome::Error(error) => {
                let signature = format!(
                    "{subject}: expected {}, got {}",
                    wanted(),
                    error.kind.chars().take(80).collect::<String>()
                );
                let comparison = Some((wanted().into(), abridge(&error.to_value(), "")));
                (
                    Verdict::Fail,
                    Finding {
                        comparison,
                        is_general: self.errors.is_none() || error.is_server_fault(),
                        ..Finding::new(signature)
                    },
                )
            }
            Outcome::TimedOut => {
                (Verdict::Inconclusive, Finding::general(format!("{subject}: no reply before the deadline"), None))
            }
            Outcome::Broken(why) => {
                (Verdict::Fail, Finding::general(format!("{subject}: the exchange broke off"), why.clone()))
            }
        };
        Err(Stop::new(verdict, finding))
    }
}

fn differs(subject: &str, Mismatch { path, expected, actual }: Mismatch) -> Stop {
    let members: Vec<_> = path.iter().map(String::as_str).filter(|part| part.parse::<usize>().is_err()).collect();
    let (place, key) =
        (if members.is_empty() { "the result".into() } else { members.join(".") }, members.last().unwrap_or(&""));
    let finding = Finding {
        detail: (members.len() < path.len()).then(|| format!("at {}", path.join("."))),
        comparison: Some((abridge(&expected, key), abridge(&actual, key))),
        ..Finding::new(format!("{subject}: {place} is not as expected"))
    };
    Stop::new(Verdict::Fail, finding)
}
