//! Turns a program into a scenario. The compiler knows only what it asked for: which requests are
//! valid, and which handles exist. What the replies must hold is the invariants' business.

mod channels;
mod control;
mod invalid;
mod queues;
mod records;
mod unusual;

use serde_json::{Value, json};

use super::program::{Address, Layout, Op, Pick, Program};
use super::script::Script;

/// A shard whose id and range follow from the calls so far.
#[derive(Clone)]
struct Shard {
    start: u128,
    end: u128,
    is_open: bool,
}

/// A reference to a place from which records can be read, and when it was made.
#[derive(Clone)]
struct Handle {
    name: String,
    shard: usize,
    made_at_s: u64,
}

#[derive(Clone)]
struct Consumer {
    name: String,
    /// The shards it has subscribed to, and when.
    seats: Vec<(usize, u64)>,
}

/// What the calls so far have asked of one stream.
#[derive(Default)]
struct Stream {
    name: String,
    /// By id. Emptied by a change whose shard ids AWS does not fix.
    shards: Vec<Shard>,
    open_shards: usize,
    on_demand: bool,
    retention_hours: u64,
    max_record_kib: usize,
    encrypted: bool,
    /// The ARNs that have a policy.
    policies: Vec<String>,
    /// Whether it has too many records to read a few at a time.
    is_crowded: bool,
    /// Changes that have a daily limit; one count serves for all.
    rationed_changes: usize,
    mode_switches: usize,
    /// When it was first resharded.
    resharded_at_s: Option<u64>,
    /// Each is the name of a put's receipt, and when it was made.
    receipts: Vec<(String, u64)>,
    iterators: Vec<Handle>,
    subscriptions: Vec<(Handle, String)>,
    consumers: Vec<Consumer>,
    queues: Vec<queues::Queue>,
    channels: Vec<channels::Channel>,
}

struct Compiler {
    steps: Vec<Value>,
    /// The stream in hand, and the other if it exists.
    stream: Stream,
    other: Option<Stream>,
    address: Address,
    /// Whether long waits and floods cost nothing.
    virtual_clock: bool,
    elapsed_s: u64,
    names: usize,
    /// Whether it changes or leaves the account, and so needs one of its own.
    own_account: bool,
}

pub const FIRST_STREAM: &str = "${name}";

impl Program {
    /// The scenario. Without a virtual clock it leaves out long waits and floods.
    pub fn compile(&self, virtual_clock: bool) -> Script {
        let count = match self.layout {
            Layout::One => 1,
            Layout::Two => 2,
            Layout::Three => 3,
            Layout::OnDemand => 4,
            Layout::Five => 5,
        };
        let stream = Stream { on_demand: self.layout == Layout::OnDemand, ..Stream::new(FIRST_STREAM, count) };
        let given = if stream.on_demand { json!({"mode": "ON_DEMAND"}) } else { json!({"shards": count}) };
        let mut compiler = Compiler {
            steps: Vec::new(),
            stream,
            other: None,
            address: Address::Name,
            virtual_clock,
            elapsed_s: 0,
            names: 0,
            own_account: false,
        };
        for instruction in &self.instructions {
            compiler.take_up(instruction.on_second_stream);
            compiler.address = instruction.address;
            compiler.op(&instruction.op);
        }
        let given = joined(json!({"stream": given}), json!({"account": compiler.own_account.then_some("own")}));
        Script { given, cbor: self.cbor, steps: compiler.steps, is_assumed: false }
    }
}

impl Stream {
    fn new(name: &str, count: usize) -> Self {
        // Up to five shards, AWS's boundaries are known to be multiples of floor(2^128 / count).
        let width = (u128::MAX / count as u128).saturating_add(count.is_power_of_two().into());
        let shard = |index: usize| {
            let start = index as u128 * width;
            Shard { start, end: if index + 1 == count { u128::MAX } else { start + (width - 1) }, is_open: true }
        };
        let shards = (0..count).map(shard).collect();
        Self {
            name: name.into(),
            shards,
            open_shards: count,
            retention_hours: 24,
            max_record_kib: 1024,
            ..Self::default()
        }
    }

    fn arn(&self) -> String {
        format!("arn:aws:kinesis:${{region}}:${{account}}:stream/{}", self.name)
    }

    fn mode(&self) -> &'static str {
        if self.on_demand { "ON_DEMAND" } else { "PROVISIONED" }
    }

    /// Whether it has a queue or a channel, and so can neither be deleted nor leave on-demand mode.
    fn has_dependents(&self) -> bool {
        !self.queues.is_empty() || !self.channels.is_empty()
    }

    fn open(&self) -> Vec<usize> {
        (0..self.shards.len()).filter(|&id| self.shards[id].is_open).collect()
    }

    /// For a change after which the shards' ids are AWS's choice.
    fn forget_shards(&mut self) {
        self.shards.clear();
        self.iterators.clear();
        self.subscriptions.clear();
    }
}

