//! YAML as a tree that remembers places, and leaves scalars as they were typed: only the API's
//! shapes can say whether `0123` is a number.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use clap::ValueEnum;
use saphyr_parser::{Event, Parser, ScalarStyle, Span};
use serde_json::Value;

use super::source::{Flaw, Place, unknown};
use crate::evidence::name_of;

/// Limits on a file with its aliases expanded.
const MAX_WEIGHT: usize = 16 << 20;
const MAX_DEPTH: usize = 64;
/// What a node weighs beside its text.
const NODE_WEIGHT: usize = 16;

pub type Result<T> = std::result::Result<T, Flaw>;

#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

pub fn parse(text: &str) -> Result<Node> {
    let mut reader = Reader { events: Parser::new_from_str(text), anchors: HashMap::new(), weight: 0 };
    let mut root = None;
    loop {
        match reader.event()? {
            (Event::StreamEnd, place) => return root.ok_or(Flaw { place, message: "the file is empty".into() }),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (_, place) if root.is_some() => {
                return Err(Flaw { place, message: "a file holds one YAML document".into() });
            }
            (event, place) => root = Some(reader.node(event, place, 0)?),
        }
    }
}

struct Reader<'t> {
    events: Parser<'t, saphyr_parser::StrInput<'t>>,
    anchors: HashMap<usize, Node>,
    weight: usize,
}

impl<'t> Reader<'t> {
    fn event(&mut self) -> Result<(Event<'t>, Place)> {
        let place = |Span { start, end }| {
            let width = if end.line() == start.line() { end.col().saturating_sub(start.col()) } else { 1 };
            Place { line: start.line(), column: start.col() + 1, width }
        };
        match self.events.next_event() {
            Some(Ok((event, span))) => Ok((event, place(span))),
            Some(Err(error)) => Err(Flaw { place: place(Span::empty(*error.marker())), message: error.info().into() }),
            None => Ok((Event::StreamEnd, Place::default())),
        }
    }

    fn node(&mut self, event: Event<'t>, place: Place, depth: usize) -> Result<Node> {
        let flaw = |message: &str| Flaw { place, message: message.into() };
        let (content, anchor) = match event {
            _ if depth > MAX_DEPTH => return Err(flaw("this is nested too deeply")),
            Event::Scalar(text, style, anchor, tag) => {
                (Content::Scalar { text: text.into(), quoted: style != ScalarStyle::Plain || tag.is_some() }, anchor)
            }
            Event::SequenceStart(anchor, _) => (Content::List(self.children(depth)?), anchor),
            Event::MappingStart(anchor, _) => (Content::Map(pairs(self.children(depth)?)?), anchor),
            Event::Alias(anchor) => {
                let node =
                    self.anchors.get(&anchor).ok_or_else(|| flaw("an alias cannot be inside its anchor"))?.clone();
                if depth + node.depth() > MAX_DEPTH {
                    return Err(flaw("this is nested too deeply"));
                }
                return self.charge(&node, place).map(|()| node);
            }
            _ => return Err(flaw("expected a value")),
        };
        let node = Node { place, content };
        if anchor != 0 {
            self.charge(&node, place)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>> {
        let mut children = Vec::new();
        loop {
            match self.event()? {
                (Event::SequenceEnd | Event::MappingEnd, _) => return Ok(children),
                (event, place) => children.push(self.node(event, place, depth + 1)?),
            }
        }
    }

    fn charge(&mut self, copied: &Node, place: Place) -> Result<()> {
        self.weight += copied.weight();
        match self.weight > MAX_WEIGHT {
            true => Err(Flaw { place, message: "the aliases in this file expand to too much".into() }),
            false => Ok(()),
        }
    }
}

fn pairs(children: Vec<Node>) -> Result<Vec<(Node, Node)>> {
    let mut children = children.into_iter();
    let pairs: Vec<_> = std::iter::from_fn(|| children.next().zip(children.next())).collect();
    let mut seen = HashSet::new();
    for (key, _) in &pairs {
        if !seen.insert(key.text()?) {
            return key.fail(format!("`{}` is given twice", key.text()?));
        }
    }
    Ok(pairs)
}

impl Node {
    /// What reading a value written on one line would give. Each part gets the next column.
    pub fn of(value: &Value, next: &mut Place) -> Self {
        let (place, scalar) = (*next, |text: &str, quoted| Content::Scalar { text: text.into(), quoted });
        next.column += 1;
        let content = match value {
            Value::Array(items) => Content::List(items.iter().map(|item| Self::of(item, next)).collect()),
            Value::Object(map) => {
                let pair =
                    |(key, item): (&String, _)| (Self { place, content: scalar(key, true) }, Self::of(item, next));
                Content::Map(map.iter().map(pair).collect())
            }
            Value::String(text) => scalar(text, true),
            other => scalar(&other.to_string(), false),
        };
        Self { place, content }
    }

    fn parts(&self) -> Vec<&Node> {
        match &self.content {
            Content::Scalar { .. } => Vec::new(),
            Content::List(items) => items.iter().collect(),
            Content::Map(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
        }
    }

    pub fn weight(&self) -> usize {
        NODE_WEIGHT + self.text().map_or(0, str::len) + self.parts().into_iter().map(Self::weight).sum::<usize>()
    }

    fn depth(&self) -> usize {
        1 + self.parts().into_iter().map(Self::depth).max().unwrap_or(0)
    }

    pub fn flaw(&self, message: impl Into<String>) -> Flaw {
        Flaw { place: self.place, message: message.into() }
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(self.flaw(message))
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar { text, quoted: false } if matches!(&**text, "" | "~" | "null"))
    }

    pub fn text(&self) -> Result<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Ok(text),
            _ => self.fail("expected text"),
        }
    }

