//! Bodies in either encoding, to and from the API's JSON form. The CBOR here is a different
//! library from the emulator's, so the two cannot share a mistake.
//!
//! JSON goes through `to_string` and `parse`, which are compiled in serde_json and so are fast in a debug build too.

use ciborium::Value as Cbor;
use kinesis_emulator::Encoding;
use kinesis_emulator::api::{Kind, Shape};
use serde_json::{Value, json};

use crate::value::{blob, blob_bytes, timestamp, timestamp_ms};

const EPOCH_TIME_TAG: u64 = 1;

pub fn encode(body: &Value, encoding: Encoding, shape: &'static Shape) -> Vec<u8> {
    match encoding {
        Encoding::Json => body.to_string().into(),
        Encoding::Cbor => {
            let mut bytes = Vec::new();
            ciborium::into_writer(&to_cbor(body, Some(shape)), &mut bytes).expect("writing to memory cannot fail");
            bytes
        }
    }
}

/// Reads a body. What is wrong with its bytes goes to `faults`; an unreadable one is null.
pub fn decode(bytes: &[u8], encoding: Encoding, shape: Option<&'static Shape>, faults: &mut Vec<String>) -> Value {
    let decoded = match encoding {
        _ if bytes.is_empty() => Ok(json!({})),
        Encoding::Json => str::from_utf8(bytes).ok().and_then(|text| text.parse().ok()).ok_or("JSON"),
        Encoding::Cbor => ciborium::from_reader(bytes).map(|cbor| from_cbor(cbor, shape, faults)).map_err(|_| "CBOR"),
    };
    decoded.unwrap_or_else(|wanted| {
        faults.push(format!("the body is not {wanted}"));
        Value::Null
    })
}

/// Reads a body with no shape, showing CBOR's byte strings and tags as they are.
pub fn decode_literally(bytes: &[u8], encoding: Encoding) -> Option<Value> {
    Some(decode(bytes, encoding, None, &mut Vec::new())).filter(|body| !bytes.is_empty() && !body.is_null())
}

fn to_cbor(value: &Value, shape: Option<&'static Shape>) -> Cbor {
    let special = match shape.map(|shape| &shape.kind) {
        Some(Kind::Blob) => blob_bytes(value).map(Cbor::Bytes),
        Some(Kind::Timestamp) => timestamp_ms(value).map(|ms| Cbor::Tag(EPOCH_TIME_TAG, Box::new(ms.into()))),
        _ => None,
    };
    special.unwrap_or_else(|| match value {
        Value::Array(list) => Cbor::Array(list.iter().map(|item| to_cbor(item, shape.and_then(Shape::item))).collect()),
        Value::Object(map) => Cbor::Map(
            map.iter()
                .map(|(key, item)| (key.as_str().into(), to_cbor(item, shape.and_then(|it| it.child(key)))))
                .collect(),
        ),
        scalar => Cbor::serialized(scalar).unwrap_or(Cbor::Null),
    })
}

fn from_cbor(cbor: Cbor, shape: Option<&'static Shape>, faults: &mut Vec<String>) -> Value {
    match (shape.map(|shape| &shape.kind), cbor) {
        (Some(Kind::Blob), Cbor::Bytes(bytes)) => blob(bytes),
        (Some(Kind::Blob), Cbor::Text(text)) => {
            faults.push("a blob is text, not a CBOR byte string".into());
            text.into()
        }
        (Some(Kind::Timestamp), Cbor::Tag(EPOCH_TIME_TAG, time)) => from_cbor(*time, shape, faults),
        (Some(Kind::Timestamp), Cbor::Integer(ms)) => timestamp(i128::from(ms) as i64),
        (Some(Kind::Timestamp), Cbor::Float(seconds)) => {
            faults.push("a CBOR timestamp is a float, not integer milliseconds".into());
            seconds.into()
        }
        (_, Cbor::Bytes(bytes)) => json!({"bytes": hex::encode(bytes)}),
        (_, Cbor::Tag(tag, value)) => json!({"tag": tag, "value": from_cbor(*value, None, faults)}),
        (_, Cbor::Array(list)) => {
            list.into_iter().map(|item| from_cbor(item, shape.and_then(Shape::item), faults)).collect()
        }
        (_, Cbor::Map(entries)) => entries
            .into_iter()
            .map(|(key, item)| {
                let key = key.into_text().unwrap_or_default();
                let item = from_cbor(item, shape.and_then(|it| it.child(&key)), faults);
                (key, item)
            })
            .collect(),
        (_, scalar) => serde_json::to_value(scalar).unwrap_or_default(),
    }
}
