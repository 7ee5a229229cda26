//! Checks a decoded request against the constraints in the API table, and words the violations
//! as AWS does: all in one `ValidationException`.

use std::fmt::{self, Display};

use super::input::{Field, Value};
use crate::api::{Constraint, Kind, Member, Shape};
use crate::error::{Result, refuse};

const MAX_REPORTED: usize = 10;

pub fn validate(input: Field<'_>, shape: &'static Shape) -> Result {
    let mut violations = Violations::default();
    violations.check_members(input, shape, None);
    violations.into_result()
}

#[derive(Default)]
pub struct Violations(Vec<String>);

impl Violations {
    /// `value` is printed after the word "Value"; AWS leaves it out for blobs.
    pub fn report(&mut self, value: Option<&dyn Display>, path: &dyn Display, rule: &dyn Display) {
        if self.0.len() < MAX_REPORTED {
            let value = value.map(|value| format!("{value} ")).unwrap_or_default();
            self.0.push(format!("Value {value}at '{path}' failed to satisfy constraint: {rule}"));
        }
    }

    pub fn into_result(self) -> Result {
        match self.0.len() {
            0 => Ok(()),
            1 => refuse!(Validation, "1 validation error detected: {}", self.0[0]),
            count => refuse!(Validation, "{count} validation errors detected: {}", self.0.join("; ")),
        }
    }

    fn check_members(&mut self, structure: Field<'_>, shape: &'static Shape, parent: Option<&Path<'_>>) {
        for member in shape.members() {
            let path = Path::Member(parent, member);
            match structure.optional(member.name) {
                Some(field) => self.check(field, member.shape, &path),
                None if member.required => self.report(Some(&"null"), &path, &Constraint::NotNull),
                None => {}
            }
        }
    }

    fn check(&mut self, field: Field<'_>, shape: &'static Shape, path: &Path<'_>) {
        let quoted = Quoted(field, shape);
        let value = (!matches!(shape.kind, Kind::Blob)).then_some(&quoted as &dyn Display);
        broken(field, shape).for_each(|rule| self.report(value, path, &rule));
        match shape.kind {
            Kind::Structure(_) => self.check_members(field, shape, Some(path)),
            Kind::List(item @ Shape { kind: Kind::Structure(_), .. }) => {
                for (index, entry) in field.items().enumerate() {
                    self.check_members(entry, item, Some(&Path::Item(path, index)));
                }
            }
            Kind::List(item) => self.check_all(field.items(), item, "Member", &quoted, path),
            Kind::Map(key, value) => {
                self.check_all(field.pairs().map(|pair| pair.0), key, "Map keys", &quoted, path);
                self.check_all(field.pairs().map(|pair| pair.1), value, "Map value", &quoted, path);
            }
            _ => {}
        }
    }

    /// Scalars in a collection get one violation between them, which lists every rule.
    fn check_all<'a>(
        &mut self,
        mut scalars: impl Iterator<Item = Field<'a>>,
        shape: &'static Shape,
        subject: &str,
        collection: &Quoted<'_>,
        path: &Path<'_>,
    ) {
        if scalars.any(|scalar| broken(scalar, shape).next().is_some()) {
            let rules: Vec<_> = shape.constraints().map(|rule| rule.to_string()).collect();
            let rule = format!("{subject} must satisfy constraint: [{}]", rules.join(", "));
            self.report(Some(collection), path, &rule);
        }
    }
}

fn broken(field: Field<'_>, shape: &'static Shape) -> impl Iterator<Item = Constraint> {
    let size = match shape.kind {
        Kind::Text(_) | Kind::Enum(_) => field.get::<&str>().chars().count() as i64,
        Kind::Blob => field.get::<&[u8]>().len() as i64,
        Kind::List(_) => field.items().count() as i64,
        Kind::Map(..) => field.pairs().count() as i64,
        _ => field.get(),
    };
    shape.constraints().filter(move |rule| match rule {
        Constraint::Pattern(_) | Constraint::OneOf(_) => !rule.admits_text(field.get()),
        _ => !rule.admits_size(size),
    })
}

/// Where a value is, kept on the stack and only spelled out for a violation.
enum Path<'p> {
    Member(Option<&'p Path<'p>>, &'static Member),
    Item(&'p Path<'p>, usize),
}

impl Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Member(None, member) => f.write_str(&member.lower_camel_name()),
            Self::Member(Some(parent), member) => write!(f, "{parent}.{}", member.lower_camel_name()),
            Self::Item(list, index) => write!(f, "{list}.{}.member", index + 1),
        }
    }
}

struct Quoted<'a>(Field<'a>, &'static Shape);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", java_text(self.0, self.1))
    }
}

/// A value as Java's `toString` gives it.
fn java_text(field: Field<'_>, shape: &'static Shape) -> String {
    match (&shape.kind, field.value()) {
        (_, Value::Null) => "null".into(),
        (_, Value::Text(text)) => text.to_string(),
        (_, Value::Number(number)) => number.to_string(),
        (Kind::List(item), _) => {
            let items: Vec<_> = field.items().map(|entry| java_text(entry, item)).collect();
            format!("[{}]", items.join(", "))
        }
        (Kind::Map(keys, values), _) => {
            let pair = |(key, value)| format!("{}={}", java_text(key, keys), java_text(value, values));
            format!("{{{}}}", field.pairs().map(pair).collect::<Vec<_>>().join(", "))
        }
        _ => shape.name.into(),
    }
}
