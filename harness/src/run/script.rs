//! Plays the steps of one case.

use std::collections::HashMap;

use kinesis_emulator::Encoding;
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::expect::{Expected, obstacle};
use super::session::{POLL_PATIENCE, Policy, Session, Subscription};
use crate::evidence::Tier;
use crate::history::{Caller, Outcome};
use crate::scenario::pattern::matches;
use crate::scenario::template::{Bindings, Template, as_text};
use crate::scenario::{Action, Raw, Step, Until, Window};
use crate::sdk::RawRequest;
use crate::transcript::Entry;
use crate::value::{blob_bytes, items};
use crate::verdict::{Finding, Stop, Verdict, tier_of};

/// Every request of a burst stays in the history.
const MAX_BURST_BYTES: usize = 256 << 20;

pub struct Script<'s> {
    pub session: &'s Session<'s>,
    pub named: Map<String, Value>,
    /// What each step asked and got, if a transcript is wanted.
    pub entries: Option<Vec<Entry>>,
    caller: Caller,
    default_caller: Caller,
    checks_wording: bool,
    /// Each open stream, or what came instead of it.
    subscriptions: HashMap<String, Result<Subscription, Outcome>>,
    stopwatch: Option<Instant>,
    /// The first error whose wording was wrong. That ends nothing, so every tier plays the same steps.
    misworded: Option<Stop>,
}

impl<'s> Script<'s> {
    pub fn new(session: &'s Session<'s>, name: &str, default_caller: Caller, checks_wording: bool) -> Self {
        let caller = session.caller.borrow().clone();
        let named = [("name", name), ("account", &caller.account), ("region", &caller.region)];
        let named = named.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self {
            session,
            named,
            entries: None,
            caller,
            default_caller,
            checks_wording,
            subscriptions: HashMap::new(),
            stopwatch: None,
            misworded: None,
        }
    }

    pub async fn play(&mut self, steps: &[Step]) -> Result<(), Stop> {
        for (index, step) in steps.iter().enumerate() {
            let caller = if step.default_account { &self.default_caller } else { &self.caller };
            self.session
                .caller
                .replace(Caller { region: step.region.as_ref().unwrap_or(&caller.region).clone(), ..caller.clone() });
            self.session.step.set(Some(index));
            if let Err(stop) = self.play_step(step).await {
                return Err(self.misworded.take().filter(|_| !stop.verdict.is_failure()).unwrap_or(stop));
            }
        }
        self.misworded.take().map_or(Ok(()), Err)
    }

    async fn play_step(&mut self, step: &Step) -> Result<(), Stop> {
        let began = Instant::now();
        let Err(mut stop) = self.step(step).await else { return Ok(()) };
        if stop.verdict == Verdict::Fail && self.missed_window(step, began).await? {
            stop = Stop::skip("the moment that the step tests passed before it could be seen");
        }
        stop.finding.place.get_or_insert(step.place);
        if tier_of(&stop.finding.signature) < Tier::Strict {
            return Err(stop);
        }
        self.misworded.get_or_insert(stop);
        Ok(())
    }

    /// Plays each lane on a copy of this script. All run to their end, so that no write is cut off unrecorded.
    async fn together(&mut self, lanes: &[Vec<Step>]) -> Result<(), Stop> {
        let play = async |steps: &Vec<Step>| {
            let mut lane = Self::new(self.session, "", self.default_caller.clone(), self.checks_wording);
            (lane.named, lane.entries) = (self.named.clone(), self.entries.as_ref().map(|_| Vec::new()));
            for step in steps {
                Box::pin(lane.play_step(step)).await?;
            }
            Ok::<_, Stop>(lane)
        };
        let before = self.named.clone();
        for lane in futures_util::future::join_all(lanes.iter().map(play)).await {
            let lane = lane?;
            self.misworded = self.misworded.take().or(lane.misworded);
            self.named.extend(lane.named.into_iter().filter(|(name, value)| before.get(name) != Some(value)));
            self.entries.iter_mut().zip(lane.entries).for_each(|(entries, more)| entries.extend(more));
        }
        Ok(())
    }

