//! The event stream of a subscription, read with the SDK's own frame decoder.

use aws_smithy_eventstream::frame::{DecodedFrame, MessageFrameDecoder};
use aws_smithy_eventstream::smithy::parse_response_headers;
use aws_smithy_types::event_stream::Message;
use bytes::BytesMut;
use http_body_util::BodyExt;
use kinesis_emulator::Encoding;

use super::census::require_few_values;
use super::{Answer, api_error, codec, explain};
use crate::history::Outcome;
use crate::shapes::event_shape;
use crate::target::{Body, BoxError};

pub struct Events {
    body: Body,
    encoding: Encoding,
    buffer: BytesMut,
    decoder: MessageFrameDecoder,
    opened: bool,
}

impl Events {
    pub(super) fn new(body: Body, encoding: Encoding) -> Self {
        Self {
            body,
            encoding,
            buffer: BytesMut::new(),
            decoder: MessageFrameDecoder::new_with_size_limits(),
            opened: false,
        }
    }

    /// The next event or error, or none at the end. It can be cancelled without losing one.
    pub async fn next(&mut self) -> Option<Answer> {
        loop {
            let event = self.next_message().await.and_then(|message| message.map(|it| self.read(&it)).transpose());
            match event {
                Ok(Some(None)) => {}
                Ok(event) => return event.flatten(),
                Err(error) => return Some(Outcome::Broken(explain(&*error)).into()),
            }
        }
    }

    async fn next_message(&mut self) -> Result<Option<Message>, BoxError> {
        loop {
            if let DecodedFrame::Complete(message) = self.decoder.decode_frame(&mut self.buffer)? {
                return Ok(Some(message));
            }
            match self.body.frame().await.transpose()? {
                Some(frame) => self.buffer.extend_from_slice(&frame.into_data().unwrap_or_default()),
                None if self.buffer.is_empty() => return Ok(None),
                None => return Err("the event stream ended inside a frame".into()),
            }
        }
    }

    /// None for a frame that is not for the consumer.
    fn read(&mut self, message: &Message) -> Result<Option<Answer>, BoxError> {
        let headers = parse_response_headers(message)?;
        require_few_values(message.payload())?;
        let is_first = !std::mem::replace(&mut self.opened, true);
        let mut wire_faults = Vec::new();
        let outcome = match (headers.message_type.as_str(), headers.smithy_type.as_str()) {
            ("event", "SubscribeToShardEvent") => {
                Outcome::Success(codec::decode(message.payload(), self.encoding, Some(event_shape()), &mut wire_faults))
            }
            ("event", _) => return Ok(None),
            (_, kind) => {
                Outcome::Error(api_error(None, Some(kind), message.payload(), self.encoding, &mut wire_faults))
            }
        };
        if is_first {
            wire_faults.push("the first frame is not `initial-response`".into());
        }
        Ok(Some(Answer { wire_faults, ..outcome.into() }))
    }
}
