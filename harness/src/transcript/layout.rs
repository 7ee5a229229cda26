//! A transcript as text.

use std::fmt;

use serde_json::{Value, json};

use super::{Line, Transcript};
use crate::value::flow;

const LINE_WIDTH: usize = 150;

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Line { title, request, result } in &self.0 {
            let request = if request.is_null() { String::new() } else { format!(" {}", layout(request, 2)) };
            write!(f, "{}{request}", title.trim_end())?;
            match result {
                Some(Ok(reply)) if *reply == json!({}) => writeln!(f, " -> ok")?,
                Some(Ok(reply)) => writeln!(f, "\n  -> {}", layout(reply, 4))?,
                Some(Err(error)) => writeln!(f, "\n  !! {}", layout(error, 4))?,
                None => writeln!(f)?,
            }
        }
        Ok(())
    }
}

/// A string needs quotes only where it could be taken for something else.
fn bare(text: &str) -> Option<&str> {
    let is_placeholder = text.starts_with('<') && text.ends_with('>');
    let is_word = text.starts_with(|c: char| c.is_alphabetic() || c == '<')
        && !text.contains([' ', ',', '"', '{', '}', '[', ']']);
    ((is_placeholder || is_word) && !text.contains(char::is_control)).then_some(text)
}

/// A value filled into lines, with each part that is too long for one broken in turn.
fn layout(value: &Value, indent: usize) -> String {
    let whole = flow(value, bare);
    let (parts, [open, close]): (Vec<_>, _) = match value {
        _ if indent + whole.len() <= LINE_WIDTH => return whole,
        Value::Array(list) => (list.iter().map(|item| layout(item, indent + 2)).collect(), ['[', ']']),
        Value::Object(map) => {
            (map.iter().map(|(key, item)| format!("{key}: {}", layout(item, indent + 2))).collect(), ['{', '}'])
        }
        _ => return whole,
    };
    let mut text = String::from(open);
    for (index, part) in parts.iter().enumerate() {
        let used = text.rsplit('\n').next().unwrap_or_default().len();
        let fits = indent + used + part.len() <= LINE_WIDTH;
        text += &match index {
            0 if value.is_object() => part.clone(),
            _ if fits && index > 0 && !parts[index - 1].contains('\n') => format!(", {part}"),
            _ => format!("{}\n{:indent$}  {part}", if index == 0 { "" } else { "," }, ""),
        };
    }
    text + &close.to_string()
}