fn shard_id(id: usize) -> String {
    format!("shardId-{id:012}")
}

fn joined(mut base: Value, more: Value) -> Value {
    if let (Value::Object(base), Value::Object(more)) = (&mut base, more) {
        base.extend(more.into_iter().filter(|(_, value)| !value.is_null()));
    }
    base
}

impl Compiler {
    fn op(&mut self, op: &Op) {
        // None: the operation has nothing to work on here, and is left out.
        let _: Option<()> = match *op {
            Op::Put { route, size } => self.put(route, size),
            Op::PutBatch { count, keys } => self.put_batch(count, keys),
            Op::ReadBack { record, limit } => self.read_back(record, limit),
            Op::Iterator { shard, position } => self.iterator(shard, position),
            Op::Peek { iterator, limit } => self.peek(iterator, limit),
            Op::Follow { iterator, limit } => self.follow(iterator, limit),
            Op::Subscribe { consumer, shard, position } => self.subscribe(consumer, shard, position),
            Op::Listen { subscription, resume } => self.listen(subscription, resume),
            Op::Contend { shard, writers } => self.contend(shard, writers),
            Op::Flood { what } => self.flood(what),
            Op::Wait { time } => self.wait(time.among([1, 6, 200, 200, 310, 23 * 3600, 26 * 3600, 50 * 3600])),
            Op::Invalid { request } => self.invalid(request),
            Op::Elsewhere { place } => self.elsewhere(place),
            Op::Raw { request } => self.raw(request),
            Op::Warm { throughput } => self.warm(throughput),
            Op::CreateQueue { settings, position } => self.create_queue(settings, position).map(drop),
            Op::ManageQueue { queue, change } => self.manage_queue(queue, change),
            Op::Consume { queue, fate, limit } => self.consume(queue, fate, limit),
            Op::Channel { to_table, change } => self.channel(to_table, change),
            Op::Spread { keys } => self.spread(keys),
            Op::DryRun { request } => self.dry_run(request),
            _ => self.control(op),
        };
    }

    fn take_up(&mut self, second: bool) {
        if second != (self.stream.name != FIRST_STREAM) {
            let next = self.other.take();
            let is_new = next.is_none();
            let previous = std::mem::replace(&mut self.stream, next.unwrap_or_else(|| Stream::new("${name}-b", 2)));
            self.other = Some(previous);
            if is_new {
                self.create(Pick(0));
            }
        }
    }

    fn create(&mut self, settings: Pick) {
        let has = |bit: u8| settings.0 & bit != 0;
        self.stream.max_record_kib = if has(1) { 1100 } else { 1024 };
        let request = json!({"StreamName": self.stream.name, "ShardCount": self.stream.open_shards});
        let more =
            json!({"MaxRecordSizeInKiB": has(1).then_some(1100), "Tags": has(2).then(|| json!({"env": "first"}))});
        self.call("CreateStream", joined(request, more), json!({}));
        if has(4) {
            // Too early, so it may be refused; but not with a 500.
            let put = self.about(json!({"PartitionKey": "a", "Data": {"$text": "early"}}));
            self.call("PutRecord", put, json!({"retry": false, "expect": {}, "error": "any"}));
        }
        self.await_active();
    }

    fn await_active(&mut self) {
        self.steps.push(json!({"active": self.stream.name}));
    }

    fn wait(&mut self, seconds: u64) -> Option<()> {
        (self.virtual_clock || seconds == 1).then(|| {
            self.steps.push(json!({"wait": format!("{seconds}s")}));
            self.pass(seconds);
        })
    }

    /// Notes time that a step takes, and drops the handles that do not outlast it.
    fn pass(&mut self, seconds: u64) {
        self.elapsed_s += seconds;
        let now = self.elapsed_s;
        for stream in [&mut self.stream].into_iter().chain(&mut self.other) {
            stream.receipts.retain(|(_, at)| now - at < 23 * 3600 + 1800);
            stream.subscriptions.retain(|(handle, _)| now - handle.made_at_s < 120);
            // A closed shard goes when its records have.
            if stream.resharded_at_s.is_some_and(|at| now - at > 23 * 3600 + 1800) {
                stream.forget_shards();
            }
        }
    }

    /// A request for the stream in hand.
    fn about(&self, members: Value) -> Value {
        let (name, arn) = (self.address != Address::Arn, self.address != Address::Name);
        joined(
            joined(
                json!({}),
                json!({"StreamName": name.then_some(&self.stream.name), "StreamARN": arn.then(|| self.stream.arn())}),
            ),
            members,
        )
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn call(&mut self, operation: &str, request: Value, more: Value) {
        self.steps.push(joined(json!({"call": operation, "with": request}), more));
    }
}
