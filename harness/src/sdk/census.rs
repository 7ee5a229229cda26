//! Counts the values in a body before it is read, since each takes a hundred times the byte that can spell it.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    self, Deserialize, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use crate::target::BoxError;

/// The fullest page has 10,000 records of five members, and a member's name counts too.
const MAX_VALUES: usize = 200_000;

thread_local! {
    /// ciborium takes no seed through which to pass it.
    static COUNTED: Cell<usize> = const { Cell::new(0) };
}

/// Whatever the content type says, a body is read in its request's encoding. The other fails at its first bytes.
pub fn require_few_values(body: &[u8]) -> Result<(), BoxError> {
    if body.len() <= MAX_VALUES {
        return Ok(());
    }
    COUNTED.set(0);
    let _ = (serde_json::from_slice::<Counted>(body), ciborium::from_reader::<Counted, _>(body));
    if COUNTED.get() > MAX_VALUES { Err(format!("the reply has over {MAX_VALUES} values").into()) } else { Ok(()) }
}

struct Counted;

impl<'de> Deserialize<'de> for Counted {
    fn deserialize<D: Deserializer<'de>>(body: D) -> Result<Self, D::Error> {
        match COUNTED.replace(COUNTED.get() + 1) {
            ..MAX_VALUES => body.deserialize_any(Self),
            _ => Err(de::Error::custom("too many")),
        }
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?))*) => {
        $(fn $visit<E>(self $(, _: $value)?) -> Result<Self, E> { Ok(Self) })*
    };
}

impl<'de> Visitor<'de> for Counted {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    accept! { visit_unit() visit_none() visit_bool(bool) visit_str(&str) visit_bytes(&[u8]) }
    accept! { visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128) visit_f64(f64) }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(Self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self, A::Error> {
        while members.next_entry::<Self, Self>()?.is_some() {}
        Ok(Self)
    }

    /// How ciborium presents a tag.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Self, A::Error> {
        tagged.variant::<IgnoredAny>()?.1.tuple_variant(2, Self)
    }
}

#[cfg(test)]
mod tests {
    use kinesis_emulator::Encoding;
    use serde_json::json;

    use super::*;
    use crate::sdk::codec::encode;
    use crate::shapes::operation;

    #[test]
    fn the_fullest_page_passes_and_twice_as_much_does_not() {
        let record = json!({"ApproximateArrivalTimestamp": 1.5, "Data": "AA==", "PartitionKey": ",".repeat(256),
                            "SequenceNumber": "1", "EncryptionType": "KMS"});
        for encoding in Encoding::ALL {
            let page =
                |count| encode(&json!({"Records": vec![&record; count]}), encoding, operation("GetRecords").output);
            assert!(require_few_values(&page(10_000)).is_ok());
            assert!(require_few_values(page(20_000).split_last().unwrap().1).is_err(), "{encoding:?}");
        }
    }
}
