//! Places in scenario files, and the mistakes found at them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// The text of a scenario file.
#[derive(Debug)]
pub struct Source {
    /// Where it came from, for reports.
    pub path: String,
    /// What its cases' ids begin with.
    pub id: String,
    /// Whether it was named on the command line, so that repeating a case must name it too.
    pub is_external: bool,
    /// The YAML.
    pub text: String,
}

/// A line and column, both from 1, and a width in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// The line.
    pub line: usize,
    pub(super) column: usize,
    pub(super) width: usize,
}

/// Something wrong at a place in a file that is being read.
#[derive(Debug)]
pub struct Flaw {
    pub place: Place,
    pub message: String,
}

/// Why a scenario file does not load. It displays with the line it is on.
#[derive(Debug)]
pub struct Mistake {
    pub(super) source: Arc<Source>,
    pub(super) flaw: Flaw,
}

impl Source {
    /// The line that a place is on.
    pub(crate) fn line(&self, place: Place) -> &str {
        self.text.lines().nth(place.line.saturating_sub(1)).unwrap_or_default()
    }

    /// That line and those indented under it, without their common indent.
    pub(crate) fn block(&self, place: Place) -> impl Iterator<Item = &str> {
        let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let indent = indent_of(self.line(place));
        let rest = self.text.lines().skip(place.line).take_while(move |line| indent_of(line) > indent);
        std::iter::once(self.line(place)).chain(rest).map(move |line| &line[indent..])
    }

    /// The same as one text.
    pub(crate) fn excerpt(&self, place: Place) -> String {
        self.block(place).collect::<Vec<_>>().join("\n")
    }

    fn byte_range(&self, place: Place) -> Range<usize> {
        let line = self.line(place);
        let offset = |chars: usize| line.char_indices().nth(chars).map_or(line.len(), |(offset, _)| offset);
        let start = place.column.saturating_sub(1);
        offset(start)..offset(start + place.width.max(1))
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source, flaw: Flaw { place, message } } = self;
        let snippet = Snippet::source(source.line(*place)).line_start(place.line).path(&source.path);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(source.byte_range(*place)));
        f.write_str(&Renderer::plain().render(&[Level::ERROR.no_name().primary_title(message).element(snippet)]))
    }
}

impl std::error::Error for Mistake {}

/// Says that a name is unknown, and which known one is nearest.
pub fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> String {
    let likeness =
        |known: &S| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &known.as_ref().to_lowercase());
    match known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("unknown {what} `{name}`; the nearest is `{}`", nearest.as_ref()),
        None => format!("unknown {what} `{name}`; there is none here"),
    }
}
