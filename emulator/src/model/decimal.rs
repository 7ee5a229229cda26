//! Prints a sequence number. Every record has one, and long division would cost more than storing the record.

pub const DIGITS: usize = 56;
const GROUPS: usize = DIGITS / 8;
const BASE: u64 = 100_000_000;

/// The weight of each 32 bits of a number in groups of eight digits, least significant first.
const WEIGHTS: [[u64; GROUPS]; 6] = {
    let mut weights = [[0; GROUPS]; 6];
    weights[0][0] = 1;
    let mut word = 1;
    while word < weights.len() {
        let (mut group, mut carry) = (0, 0);
        while group < GROUPS {
            carry += weights[word - 1][group] << 32;
            (weights[word][group], carry, group) = (carry % BASE, carry / BASE, group + 1);
        }
        word += 1;
    }
    weights
};

/// The last 56 digits of a number, given its least significant limb first.
pub fn digits(limbs: [u64; 3]) -> [u8; DIGITS] {
    let words: [u64; 6] = std::array::from_fn(|index| limbs[index / 2] >> (index % 2 * 32) & 0xffff_ffff);
    let (mut digits, mut carry) = ([0; DIGITS], 0);
    for (group, place) in digits.as_chunks_mut().0.iter_mut().rev().enumerate() {
        carry += words.iter().zip(&WEIGHTS).map(|(word, weight)| word * weight[group]).sum::<u64>();
        (*place, carry) = (eight_digits(carry % BASE), carry / BASE);
    }
    digits
}

/// Halves the digits three times, dividing all the parts at once in lanes of one word.
fn eight_digits(group: u64) -> [u8; 8] {
    let fours = (group / 10_000) | (group % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0xf_000f_000f_000f;
    (tens | (twos - 10 * tens) << 8 | u64::from_le_bytes([b'0'; 8])).to_le_bytes()
}

/// The last 56 digits of a sum, at a fraction of the cost of printing it.
pub fn add(left: &[u8; DIGITS], right: &[u8; DIGITS]) -> [u8; DIGITS] {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let (mut sum, mut carry) = ([0; DIGITS], false);
    let operands = left.as_chunks().0.iter().zip(right.as_chunks().0);
    for (place, (left, right)) in sum.as_chunks_mut().0.iter_mut().zip(operands).rev() {
        let [left, right] = [left, right].map(|digits| u64::from_be_bytes(*digits) & (0xf * ONES));
        // With 246 added a byte carries where its digit should, and if it does not, keeps its top bit.
        let biased;
        (biased, carry) = (left + 246 * ONES).carrying_add(right, carry);
        *place = ((biased - 246 * (biased >> 7 & ONES)) | (u64::from(b'0') * ONES)).to_be_bytes();
    }
    sum
}

#[cfg(test)]
mod tests {
    use ruint::aliases::U192;

    use super::*;

    #[test]
    fn the_digits_are_those_of_long_division() {
        let mut random = fastrand::Rng::with_seed(0);
        let any = std::iter::repeat_with(|| [random.u64(..), random.u64(..), random.u64(..)]).take(10_000);
        let every_four_digits = (0..10_000).map(|four| [four * 10_001, 0, 0]);
        for limbs in any.chain(every_four_digits).chain([[u64::MAX; 3]]) {
            let expected = format!("{:0>DIGITS$}", U192::from_limbs(limbs).to_string());
            assert!(expected.as_bytes().ends_with(&digits(limbs)), "{expected}");
        }
    }

    #[test]
    fn adding_digits_is_adding_numbers() {
        let mut random = fastrand::Rng::with_seed(0);
        let mut number = || U192::from_limbs([random.u64(..), random.u64(..), random.u64(..1 << 56)]);
        let nines = U192::from(10).pow(U192::from(55)) - U192::ONE;
        for (left, right) in std::iter::repeat_with(|| (number(), number())).take(10_000).chain([(nines, U192::ONE)]) {
            let [left, right, sum] = [left, right, left + right].map(|number| digits(number.into_limbs()));
            assert_eq!(add(&left, &right), sum);
        }
    }
}
