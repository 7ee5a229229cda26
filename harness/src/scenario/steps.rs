//! Reads the steps of a case.

use kinesis_emulator::api::{OPERATIONS, Operation, Shape};
use serde_json::json;

use super::forms::{self, BLOB, ERROR_TYPES, PAGING, TEXT};
use super::source::unknown;
use super::template::Template;
use super::values::{Form, Reader, Use};
use super::yaml::{Content, Node, Result};
use super::{Action, Expectation, ExpectedError, Raw, Receive, Request, Step, Until, Window};
use crate::shapes::operation;

const MAX_COUNT: usize = 100_000;

const OUTCOME_KEYS: [&str; 6] = ["as", "expect", "error", "retry", "during", "caller"];

/// Each kind of step, with the keys it takes beside [`OUTCOME_KEYS`]; none if it has no outcome.
pub const KINDS: [(&str, Option<&[&str]>); 13] = [
    ("call", Some(&["with"])),
    ("poll", Some(&["with"])),
    ("active", Some(&[])),
    ("read", Some(&[])),
    ("pages", Some(&["with"])),
    ("subscribe", Some(&[])),
    ("listen", Some(&[])),
    ("receive", Some(&[])),
    ("burst", Some(&["with", "times"])),
    ("raw", Some(&[])),
    ("wait", None),
    ("stopwatch", None),
    ("together", None),
];

/// Reads steps in order, learning the names that each binds.
pub struct Steps {
    pub scope: Vec<(String, Form)>,
    pub subscriptions: Vec<String>,
    /// Whether `$stream` is the shared one, and so not `$name`.
    pub shares_stream: bool,
}