    pub fn fill(&self, template: &Template) -> Result<Value, Stop> {
        self.fill_numbered(template, 0)
    }

    fn fill_numbered(&self, template: &Template, index: usize) -> Result<Value, Stop> {
        let filled = template.fill(Bindings { named: &self.named, index, now_ms: self.session.now_ms() });
        filled.map_err(|why| Stop::new(Verdict::Fail, Finding::new(why)))
    }

    async fn step(&mut self, step: &Step) -> Result<(), Stop> {
        let policy = Policy {
            retry: step.retry,
            has_time: step.retry && step.window.is_none(),
            expectation: Some(&step.expectation),
        };
        let Some((title, request, outcome)) = self.act(step, policy).await? else { return Ok(()) };
        let operation = step.action.operation();
        let limit_persisted = !matches!(step.action, Action::Burst(..))
            && outcome
                .error()
                .zip(operation)
                .is_some_and(|(error, operation)| policy.is_passing_limit(operation, error));
        let subject = match &step.action {
            Action::Raw(_) => "raw request",
            _ => operation.map_or(&*title, |operation| operation.name),
        };
        let verdict = self.expected(step).and_then(|expected| expected.check(subject, &outcome, limit_persisted));
        let verdict = verdict.map_err(|stop| obstacle(subject, &request, &outcome).unwrap_or(stop));
        if let Some(name) = &step.name {
            let error = || outcome.error().map(|error| error.to_value());
            self.named.insert(name.clone(), outcome.reply().cloned().or_else(error).unwrap_or_default());
        }
        if let Some(entries) = &mut self.entries {
            entries.push(Entry { title, request, outcome: Some(outcome) });
        }
        verdict
    }

    /// Does what a step says, and gives its title, its request and its outcome, if it has one.
    async fn act(&mut self, step: &Step, policy: Policy<'_>) -> Result<Option<(String, Value, Outcome)>, Stop> {
        let session = self.session;
        let titled = |kind: &str| format!("{kind}{}", step.action.operation().map_or("", |operation| operation.name));
        Ok(Some(match &step.action {
            Action::Call(request) if request.operation.name == "SubscribeToShard" => {
                let body = self.fill(&request.body)?;
                let (outcome, subscription) = session.call_or_subscribe(request.operation, &body, policy).await;
                if let Some(name) = &step.name {
                    self.subscriptions.insert(name.clone(), subscription.ok_or_else(|| outcome.clone()));
                }
                (titled(""), body, outcome)
            }
            Action::Call(request) => {
                let body = self.fill(&request.body)?;
                let outcome = session.call(request.operation, &body, policy).await;
                (titled(""), body, outcome)
            }
            Action::Poll(request) => {
                let (body, expected) = (self.fill(&request.body)?, Expected { message: None, ..self.expected(step)? });
                let will_do = |outcome: &Outcome| expected.check("", outcome, false).is_ok();
                let outcome = session.poll(request.operation, &body, POLL_PATIENCE, policy, will_do).await;
                session.settle(&outcome).await;
                (titled("poll "), body, outcome)
            }
            Action::Active(subject) => {
                let subject = self.fill(subject)?;
                let outcome = session.active(subject.as_str().unwrap_or_default()).await?;
                ("active".into(), subject, outcome)
            }
            Action::Pages(request, paging) => {
                let (body, prefix) = (self.fill(&request.body)?, self.named["name"].as_str().unwrap_or_default());
                (titled("pages "), body.clone(), session.pages(paging, body, prefix, policy).await?)
            }
            Action::Burst(request, times) => {
                if self.fill(&request.body)?.to_string().len() * times > MAX_BURST_BYTES {
                    return Err(Stop::new(Verdict::Inconclusive, Finding::new("the scenario's burst is over 256 MiB")));
                }
                let bodies =
                    (0..*times).map(|index| self.fill_numbered(&request.body, index)).collect::<Result<Vec<_>, _>>()?;
                let first = bodies.first().cloned().unwrap_or_default();
                (titled(&format!("burst of {times} ")), first, session.burst(request.operation, bodies, policy).await)
            }
            Action::Read { from, until, limit } => {
                let from = self.fill(from)?;
                let iterator = if from.is_object() { self.iterator(&from).await? } else { from.clone() };
                let outcome = session.read(iterator, &self.goal(until)?, *limit, policy).await?;
                (
                    limit.map_or("read".into(), |limit| format!("read {limit} at a time")),
                    if from.is_object() { from } else { json!({"ShardIterator": from}) },
                    outcome,
                )
            }
            Action::Listen { to, until } => {
                let goal = self.goal(until)?;
                let outcome = match self.subscriptions.get_mut(to).expect("loading checked the name") {
                    Ok(subscription) => session.listen(subscription, &goal).await?,
                    Err(refusal) => refusal.clone(),
                };
                (format!("listen to {to}"), Value::Null, outcome)
            }
            Action::Receive(receive) => {
                let from = self.fill(&receive.from)?;
                let from = if from.is_object() { from } else { json!({"QueueARN": from}) };
                let outcome = session.receive(receive, &from, &self.goal(&receive.until)?, policy).await?;
                (titled(if receive.acknowledges { "receive and acknowledge " } else { "receive " }), from, outcome)
            }
            Action::Raw(raw) => {
                let request = self.raw_request(raw)?;
                (titled("raw "), Entry::show_raw(&request), session.raw(&request, step.retry).await)
            }
            Action::Wait(time) => {
                tokio::time::sleep(*time).await;
                let title = format!("wait {}", humantime::format_duration(*time));
                self.entries.iter_mut().for_each(|entries| {
                    entries.push(Entry { title: title.clone(), request: Value::Null, outcome: None })
                });
                return Ok(None);
            }
            Action::Together(lanes) => return self.together(lanes).await.map(|()| None),
            Action::Stopwatch => {
                self.stopwatch = Some(Instant::now());
                return Ok(None);
            }
        }))
    }

