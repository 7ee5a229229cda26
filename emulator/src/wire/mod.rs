//! Bytes in and bytes out: the HTTP envelope, the two encodings and event-stream frames.

pub mod auth;
mod cbor;
pub mod decode;
pub mod envelope;
pub mod frame;
pub mod input;
mod skip;
pub mod validate;
pub mod writer;

/// The two encodings Kinesis speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// AWS JSON 1.1.
    Json,
    /// Kinesis's own CBOR dialect, the Java SDKs' default.
    Cbor,
}

impl Encoding {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Json, Self::Cbor];

    /// `json` or `cbor`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Cbor => "cbor",
        }
    }

    /// The encoding that has this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|encoding| encoding.name() == name)
    }

    /// The `Content-Type` of a request or reply in this encoding.
    pub const fn content_type(self) -> &'static str {
        match self {
            Self::Json => "application/x-amz-json-1.1",
            Self::Cbor => "application/x-amz-cbor-1.1",
        }
    }
}
