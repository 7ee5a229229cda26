//! Sequence numbers, in the 186-bit layout observed on AWS. In hexadecimal digits:
//!
//! `2` · shard epoch (9) · last digit of the shard (1) · counter (16) · gap (2) · second (9) · shard (8) · `2`

use ruint::aliases::U192;

use super::decimal::{self, DIGITS};
use super::shard::ShardId;
use crate::wire::writer::{Plain, Scalar, Writer};

const VERSION: u64 = 2;
const SECONDS_MASK: u64 = (1 << 36) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SequenceNumber {
    pub shard: ShardId,
    /// When the shard was made, in epoch seconds.
    pub shard_epoch: i64,
    pub counter: u64,
    /// Marks the gap after record `counter`, where a subscription continues.
    pub in_gap: bool,
    /// When the number was issued, in epoch seconds.
    pub second: i64,
}

impl SequenceNumber {
    /// The counter of a shard's `StartingSequenceNumber`.
    pub const START: u64 = 0;
    /// The counter of its `EndingSequenceNumber`.
    pub const END: u64 = i64::MAX as u64;

    pub fn parse(decimal: &str) -> Option<Self> {
        let number = U192::from_str_radix(decimal, 10).ok()?;
        let bits = |offset: usize| (number >> offset).as_limbs()[0];
        let parsed = Self {
            shard: ShardId(bits(4) as u32),
            shard_epoch: (bits(148) & SECONDS_MASK) as i64,
            counter: bits(80),
            in_gap: bits(72) & 1 == 1,
            second: (bits(36) & SECONDS_MASK) as i64,
        };
        (parsed.limbs() == number.into_limbs() && parsed.counter <= Self::END).then_some(parsed)
    }

    /// The number, least significant limb first.
    fn limbs(self) -> [u64; 3] {
        let (shard, epoch, second) =
            (u64::from(self.shard.0), self.shard_epoch as u64 & SECONDS_MASK, self.second as u64 & SECONDS_MASK);
        [
            second << 36 | shard << 4 | VERSION,
            self.counter << 16 | u64::from(self.in_gap) << 8 | second >> 28,
            VERSION << 56 | epoch << 20 | (shard & 0xf) << 16 | self.counter >> 48,
        ]
    }

    /// The leading version digit makes every number exactly this long.
    pub fn digits(self) -> [u8; DIGITS] {
        decimal::digits(self.limbs())
    }
}

impl Scalar for SequenceNumber {
    fn write(self, out: &mut Writer) {
        Plain(&self.digits()).write(out);
    }
}

/// Prints the numbers of a page or a batch, most of which are one count on from their shard's last.
#[derive(Default)]
pub struct Printer([Option<(SequenceNumber, [u8; DIGITS])>; 8]);

impl Printer {
    #[inline]
    pub fn print(&mut self, number: SequenceNumber) -> Plain<'_> {
        const ONE_COUNT: &[u8; DIGITS] = b"00000000000000000000000000000001208925819614629174706176";
        let slot = &mut self.0[number.shard.0 as usize % self.0.len()];
        let digits = match slot {
            Some((last, digits)) if number == (SequenceNumber { counter: last.counter + 1, ..*last }) => {
                decimal::add(digits, ONE_COUNT)
            }
            _ => number.digits(),
        };
        Plain(&slot.insert((number, digits)).1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The start of shard 3 of a stream recorded on AWS by cloud-custodian in 2024.
    const RECORDED: &str = "49654408065108070091940086340444074291081860313629327410";

    #[test]
    fn a_number_from_aws_parses_and_prints_back() {
        let number = SequenceNumber::parse(RECORDED).unwrap();
        let second = 0x0_66a8_cb11;
        assert_eq!(
            number,
            SequenceNumber { shard: ShardId(3), shard_epoch: second, counter: 0, in_gap: false, second }
        );
        assert_eq!(number.digits(), RECORDED.as_bytes());
    }

    #[test]
    fn a_page_has_the_digits_that_each_number_has_alone() {
        let (first, mut printer) = (SequenceNumber::parse(RECORDED).unwrap(), Printer::default());
        for index in (0..3000).filter(|index| index % 7 != 0) {
            let (shard, second) = (ShardId([0, 1, 8][index % 3]), first.second + index as i64 / 100);
            let number = SequenceNumber { shard, counter: index as u64 / 3, second, ..first };
            assert_eq!(printer.print(number).0, number.digits());
        }
    }

    #[test]
    fn numbers_outside_the_layout_do_not_parse() {
        for text in ["0", "5", &RECORDED[1..], &format!("{RECORDED}0"), &"9".repeat(129)] {
            assert_eq!(SequenceNumber::parse(text), None, "{text}");
        }
    }
}
