//! Writes a reply straight into its buffer, in either encoding.

use minicbor::Encoder;
use minicbor::data::IanaTag;
use serde_json::Value;

use super::Encoding;
use crate::error::{Error, ErrorKind};
use crate::model::Millis;

/// Writes the members of one structure.
pub struct Writer {
    encoding: Encoding,
    bytes: Vec<u8>,
    /// Whether the innermost JSON container is still empty, and so needs no comma.
    at_start: bool,
}

/// A value that can be a member or a list item.
pub trait Scalar {
    fn write(self, out: &mut Writer);
}

/// An instant, as opposed to a number.
pub struct Timestamp(pub Millis);

/// Text known to need no escaping, such as digits.
pub struct Plain<'a>(pub &'a [u8]);

impl Writer {
    pub fn new(encoding: Encoding) -> Self {
        let mut out = Self { encoding, bytes: Vec::with_capacity(256), at_start: true };
        out.open(b'{');
        out
    }

    /// The body that reports an error.
    pub fn error(encoding: Encoding, error: &Error) -> Vec<u8> {
        let mut out = Self::new(encoding);
        out.put("__type", &error.kind.type_name());
        let key = if error.kind == ErrorKind::Serialization { "Message" } else { "message" };
        out.put_some(key, error.message.as_ref());
        out.finish()
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.close(b'}');
        self.bytes
    }

    pub fn reserve(&mut self, bytes: usize) {
        self.bytes.reserve(bytes);
    }

    /// Inlined down to the name, which then is a constant and not a call to copy it.
    #[inline(always)]
    pub fn put(&mut self, name: &str, value: impl Scalar) {
        self.name(name);
        value.write(self);
    }

    #[inline(always)]
    pub fn put_some(&mut self, name: &str, value: Option<impl Scalar>) {
        if let Some(value) = value {
            self.put(name, value);
        }
    }

    pub fn structure(&mut self, name: &str, members: impl FnOnce(&mut Self)) {
        self.name(name);
        self.open(b'{');
        members(self);
        self.close(b'}');
    }

    /// A list of scalars.
    pub fn list(&mut self, name: &str, items: impl IntoIterator<Item = impl Scalar>) {
        self.name(name);
        self.items(items, |out, item| item.write(out));
    }

    /// A list of structures, one for each item.
    pub fn structures<T>(
        &mut self,
        name: &str,
        items: impl IntoIterator<Item = T>,
        mut members: impl FnMut(&mut Self, T),
    ) {
        self.name(name);
        self.items(items, |out, item| {
            out.open(b'{');
            members(out, item);
            out.close(b'}');
        });
    }

    fn items<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.open(b'[');
        // Unlike `for`, this compiles a page of records, which spans segments, to two plain loops.
        items.into_iter().for_each(|item| {
            self.separate();
            write(self, item);
        });
        self.close(b']');
    }

    #[inline(always)]
    fn name(&mut self, name: &str) {
        self.separate();
        Plain(name.as_bytes()).write(self);
        if self.encoding == Encoding::Json {
            self.bytes.push(b':');
        }
    }

    fn separate(&mut self) {
        if !std::mem::take(&mut self.at_start) && self.encoding == Encoding::Json {
            self.bytes.push(b',');
        }
    }

    fn open(&mut self, bracket: u8) {
        self.at_start = true;
        match (self.encoding, bracket) {
            (Encoding::Json, _) => self.bytes.push(bracket),
            (Encoding::Cbor, b'[') => self.cbor(|cbor| cbor.begin_array()),
            (Encoding::Cbor, _) => self.cbor(|cbor| cbor.begin_map()),
        }
    }

    fn close(&mut self, bracket: u8) {
        self.at_start = false;
        match self.encoding {
            Encoding::Json => self.bytes.push(bracket),
            Encoding::Cbor => self.cbor(|cbor| cbor.end()),
        }
    }

    #[inline]
    fn cbor<'w>(&'w mut self, write: impl for<'e> FnOnce(&'e mut Cbor<'w>) -> Result<&'e mut Cbor<'w>, CborError>) {
        write(&mut Encoder::new(&mut self.bytes)).expect("writing to memory cannot fail");
    }

    fn json(&mut self, value: impl serde::Serialize) {
        serde_json::to_writer(&mut self.bytes, &value).expect("writing to memory cannot fail");
    }

    #[inline]
    fn quoted(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.bytes.push(b'"');
        write(&mut self.bytes);
        self.bytes.push(b'"');
    }
}

