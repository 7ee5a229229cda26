//! The invariants: a pure function from a history to the rules it breaks.
//!
//! This is not a second emulator and imports none of the emulator's behaviour. It learns ids from
//! replies, and knows which outcomes AWS allows.

pub(crate) mod ledger;
mod queues;
mod quotas;
mod reads;
mod replies;
mod rules;
mod shards;
mod state;
mod writes;

use std::collections::BTreeSet;

use crate::history::Call;
use ledger::Ledger;
pub(crate) use quotas::per_account as account_call_rate;
pub use rules::{RULES, Rule};
pub(crate) use {queues::COLD_MS, queues::DELIVERY_MS, reads::VISIBILITY_MS, shards::END_GRACE_MS, writes::STRATEGY};

/// One place where a history breaks a rule.
#[derive(Debug)]
pub struct Violation {
    /// The rule.
    pub rule: &'static Rule,
    /// The index of the call that shows it.
    pub call: usize,
    /// What it is about, if not the operation of that call.
    pub subject: Option<&'static str>,
    /// The way in which it is broken, free of anything that varies between runs.
    pub kind: String,
    /// The particulars.
    pub detail: String,
}

/// How far a history's times can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// The target shares the harness's clock, and calls take no time.
    Exact,
    /// The target has a clock of its own, and burst sizes of its own.
    Approximate,
}

/// Holds a history against every rule.
pub fn judge(history: &[Call], timing: Timing) -> Judgement {
    let ledger = Ledger::of(history);
    let mut judgement = Judgement::default();
    replies::judge(history, &mut judgement);
    for stream in ledger.streams.iter().filter(|stream| stream.is_judged) {
        shards::judge(stream, history, &mut judgement);
        writes::judge(stream, history, &mut judgement);
        reads::judge(stream, history, timing, &mut judgement);
        queues::judge(stream, history, timing, &mut judgement);
        state::judge(stream, history, &mut judgement);
        quotas::judge_stream(stream, history, timing, &mut judgement);
    }
    quotas::judge_accounts(history, timing, &mut judgement);
    judgement.violations.sort_by_key(|violation| violation.call);
    judgement
}

/// What the rules made of a history.
#[derive(Debug, Default)]
pub struct Judgement {
    /// In the order of the calls that show them.
    pub violations: Vec<Violation>,
    /// The names of the rules that had something to judge.
    pub exercised: BTreeSet<&'static str>,
    /// Whether a queue made a delivery that AWS allows itself only on rare occasions.
    pub saw_rare_delivery: bool,
}

impl Judgement {
    fn exercise(&mut self, rules: &[&'static Rule]) {
        self.exercised.extend(rules.iter().map(|rule| rule.name));
    }

    fn add(&mut self, rule: &'static Rule, call: usize, kind: impl Into<String>, detail: impl Into<String>) {
        self.violations.push(Violation { rule, call, subject: None, kind: kind.into(), detail: detail.into() });
    }

    fn add_about(&mut self, subject: &'static str, rule: &'static Rule, call: usize, kind: &str, detail: String) {
        self.violations.push(Violation { rule, call, subject: Some(subject), kind: kind.into(), detail });
    }
}