impl Steps {
    pub fn reader(&self, purpose: Use) -> Reader<'_> {
        Reader { scope: &self.scope, purpose, counting: false }
    }

    pub fn step(&mut self, node: &Node) -> Result<Step> {
        let (kind, argument) = kind_of(node)?;
        let lanes = (kind == "together").then(|| self.lanes(argument)).transpose()?;
        let values = self.reader(if node.get("error").is_some() { Use::BadRequest } else { Use::Request });
        let (action, result) = match lanes {
            Some(lanes) => (Action::Together(lanes), None),
            None => self.action(kind, argument, node, values)?,
        };
        if let (Action::Raw(_), Some(error)) = (&action, node.get("error")) {
            return error.fail("a raw step has no `error`: match `status` and `body.__type` in `expect`");
        }
        let caller = node.get("caller").map(|caller| caller.only(&["region", "account"])).transpose()?;
        let of_caller = |key| caller.and_then(|caller| caller.get(key));
        let step = Step {
            place: node.place,
            name: node.get("as").map(binding_name).transpose()?,
            expectation: self.expectation(node, result)?,
            retry: flag(node, "retry")?.unwrap_or(kind != "burst"),
            window: node.get("during").map(|during| self.window(during)).transpose()?,
            region: of_caller("region").map(|region| identifier(region).map(String::from)).transpose()?,
            default_account: of_caller("account")
                .map(|account| account.one_of("account", &["default"]))
                .transpose()?
                .is_some(),
            action,
        };
        if let Some(name) = &step.name {
            self.scope.push((name.clone(), result));
            if matches!(&step.action, Action::Call(request) if request.operation.name == "SubscribeToShard") {
                self.subscriptions.push(name.clone());
            }
        }
        Ok(step)
    }

    /// A lane sees the names bound before it began; later steps see those of every lane.
    fn lanes(&mut self, node: &Node) -> Result<Vec<Vec<Step>>> {
        let before = self.scope.len();
        let lane = |steps: &Node| {
            let mut reader = Self { scope: self.scope[..before].to_vec(), subscriptions: Vec::new(), ..*self };
            let step = |step: &Node| match step.get("together").or(step.get("caller")) {
                Some(nested) => nested.fail("this cannot be used inside `together`"),
                None => reader.step(step),
            };
            let steps = steps.list()?.iter().map(step).collect();
            self.scope.extend(reader.scope.drain(before..));
            steps
        };
        node.list()?.iter().map(lane).collect()
    }

    /// The action, and the shape of its result.
    fn action(&self, kind: &str, argument: &Node, step: &Node, values: Reader<'_>) -> Result<(Action, Form)> {
        let request = |values| request(argument, step.get("with"), values);
        Ok(match kind {
            "call" | "poll" => {
                let request = request(values)?;
                let result = Some(request.operation.output);
                (if kind == "call" { Action::Call(request) } else { Action::Poll(request) }, result)
            }
            "subscribe" => {
                let operation = operation("SubscribeToShard");
                (Action::Call(Request { operation, body: values.read(argument, Some(operation.input))? }), None)
            }
            "pages" => {
                let name = argument.one_of("list operation", &PAGING.each_ref().map(|paging| paging.operation))?;
                let index = PAGING.iter().position(|paging| paging.operation == name).unwrap_or_default();
                (Action::Pages(request(values)?, &PAGING[index]), Some(&forms::PAGES[index]))
            }
            "burst" => {
                let times = step.require("times")?.count(MAX_COUNT)?;
                (Action::Burst(request(Reader { counting: true, ..values })?, times), Some(&forms::BURST))
            }
            "active" => (Action::Active(values.text(argument)?), Some(&*forms::ACTIVE)),
            "read" => {
                let until = until(argument, &["from", "limit"], &["through", "count", "until"], &TEXT, values)?;
                let from = argument.require("from")?;
                let form = if from.text().is_ok() { &TEXT } else { operation("GetShardIterator").input };
                let limit = argument.get("limit").map(|limit| limit.count(MAX_COUNT)).transpose()?;
                (
                    Action::Read { from: values.read(from, Some(form))?, until, limit },
                    Some(operation("GetRecords").output),
                )
            }
            "listen" => {
                let until = until(argument, &["to"], &["through", "count", "until", "events", "for"], &TEXT, values)?;
                let to = argument.require("to")?;
                let name = to.text()?.trim_start_matches('$').to_owned();
                if !self.subscriptions.contains(&name) {
                    return to.fail(unknown("subscription in this list of steps", &name, &self.subscriptions));
                }
                (Action::Listen { to: name, until }, Some(&*forms::LISTEN))
            }
            "receive" => {
                let receive = receive(argument, values)?;
                let result = Some(receive.operation.output);
                (Action::Receive(receive), result)
            }
            "raw" => (Action::Raw(raw(argument, values)?), None),
            "wait" => (Action::Wait(argument.duration()?), None),
            _ => argument.one_of("value", &["start"]).map(|_| (Action::Stopwatch, None))?,
        })
    }

    fn expectation(&self, step: &Node, result: Form) -> Result<Expectation> {
        let patterns = self.reader(Use::Pattern);
        let success = step.get("expect").map(|pattern| patterns.read(pattern, result)).transpose()?;
        let Some(error) = step.get("error") else {
            return Ok(Expectation { success: success.or(Some(Template::Literal(json!({})))), error: None });
        };
        let kinds = if error.pairs().is_ok() { error.only(&["type", "message"])?.require("type")? } else { error };
        let kinds = match &kinds.content {
            Content::Scalar { text, .. } if text == "any" => &[],
            Content::List(kinds) if !kinds.is_empty() => &kinds[..],
            _ => std::slice::from_ref(kinds),
        };
        let kinds = kinds.iter().map(|kind| kind.one_of("error type", &ERROR_TYPES)).collect::<Result<_>>()?;
        let message = error.get("message").map(|message| patterns.read(message, Some(&TEXT))).transpose()?;
        Ok(Expectation { success, error: Some(ExpectedError { kinds, message }) })
    }

    fn window(&self, during: &Node) -> Result<Window> {
        match during.text() {
            Ok(text) if text.starts_with(|first: char| first.is_ascii_digit()) => during.duration().map(Window::Within),
            Ok(_) if self.shares_stream => during.fail("the shared stream is always ACTIVE"),
            Ok(_) => {
                let status = during.one_of("state", &["CREATING", "UPDATING", "DELETING"])?;
                let request =
                    Request { operation: operation("DescribeStreamSummary"), body: Template::Map(vec![stream_name()]) };
                Ok(Window::While(
                    request,
                    Template::Literal(json!({"StreamDescriptionSummary": {"StreamStatus": status}})),
                ))
            }
            Err(_) => {
                during.only(&["call", "with", "expect"])?;
                let request = request(during.require("call")?, during.get("with"), self.reader(Use::Request))?;
                let pattern =
                    self.reader(Use::Pattern).read(during.require("expect")?, Some(request.operation.output))?;
                Ok(Window::While(request, pattern))
            }
        }
    }
}

/// The member `StreamName: $name`.
pub fn stream_name() -> (Template, Template) {
    (Template::Literal("StreamName".into()), Template::Reference(vec!["name".into()]))
}

pub fn identifier(node: &Node) -> Result<&str> {
    let text = node.text()?;
    match !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        true => Ok(text),
        false => node.fail("a name has only letters, digits, `-` and `_`"),
    }
}

fn binding_name(node: &Node) -> Result<String> {
    match identifier(node)? {
        name @ ("name" | "stream" | "consumers" | "account" | "region" | "i" | "row" | "any" | "absent") => {
            node.fail(format!("`${name}` already has a meaning"))
        }
        name => Ok(name.into()),
    }
}

