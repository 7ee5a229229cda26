//! The constraints of a shape: how each is tested and how AWS words it.

use std::fmt;
use std::sync::OnceLock;

use regex::Regex;

use super::{Kind, Shape};

/// AWS prints this one set in an order of its own, not the model's.
const ITERATOR_TYPES_AS_PRINTED: &[&str] =
    &["AFTER_SEQUENCE_NUMBER", "LATEST", "AT_TIMESTAMP", "AT_SEQUENCE_NUMBER", "TRIM_HORIZON"];

/// A regular expression that a whole string must match, compiled on first use.
#[derive(Debug)]
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub(super) const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    fn matches(&self, text: &str) -> bool {
        let regex = self.compiled.get_or_init(|| {
            // The service runs Java, where these two classes are ASCII.
            let ascii = self.source.replace(r"\d", "[0-9]").replace(r"\S", "[[:^space:]]");
            Regex::new(&format!("^(?:{ascii})$")).expect("the model's patterns are valid")
        });
        regex.is_match(text)
    }
}

/// One rule a value must satisfy. It displays as AWS words it in a `ValidationException`.
#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    /// The member is present.
    NotNull,
    /// At least this many characters, bytes or items.
    MinLength(i64),
    /// At most this many characters, bytes or items.
    MaxLength(i64),
    /// A number at least this.
    MinValue(i64),
    /// A number at most this.
    MaxValue(i64),
    /// Text that matches.
    Pattern(&'static Pattern),
    /// One of these strings.
    OneOf(&'static [&'static str]),
}

impl Shape {
    /// The constraints on a value of this shape itself, not on its parts.
    #[inline]
    pub fn constraints(&'static self) -> impl Iterator<Item = Constraint> {
        let (max, min) = match self.kind {
            Kind::Integer | Kind::Long => (self.max.map(Constraint::MaxValue), self.min.map(Constraint::MinValue)),
            _ => (self.max.map(Constraint::MaxLength), self.min.map(Constraint::MinLength)),
        };
        let form = match &self.kind {
            Kind::Text(pattern) => pattern.as_ref().map(Constraint::Pattern),
            Kind::Enum(_) if self.name == "ShardIteratorType" => Some(Constraint::OneOf(ITERATOR_TYPES_AS_PRINTED)),
            Kind::Enum(values) => Some(Constraint::OneOf(values)),
            _ => None,
        };
        form.into_iter().chain(max).chain(min)
    }
}

impl Constraint {
    /// Whether a string satisfies it.
    #[inline]
    pub fn admits_text(self, text: &str) -> bool {
        match self {
            Self::Pattern(pattern) => pattern.matches(text),
            Self::OneOf(values) => values.contains(&text),
            _ => self.admits_size(text.chars().count() as i64),
        }
    }

    /// Whether a number, or the length of a blob, list or map, satisfies it.
    pub fn admits_size(self, size: i64) -> bool {
        match self {
            Self::MinLength(min) | Self::MinValue(min) => size >= min,
            Self::MaxLength(max) | Self::MaxValue(max) => size <= max,
            _ => true,
        }
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Member must ")?;
        match self {
            Self::NotNull => write!(f, "not be null"),
            Self::MinLength(min) => write!(f, "have length greater than or equal to {min}"),
            Self::MaxLength(max) => write!(f, "have length less than or equal to {max}"),
            Self::MinValue(min) => write!(f, "have value greater than or equal to {min}"),
            Self::MaxValue(max) => write!(f, "have value less than or equal to {max}"),
            Self::Pattern(pattern) => write!(f, "satisfy regular expression pattern: {}", pattern.source),
            Self::OneOf(values) => write!(f, "satisfy enum value set: [{}]", values.join(", ")),
        }
    }
}
