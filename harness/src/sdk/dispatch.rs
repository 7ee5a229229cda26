//! Reaches each of the SDK's typed operations by name, through one macro over a generated list.

use aws_sdk_kinesis::error::SdkError;
use aws_sdk_kinesis::{Client, operation};
use aws_smithy_json::codec::JsonCodec;
use aws_smithy_runtime_api::client::interceptors::context::Input;
use aws_smithy_schema::codec::Codec;
use futures_util::future::BoxFuture;

use super::explain;

/// An error is the SDK's account of why it got no output.
pub type SdkVerdict = Result<(), String>;

macro_rules! dispatch {
    ($($name:literal => $module:ident::$input:ident [$($needed:ident),*],)*) => {
        /// The SDK's own input type for an operation, read from JSON.
        pub fn typed_input(operation: &str, json: &[u8]) -> Option<Input> {
            let codec = JsonCodec::default();
            let json = &mut codec.create_deserializer(json);
            match operation {
                $($name => operation::$module::$input::deserialize(json).ok().map(Input::erase),)*
                _ => None,
            }
        }

        /// Sends an operation with a stand-in input, which the interceptor replaces.
        pub fn send<'a>(client: &'a Client, operation: &str) -> BoxFuture<'a, SdkVerdict> {
            match operation {
                $($name => Box::pin(async { verdict(client.$module()$(.$needed("-"))*.send().await) }),)*
                _ => Box::pin(async { Err("the SDK has no such operation".into()) }),
            }
        }
    };
}

include!("operations.rs");

fn verdict<T, E: std::error::Error + 'static>(result: Result<T, SdkError<E>>) -> SdkVerdict {
    result.map(drop).map_err(|error| explain(&error))
}