fn kind_of(step: &Node) -> Result<(&'static str, &Node)> {
    let Some((kind, keys, argument)) = KINDS.iter().find_map(|&(kind, keys)| Some((kind, keys, step.get(kind)?)))
    else {
        let known = KINDS.map(|(kind, _)| kind);
        step.only(&[&known[..], &OUTCOME_KEYS, &["with", "times"]].concat())?;
        return step.fail(format!("a step has one of: {}", known.join(", ")));
    };
    step.only(&[vec![kind], keys.map(|keys| [keys, &OUTCOME_KEYS].concat()).unwrap_or_default()].concat())?;
    Ok((kind, argument))
}

fn request(name: &Node, body: Option<&Node>, values: Reader<'_>) -> Result<Request> {
    let known = OPERATIONS.iter().map(|operation| operation.name);
    let text = name.text()?;
    let operation = Operation::named(text).ok_or_else(|| name.flaw(unknown("operation", text, known)))?;
    let body = body.filter(|body| !body.is_null()).map(|body| values.read(body, Some(operation.input)));
    Ok(Request { operation, body: body.unwrap_or(Ok(Template::Literal(json!({}))))? })
}

fn flag(node: &Node, key: &str) -> Result<Option<bool>> {
    node.get(key).map(|it| it.one_of("value", &["true", "false"]).map(|it| it == "true")).transpose()
}

fn receive(node: &Node, values: Reader<'_>) -> Result<Receive> {
    let until = until(node, &["from", "dead_letters", "acknowledge"], &["through", "count", "for"], &BLOB, values)?;
    let of_dead_letters = flag(node, "dead_letters")? == Some(true);
    let operation = operation(if of_dead_letters { "ReceiveDeadLetterQueueRecords" } else { "ReceiveQueueRecords" });
    let from = node.require("from")?;
    let from = values.read(from, Some(if from.text().is_ok() { &TEXT } else { operation.input }))?;
    Ok(Receive { operation, from, until, acknowledges: flag(node, "acknowledge")? == Some(true) })
}

/// `record` is the shape of what `through` names a record by.
fn until(
    node: &Node,
    other_keys: &[&str],
    goals: &[&str],
    record: &'static Shape,
    values: Reader<'_>,
) -> Result<Until<Template>> {
    node.only(&[other_keys, goals].concat())?;
    let given: Vec<_> = goals.iter().filter_map(|&goal| Some((goal, node.get(goal)?))).collect();
    match given[..] {
        [("through", goal)] => values.read(goal, Some(record)).map(Until::Through),
        [("count", count)] => count.count(MAX_COUNT).map(Until::Count),
        [("events", count)] => count.count(MAX_COUNT).map(Until::Events),
        [("for", time)] => time.duration().map(Until::For),
        [(_, end)] => end.one_of("value", &["end"]).map(|_| Until::End),
        _ => node.fail(format!("give exactly one of: {}", goals.join(", "))),
    }
}

fn raw(node: &Node, values: Reader<'_>) -> Result<Raw> {
    node.only(&["target", "method", "query", "headers", "body"])?;
    let header = |(name, value): &(Node, Node)| {
        http::HeaderName::try_from(name.text()?).map_err(|_| name.flaw("not a valid header name"))?;
        Ok((Template::Literal(name.text()?.to_lowercase().into()), values.read(value, Some(&TEXT))?))
    };
    let part = |part: &Node| match part.get("$hex").or(part.get("$bytes")).or(part.get("$text")) {
        Some(_) => values.read(part, None),
        None => values.read(part, Some(&TEXT)).map(|text| Template::TextBlob(text.into())),
    };
    let parts = node.get("body").map_or(&[][..], |body| body.list().unwrap_or(std::slice::from_ref(body)));
    let methods = ["POST", "GET", "PUT", "DELETE", "OPTIONS", "HEAD", "PATCH"];
    let method = node.get("method").map(|method| method.one_of("method", &methods)).transpose()?;
    Ok(Raw {
        method: method.and_then(|method| method.parse().ok()).unwrap_or(http::Method::POST),
        target: node
            .get("target")
            .filter(|it| !it.is_null())
            .map(|target| target.text().map(String::from))
            .transpose()?,
        query: node.get("query").map(|query| values.text(query)).transpose()?,
        headers: Template::Map(
            node.get("headers").map_or(Ok(&[][..]), Node::pairs)?.iter().map(header).collect::<Result<_>>()?,
        ),
        body: Template::List(parts.iter().filter(|it| !it.is_null()).map(part).collect::<Result<_>>()?),
    })
}
