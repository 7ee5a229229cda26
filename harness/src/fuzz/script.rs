//! A compiled program, as a case and as the text of a scenario file.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::{Value, json};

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
        let steps = self.steps().iter().map(|step| format!("      - {}\n", flow(step, bare)));
        self.head(name, about) + &steps.collect::<String>()
    }

    /// The case, as it would be read from a file at `path`.
    pub fn to_case(&self, path: &str, name: &str, about: &str) -> Case {
        compiled(scenario::parse(source(path, self.to_yaml(name, about))).map(|mut cases| cases.swap_remove(0)))
    }

    /// The same case, with its steps on the same lines, but without their text.
    pub(super) fn to_bare_case(&self) -> Case {
        compiled(self.try_bare_case())
    }

    pub(super) fn try_bare_case(&self) -> Result<Case, Mistake> {
        scenario::parse_with_steps(source("program.yaml", self.head("program", "")), self.steps())
    }

    /// A case needs a step, and a program can be empty.
    fn steps(&self) -> &[Value] {
        static IDLE: LazyLock<[Value; 1]> = LazyLock::new(|| [json!({"active": FIRST_STREAM})]);
        if self.steps.is_empty() { &*IDLE } else { &self.steps }
    }

    /// The file as far as its steps.
    fn head(&self, name: &str, about: &str) -> String {
        let evidence = match self.is_assumed {
            true => "{grade: assumed, source: the target that this one was compared with}",
            false => "{grade: documented, source: \"API reference: the operations below\"}",
        };
        let encoding = if self.cbor { "    encoding: cbor\n" } else { "" };
        format!(
            "version: 1\ncases:\n  - name: {name}\n    about: {}\n    tier: complete\n    evidence: {evidence}\n{encoding}    \
             given: {}\n    steps:\n",
            Value::from(crate::report::printable(about)),
            flow(&self.given, bare)
        )
    }
}

fn source(path: &str, text: String) -> Source {
    let id = Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into();
    Source { path: path.into(), id, is_external: true, text }
}

fn compiled(case: Result<Case, Mistake>) -> Case {
    case.unwrap_or_else(|mistake| panic!("a program compiled to a bad scenario: {mistake}"))
}

/// A string as it can be written in YAML without quotes.
fn bare(text: &str) -> Option<&str> {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '$')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "$._-".contains(c));
    if text == FIRST_STREAM { Some("$name") } else { is_plain.then_some(text) }
}

#[cfg(test)]
mod tests {
    use crate::fuzz::Program;
    use crate::run::{Interrupt, Options, Run};
    use crate::scenario::Case;
    use crate::target::Target;

    #[test]
    fn a_bare_case_plays_as_its_text_does() {
        let options = Options { transcripts: true, bypasses_sdk: true, ..Options::default() };
        let run = Run::prepare(Target::reference(), options, &[], Interrupt::default()).unwrap();
        let lines = |case: &Case| case.all_steps().map(|step| step.place.line).collect::<Vec<_>>();
        for program in (0..40).map(Program::random).chain([Program::from_bytes(&[])]) {
            let script = program.compile(true);
            let (bare, written) = (script.to_bare_case(), script.to_case("program.yaml", "program", ""));
            assert_eq!(lines(&bare), lines(&written));
            assert_eq!(run.case(0, &bare).transcript.unwrap(), run.case(0, &written).transcript.unwrap());
        }
    }
}