type Cbor<'w> = Encoder<&'w mut Vec<u8>>;
type CborError = minicbor::encode::Error<std::convert::Infallible>;

impl Scalar for Plain<'_> {
    #[inline(always)]
    fn write(self, out: &mut Writer) {
        match out.encoding {
            Encoding::Json => out.quoted(|bytes| bytes.extend_from_slice(self.0)),
            Encoding::Cbor => {
                out.cbor(|cbor| cbor.str_len(self.0.len() as u64));
                out.bytes.extend_from_slice(self.0);
            }
        }
    }
}

impl Scalar for &str {
    fn write(self, out: &mut Writer) {
        match out.encoding {
            Encoding::Json => out.json(self),
            Encoding::Cbor => out.cbor(|cbor| cbor.str(self)),
        }
    }
}

impl Scalar for &String {
    fn write(self, out: &mut Writer) {
        self.as_str().write(out);
    }
}

impl Scalar for &[u8] {
    fn write(self, out: &mut Writer) {
        match out.encoding {
            Encoding::Json => out.quoted(|bytes| base64_simd::STANDARD.encode_append(self, bytes)),
            Encoding::Cbor => out.cbor(|cbor| cbor.bytes(self)),
        }
    }
}

impl Scalar for bool {
    fn write(self, out: &mut Writer) {
        match out.encoding {
            Encoding::Json => out.json(self),
            Encoding::Cbor => out.cbor(|cbor| cbor.bool(self)),
        }
    }
}

impl Scalar for i64 {
    fn write(self, out: &mut Writer) {
        match out.encoding {
            Encoding::Json => out.json(self),
            Encoding::Cbor => out.cbor(|cbor| cbor.i64(self)),
        }
    }
}

impl Scalar for usize {
    fn write(self, out: &mut Writer) {
        (self as i64).write(out);
    }
}

/// Settings kept as they were asked for. They hold no blobs or timestamps.
impl Scalar for &Value {
    fn write(self, out: &mut Writer) {
        match self {
            Value::Object(members) => {
                out.open(b'{');
                members.iter().for_each(|(name, value)| out.put(name, value));
                out.close(b'}');
            }
            Value::Array(items) => out.items(items, |out, item| item.write(out)),
            Value::Bool(flag) => flag.write(out),
            Value::Number(number) => number.as_i64().unwrap_or_default().write(out),
            text => text.as_str().unwrap_or_default().write(out),
        }
    }
}

impl Scalar for Timestamp {
    fn write(self, out: &mut Writer) {
        match out.encoding {
            // Every record has one, and printing a float costs several times as much.
            Encoding::Json => {
                let (ms, mut digits) = (self.0.unsigned_abs(), itoa::Buffer::new());
                out.bytes.extend((self.0 < 0).then_some(b'-'));
                out.bytes.extend_from_slice(digits.format(ms / 1000).as_bytes());
                let [tenths, hundredths, thousandths] = [ms / 100, ms / 10, ms].map(|part| b'0' + (part % 10) as u8);
                out.bytes.extend_from_slice(&[b'.', tenths, hundredths, thousandths]);
            }
            // Milliseconds, although RFC 8949 says that this tag holds seconds.
            Encoding::Cbor => out.cbor(|cbor| cbor.tag(IanaTag::Timestamp)?.i64(self.0)),
        }
    }
}
