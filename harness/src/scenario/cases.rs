//! Reads the cases of a file.

use std::collections::HashSet;
use std::sync::Arc;

use kinesis_emulator::Encoding;
use md5::{Digest, Md5};
use serde_json::{Value, json};

use super::forms::{STREAM, TEXT};
use super::source::{Mistake, Place, Source, unknown};
use super::steps::{Steps, identifier, stream_name};
use super::template::Template;
use super::values::Use;
use super::yaml::{self, Content, Node, Result};
use super::{Case, Given, GivenStream};
use crate::evidence::Evidence;
use crate::shapes::operation;

/// The version of the scenario format that this release reads.
const FORMAT_VERSION: usize = 1;

/// Bounds a case times its variants.
const MAX_EXPANDED_WEIGHT: usize = 64 << 20;

const CASE_KEYS: [&str; 9] = ["name", "about", "tier", "evidence", "given", "steps", "variants", "encoding", "http"];

/// Reads the cases in a scenario file.
pub fn parse(source: Source) -> std::result::Result<Vec<Case>, Mistake> {
    let source = Arc::new(source);
    file(&source).map_err(|flaw| Mistake { source, flaw })
}

/// What [`parse`] would give if a line for each of `steps` followed a file's text, which ends in its one case's
/// `steps:`. Generated steps need not be written only to be read.
pub(crate) fn parse_with_steps(source: Source, steps: &[Value]) -> std::result::Result<Case, Mistake> {
    let (first_line, source) = (source.text.lines().count() + 1, &Arc::new(source));
    let step = |(step, line)| Node::of(step, &mut Place { line, ..Place::default() });
    let read = |root: Node| {
        let head = &root.require("cases")?.list()?[0];
        let (id, mut pairs) = (format!("{}/{}", source.id, head.require("name")?.text()?), head.pairs()?.to_vec());
        let steps = Content::List(steps.iter().zip(first_line..).map(step).collect());
        pairs.last_mut().expect("the case has a name").1.content = steps;
        case(&Node { place: head.place, content: Content::Map(pairs) }, id, source)
    };
    yaml::parse(&source.text).and_then(read).map_err(|flaw| Mistake { source: source.clone(), flaw })
}

fn file(source: &Arc<Source>) -> Result<Vec<Case>> {
    let root = yaml::parse(&source.text)?;
    let list = match root.content {
        Content::Map(_) => {
            if let Some(version) =
                root.get("version").filter(|version| version.count(FORMAT_VERSION).ok().is_none_or(|it| it == 0))
            {
                return version
                    .fail(format!("this release reads version {FORMAT_VERSION}; a later one needs a newer release"));
            }
            root.only(&["version", "cases"])?.require("cases")?
        }
        _ => &root,
    };
    if list.list()?.is_empty() {
        return list.fail("the file has no cases");
    }
    let (mut cases, mut names, mut budget) = (Vec::new(), HashSet::new(), MAX_EXPANDED_WEIGHT);
    for node in list.list()? {
        let name = node.only(&CASE_KEYS)?.require("name")?;
        let id = format!("{}/{}", source.id, identifier(name)?);
        if !names.insert(id.clone()) {
            return name.fail("an earlier case has this name");
        }
        let Some(variants) = node.get("variants") else {
            cases.push(case(node, id, source)?);
            continue;
        };
        if variants.pairs()?.is_empty() {
            return variants.fail("there are no variants here");
        }
        let plain = node.pairs()?.iter().filter(|(key, _)| key.text().is_ok_and(|key| key != "variants"));
        let plain = Node { place: node.place, content: Content::Map(plain.cloned().collect()) };
        for (variant, row) in variants.pairs()? {
            cases.push(case(&substitute(&plain, row, &mut budget)?, format!("{id}/{}", identifier(variant)?), source)?);
        }
    }
    Ok(cases)
}

/// A copy of `node` with each `$row.KEY` and `${row.KEY}` replaced.
fn substitute(node: &Node, row: &Node, budget: &mut usize) -> Result<Node> {
    let mut spend = |weight: usize| {
        *budget =
            budget.checked_sub(weight).ok_or_else(|| node.flaw("the variants in this file expand to too much"))?;
        Ok(())
    };
    let cell = |key: &str| {
        let keys = row.pairs()?.iter().filter_map(|(key, _)| key.text().ok());
        row.get(key).ok_or_else(|| node.flaw(unknown("key of the variant", key, keys)))
    };
    let content = match &node.content {
        Content::Scalar { text, quoted } => {
            if let Some(key) = text.strip_prefix("$row.") {
                return spend(cell(key)?.weight()).and(cell(key).cloned());
            }
            spend(node.weight())?;
            let mut pieces = text.split("${row.");
            let mut filled = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let (key, rest) = piece.split_once('}').ok_or_else(|| node.flaw("`${` has no closing `}`"))?;
                spend(cell(key)?.weight())?;
                // `$name` in a cell is still a reference once it is inside text.
                match cell(key)?.text()? {
                    text if text.starts_with('$') && !text[1..].starts_with(['$', '{']) => {
                        filled += &format!("${{{}}}", &text[1..])
                    }
                    text => filled += text,
                }
                filled += rest;
            }
            Content::Scalar { text: filled, quoted: *quoted }
        }
        Content::List(items) => {
            Content::List(items.iter().map(|item| substitute(item, row, budget)).collect::<Result<_>>()?)
        }
        Content::Map(pairs) => Content::Map(
            pairs
                .iter()
                .map(|(key, value)| Ok((substitute(key, row, budget)?, substitute(value, row, budget)?)))
                .collect::<Result<_>>()?,
        ),
    };
    Ok(Node { place: node.place, content })
}

