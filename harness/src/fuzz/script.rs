//! A compiled program, as a case and as the text of a scenario file.

use serde_json::Value;

use super::compile::FIRST_STREAM;
use crate::scenario::{self, Case, Mistake, Source};
use crate::value::{flow, items};

/// A program as the steps of a scenario.
#[derive(Clone, Debug)]
pub struct Script {
    pub(super) given: Value,
    pub(super) cbor: bool,
    pub(super) steps: Vec<Value>,
    /// Whether it holds an expectation taken from another target, not from evidence.
    pub(super) is_assumed: bool,
}

impl Script {
    /// How many steps it has, those inside `together` included.
    pub fn step_count(&self) -> usize {
        let inside = |lanes: &Value| items(lanes).iter().map(|lane| items(lane).len()).sum();
        self.steps.iter().map(|step| step.get("together").map_or(1, inside)).sum()
    }

    /// The text of a scenario file that holds it as one case.
    pub fn to_yaml(&self, name: &str, about: &str) -> String {
        let evidence = match self.is_assumed {
            true => "{grade: assumed, source: the target that this one was compared with}",
            false => "{grade: documented, source: \"API reference: the operations below\"}",
        };
        let encoding = if self.cbor { "    encoding: cbor\n" } else { "" };
        let steps = self.steps.iter().map(|step| format!("      - {}\n", flow(step, bare)));
        // A case needs a step, and a program can be empty.
        let steps = if self.steps.is_empty() { "      - {active: $name}\n".into() } else { steps.collect::<String>() };
        format!(
            "version: 1\ncases:\n  - name: {name}\n    about: {}\n    tier: complete\n    evidence: {evidence}\n{encoding}    \
             given: {}\n    steps:\n{steps}",
            Value::from(crate::report::printable(about)),
            flow(&self.given, bare)
        )
    }

    /// The case, as it would be read from a file at `path`.
    pub fn to_case(&self, path: &str, name: &str, about: &str) -> Case {
        self.try_case(path, name, about)
            .unwrap_or_else(|mistake| panic!("a program compiled to a bad scenario: {mistake}"))
    }

    pub(super) fn try_case(&self, path: &str, name: &str, about: &str) -> Result<Case, Mistake> {
        let id = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into();
        let source = Source { path: path.into(), id, is_external: true, text: self.to_yaml(name, about) };
        scenario::parse(source).map(|mut cases| cases.swap_remove(0))
    }
}

/// A string as it can be written in YAML without quotes.
fn bare(text: &str) -> Option<&str> {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '$')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "$._-".contains(c));
    if text == FIRST_STREAM { Some("$name") } else { is_plain.then_some(text) }
}