    pub fn list(&self) -> Result<&[Node]> {
        match &self.content {
            Content::List(items) => Ok(items),
            _ => self.fail("expected a list"),
        }
    }

    pub fn pairs(&self) -> Result<&[(Node, Node)]> {
        match &self.content {
            Content::Map(pairs) => Ok(pairs),
            _ => self.fail("expected a mapping"),
        }
    }

    /// The value under a key, if this is a mapping that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Content::Map(pairs) = &self.content else { return None };
        pairs.iter().find(|(name, _)| name.text().is_ok_and(|name| name == key)).map(|(_, value)| value)
    }

    pub fn require(&self, key: &str) -> Result<&Node> {
        self.get(key).ok_or_else(|| self.flaw(format!("`{key}` is missing here")))
    }

    /// Insists that this is a mapping with no keys but these.
    pub fn only(&self, keys: &[&str]) -> Result<&Self> {
        self.pairs()?.iter().try_for_each(|(key, _)| key.one_of("key", keys).map(drop)).map(|()| self)
    }

    pub fn one_of<'k>(&self, what: &str, known: &[&'k str]) -> Result<&'k str> {
        let text = self.text()?;
        known.iter().copied().find(|known| *known == text).ok_or_else(|| self.flaw(unknown(what, text, known)))
    }

    pub fn variant<T: ValueEnum>(&self, what: &str) -> Result<T> {
        let text = self.text()?;
        T::from_str(text, false).map_err(|_| self.flaw(unknown(what, text, T::value_variants().iter().map(name_of))))
    }

    pub fn count(&self, max: usize) -> Result<usize> {
        let count = self.text()?.parse().ok().filter(|&count| count <= max);
        count.ok_or_else(|| self.flaw(format!("expected a whole number up to {max}")))
    }

    pub fn duration(&self) -> Result<Duration> {
        duration(self.text()?)
            .ok_or_else(|| self.flaw("expected a time such as 500ms, 5s, 25h or 8days, up to 730days"))
    }
}

pub fn duration(text: &str) -> Option<Duration> {
    const MAX: Duration = Duration::from_hours(2 * 365 * 24);
    humantime::parse_duration(text).ok().filter(|duration| *duration <= MAX)
}
