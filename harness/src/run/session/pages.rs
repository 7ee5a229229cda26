//! Walking a list operation's pages, and joining them into one reply.

use serde_json::Value;

use super::{MAX_PAGES, Policy, Session};
use crate::history::Outcome;
use crate::scenario::Paging;
use crate::shapes::operation;
use crate::value::items;
use crate::verdict::{Finding, Stop, Verdict};

impl Session<'_> {
    /// Walks a list to its end. Of streams, it keeps those whose names start with `prefix`.
    pub async fn pages(
        &self,
        paging: &Paging,
        first: Value,
        prefix: &str,
        policy: Policy<'_>,
    ) -> Result<Outcome, Stop> {
        let (mut request, mut lists) = (first.clone(), vec![Vec::new(); paging.lists.len()]);
        let pointer = paging.within.map(|member| format!("/{member}")).unwrap_or_default();
        for count in 1..=MAX_PAGES {
            let mut reply = match self.call(operation(paging.operation), &request, policy).await {
                Outcome::Success(reply) => reply,
                other => return Ok(other),
            };
            let Some(body @ Value::Object(_)) = reply.pointer_mut(&pointer) else { return Ok(Outcome::Success(reply)) };
            let name_of = |item: &Value| {
                item.get("StreamName")
                    .unwrap_or(item)
                    .as_str()
                    .filter(|_| paging.operation == "ListStreams")
                    .map(String::from)
            };
            for (list, member) in lists.iter_mut().zip(paging.lists) {
                list.extend(
                    items(&body[member])
                        .iter()
                        .filter(|item| name_of(item).is_none_or(|name| name.starts_with(prefix)))
                        .cloned(),
                );
            }
            let last = items(&body[paging.lists[0]]).last();
            let is_past_prefix =
                last.and_then(name_of).is_some_and(|name| *name > *prefix && !name.starts_with(prefix));
            let next = next_request(paging, &first, body).filter(|_| !is_past_prefix);
            if next.as_ref() == Some(&request) {
                break;
            }
            let Some(next) = next else {
                for (list, member) in lists
                    .into_iter()
                    .zip(paging.lists)
                    .filter(|(list, _)| !list.is_empty() || paging.operation == "ListStreams")
                {
                    body[member] = list.into();
                }
                // Other streams follow ours, so as far as the case can see this page is the last.
                if is_past_prefix {
                    (body["HasMoreStreams"], body["NextToken"]) = (false.into(), Value::Null);
                }
                reply["Pages"] = count.into();
                return Ok(Outcome::Success(reply));
            };
            request = next;
        }
        Err(Stop::new(Verdict::Fail, Finding::general(format!("{}: the pages never end", paging.operation), None)))
    }
}

fn next_request(paging: &Paging, first: &Value, body: &Value) -> Option<Value> {
    let mut next = first.as_object()?.clone();
    match paging.by_key {
        Some([has_more, key, start_after]) => {
            let last = items(&body[paging.lists[0]]).last().filter(|_| body[has_more] == true)?;
            next.insert(start_after.into(), last[key].clone());
        }
        None => {
            next.retain(|member, _| paging.kept.contains(&member.as_str()));
            next.insert("NextToken".into(), body.get("NextToken").filter(|token| !token.is_null())?.clone());
        }
    }
    Some(next.into())
}