    async fn iterator(&self, request: &Value) -> Result<Value, Stop> {
        Ok(self.session.prepare("GetShardIterator", request).await?["ShardIterator"].clone())
    }

    fn goal(&self, until: &Until<Template>) -> Result<Until<String>, Stop> {
        Ok(match *until {
            Until::Through(ref number) => Until::Through(as_text(self.fill(number)?)),
            Until::Count(count) => Until::Count(count),
            Until::End => Until::End,
            Until::Events(count) => Until::Events(count),
            Until::For(time) => Until::For(time),
        })
    }

    fn raw_request(&self, raw: &Raw) -> Result<RawRequest, Stop> {
        let headers = self.fill(&raw.headers)?;
        let headers = headers
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| (name.clone(), value.as_str().map(String::from)));
        Ok(RawRequest {
            method: raw.method.clone(),
            query: raw.query.as_ref().map(|query| self.fill(query).map(as_text)).transpose()?,
            encoding: Encoding::Json,
            target: raw.target.clone(),
            headers: headers.collect(),
            body: items(&self.fill(&raw.body)?).iter().filter_map(blob_bytes).flatten().collect(),
        })
    }

    fn expected<'a>(&self, step: &'a Step) -> Result<Expected<'a>, Stop> {
        let fill = |template: Option<&Template>| template.map(|template| self.fill(template)).transpose();
        let error = step.expectation.error.as_ref();
        Ok(Expected {
            success: fill(step.expectation.success.as_ref())?,
            errors: error.map(|error| &error.kinds[..]),
            message: fill(error.and_then(|error| error.message.as_ref()).filter(|_| self.checks_wording))?,
        })
    }

    async fn missed_window(&self, step: &Step, began: Instant) -> Result<bool, Stop> {
        Ok(match &step.window {
            None => false,
            Some(Window::Within(time)) => self.stopwatch.unwrap_or(began).elapsed() > *time,
            Some(Window::While(request, pattern)) => {
                let policy = Policy { has_time: false, ..Policy::PATIENT };
                let (outcome, pattern) = (
                    self.session.call(request.operation, &self.fill(&request.body)?, policy).await,
                    self.fill(pattern)?,
                );
                match outcome {
                    Outcome::Success(reply) => !matches(&pattern, &reply),
                    other => other.is_error("ResourceNotFoundException"),
                }
            }
        })
    }
}
