//! Look-ups and compression by shuffles of sixteen bytes, which SSE4.1, AVX2, NEON and WebAssembly all have.

/// The indices of a shuffle, two bytes at a time. A byte with its top bit set gives zero.
pub(crate) type Shuffle = [u16; 8];

const fn bytes_of(index: u16) -> u16 {
    index * 0x0202 + 0x0100
}

/// For each mask of eight bits, the shuffle that moves what it selects to the front.
pub(crate) static COMPRESSIONS: [Shuffle; 256] = {
    let mut shuffles = [[0; 8]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut left, mut next) = (mask as u8, 0);
        while left != 0 {
            shuffles[mask][next] = bytes_of(left.trailing_zeros() as u16);
            (left, next) = (left & (left - 1), next + 1);
        }
        mask += 1;
    }
    shuffles
};

/// The shuffles that fetch `indices` from the first and the second half of a table of sixteen. One of the two gives zero.
#[inline(always)]
pub(crate) fn from_halves<const N: usize>(indices: [u16; N]) -> [[u16; N]; 2] {
    let first: [u16; N] = std::array::from_fn(|at| bytes_of(indices[at] & 7) | ((indices[at] & 8) * 0x1010));
    [first, std::array::from_fn(|at| first[at] ^ 0x8080)]
}
