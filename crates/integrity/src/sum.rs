//! The sum of segments times their weights, over the integers.

/// Little-endian words, of which four are beyond the length of a segment.
pub struct Sum(Vec<u64>);

/// `left * right + first + second`, low word first.
#[inline(always)]
fn mul_add(left: u64, right: u64, first: u64, second: u64) -> (u64, u64) {
    let sum = u128::from(left) * u128::from(right) + u128::from(first) + u128::from(second);
    (sum as u64, (sum >> 64) as u64)
}

impl Sum {
    pub fn new(segment_bytes: u64) -> Self {
        Self(vec![0; segment_bytes as usize / 8 + 4])
    }

    /// The segment is big-endian.
    pub fn add_product(&mut self, segment: &[u8], weight: u128) {
        let (low, high) = (weight as u64, (weight >> 64) as u64);
        let mut carries = [0; 2];
        for (sum, bytes) in self.0.iter_mut().zip(segment.as_chunks().0.iter().rev()) {
            let word = u64::from_be_bytes(*bytes);
            let (column, carry) = mul_add(word, low, *sum, carries[0]);
            (*sum, carries) = (column, mul_add(word, high, carry, carries[1]).into());
        }
        add(&mut self.0[segment.len() / 8..], &carries);
    }

    pub fn add(&mut self, other: &Self) {
        add(&mut self.0, &other.0);
    }

    pub fn digit(&self, index: u64) -> u128 {
        let [low, high] = self.0.as_chunks().0[index as usize];
        u128::from(high) << 64 | u128::from(low)
    }
}

fn add(words: &mut [u64], other: &[u64]) {
    let mut carry = 0;
    for (index, word) in words.iter_mut().enumerate() {
        (*word, carry) = mul_add(*word, 1, other.get(index).copied().unwrap_or(0), carry);
    }
}