fn case(node: &Node, id: String, source: &Arc<Source>) -> Result<Case> {
    let scope = ["name", "account", "region"].map(|name| (name.into(), Some(&TEXT)));
    let mut reader = Steps { scope: scope.into(), subscriptions: Vec::new(), shares_stream: false };
    let given = node.get("given").map(|given| self::given(given, &mut reader)).transpose()?.unwrap_or_default();
    let steps = node.require("steps")?;
    if steps.list()?.is_empty() {
        return steps.fail("a case needs at least one step");
    }
    let evidence = node.require("evidence")?.only(&["grade", "source"])?;
    let encodings = Encoding::ALL.map(Encoding::name);
    let encoding = node.get("encoding").map(|encoding| encoding.one_of("encoding", &encodings)).transpose()?;
    Ok(Case {
        id,
        about: node.get("about").map(|about| about.text().map(|text| text.trim().into())).transpose()?,
        tier: node.require("tier")?.variant("tier")?,
        evidence: Evidence {
            grade: evidence.require("grade")?.variant("grade")?,
            source: evidence.require("source")?.text()?.trim().to_owned().into(),
        },
        source: source.clone(),
        place: node.place,
        hash: hash(node),
        encoding: encoding.and_then(Encoding::named),
        http2: node.get("http").map_or(Ok("1"), |http| http.one_of("HTTP version", &["1", "1.1", "2"]))? == "2",
        steps: steps.list()?.iter().map(|step| reader.step(step)).collect::<Result<_>>()?,
        given,
    })
}

/// Recordings keep this, so it must stay the same in every release. Layout and comments do not change it.
fn hash(case: &Node) -> String {
    fn feed(node: &Node, digest: &mut Md5) {
        let (kind, length) = match &node.content {
            Content::Scalar { text, quoted } => (if *quoted { b'"' } else { b' ' }, text.len()),
            Content::List(items) => (b'[', items.len()),
            Content::Map(pairs) => (b'{', pairs.len()),
        };
        digest.update([kind]);
        digest.update((length as u64).to_be_bytes());
        match &node.content {
            Content::Scalar { text, .. } => digest.update(text),
            Content::List(items) => items.iter().for_each(|item| feed(item, digest)),
            Content::Map(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).for_each(|it| feed(it, digest)),
        }
    }
    let mut digest = Md5::new();
    ["given", "steps", "encoding", "http"]
        .into_iter()
        .filter_map(|key| case.get(key))
        .for_each(|it| feed(it, &mut digest));
    hex::encode(digest.finalize())
}

fn given(node: &Node, reader: &mut Steps) -> Result<Given> {
    node.only(&["stream", "consumers", "queue", "account", "clock"])?;
    let flag =
        |key, word| node.get(key).map(|value| value.one_of(key, &[word])).transpose().map(|found| found.is_some());
    let consumers = node.get("consumers").map_or(Ok(&[][..]), Node::list)?;
    let attributes = operation("CreateQueue").input.child("QueueAttributes");
    let given = Given {
        stream: node.get("stream").map(|stream| given_stream(stream, reader)).transpose()?,
        consumers: consumers.iter().map(|name| identifier(name).map(String::from)).collect::<Result<_>>()?,
        queue: node.get("queue").map(|queue| reader.reader(Use::Request).read(queue, attributes)).transpose()?,
        own_account: flag("account", "own")?,
        virtual_clock: flag("clock", "virtual")?,
    };
    match given.stream {
        Some(GivenStream::Shared) | None if !consumers.is_empty() => {
            return node.fail("consumers need a stream of the case's own");
        }
        Some(GivenStream::Shared) | None if given.queue.is_some() => {
            return node.fail("a queue needs a stream of the case's own");
        }
        Some(GivenStream::Shared) if given.own_account => {
            return node.fail("the shared stream is not in the case's own account");
        }
        Some(_) => reader.scope.push(("stream".into(), Some(&STREAM))),
        None => {}
    }
    reader.scope.extend((!consumers.is_empty()).then(|| ("consumers".into(), None)));
    reader.scope.extend(given.consumers.iter().map(|name| (format!("consumers.{name}"), None)));
    reader.scope.extend(given.queue.as_ref().map(|_| ("queue".into(), Some(&TEXT))));
    reader.shares_stream = matches!(given.stream, Some(GivenStream::Shared));
    Ok(given)
}

fn given_stream(node: &Node, reader: &Steps) -> Result<GivenStream> {
    if node.text().is_ok() {
        return node.one_of("stream", &["shared"]).map(|_| GivenStream::Shared);
    }
    let member = |name: &str, value| (Template::Literal(name.into()), Template::Literal(value));
    let mut members = vec![stream_name()];
    if let Some(shards) = node.only(&["shards", "mode", "with"])?.get("shards") {
        members.push(member("ShardCount", shards.count(100_000)?.into()));
    }
    if let Some(mode) = node.get("mode") {
        members.push(member(
            "StreamModeDetails",
            json!({"StreamMode": mode.one_of("mode", &["ON_DEMAND", "PROVISIONED"])?}),
        ));
    }
    if let Some(with) = node.get("with") {
        match reader.reader(Use::Request).read(with, Some(operation("CreateStream").input))? {
            Template::Map(more) if with.get("StreamName").is_none() => members.extend(more),
            _ => return with.fail("expected members of CreateStream other than StreamName"),
        }
    }
    Ok(GivenStream::Own(Template::Map(members)))
}
