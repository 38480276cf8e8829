//! The few operations that the packed engine needs from a CPU. Each has a body in plain Rust, which is the twin that
//! an instruction set's own version must agree with.

/// 512 bits of a state or a row: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u64; 8]);

/// For each of a variable's sixteen values, the values of another that can go with it.
pub(crate) type Supports = [u16; 16];

/// A way to join two columns, place by place.
#[derive(Clone, Copy)]
pub(crate) enum Join {
    And,
    Or,
    Xor,
    /// It wraps.
    Sum,
    Least,
}

/// Holding a value of an implementing type proves that the CPU can run it.
pub(crate) trait Vector: Copy + Send + 'static {
    /// One variable's domain in each of several states: an array of at most 32.
    type Column: Copy + Default + AsRef<[u16]> + AsMut<[u16]>;

    /// Runs `work`, which should be inlined, compiled for this instruction set.
    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// A bit for each lane of `BITS` bits that has at most `count` bits set.
    #[inline(always)]
    fn at_most<const BITS: usize>(self, block: &Block, count: u32) -> u64 {
        let lane = |lane: usize| block.0[lane * BITS / 64] >> (lane * BITS % 64) & u64::MAX >> (64 - BITS);
        let excess = |lane: u64| (0..count).fold(lane, |lane, _| lane & lane.wrapping_sub(1));
        (0..512 / BITS).fold(0, |found, index| found | u64::from(excess(lane(index)) == 0) << index)
    }

    /// Whether any lane of `BITS` bits is zero.
    #[inline(always)]
    fn any_empty<const BITS: usize>(self, blocks: &[Block]) -> bool {
        // Subtracting one from each lane sets a top bit that was clear only if some lane was zero.
        let lowest = u64::MAX / (u64::MAX >> (64 - BITS));
        let words = blocks.iter().flat_map(|block| block.0);
        words.fold(0, |found, word| found | (word.wrapping_sub(lowest) & !word)) & lowest << (BITS - 1) != 0
    }

    /// The bits of `word` that `mask` selects, moved together at the low end.
    #[inline(always)]
    fn gather_bits(self, word: u64, mut mask: u64) -> u64 {
        let (mut gathered, mut next) = (0, 0);
        while mask != 0 {
            gathered |= (word >> mask.trailing_zeros() & 1) << next;
            (mask, next) = (mask & (mask - 1), next + 1);
        }
        gathered
    }

    /// The column at the start of `domains`.
    #[inline(always)]
    fn load(self, domains: &[u16]) -> Self::Column {
        let mut column = Self::Column::default();
        let width = column.as_ref().len();
        column.as_mut().copy_from_slice(&domains[..width]);
        column
    }

    /// Changes each domain. Compilers turn a simple `change` into a few vector instructions.
    #[inline(always)]
    fn map(self, mut column: Self::Column, change: impl Fn(u16) -> u16) -> Self::Column {
        column.as_mut().iter_mut().for_each(|domain| *domain = change(*domain));
        column
    }

    /// The entry at each of `indices`, which are below sixteen.
    #[inline(always)]
    fn look_up(self, table: &Supports, indices: Self::Column) -> Self::Column {
        self.map(indices, |index| table[usize::from(index % 16)])
    }

    #[inline(always)]
    fn join(self, join: Join, mut one: Self::Column, other: Self::Column) -> Self::Column {
        for (one, &other) in one.as_mut().iter_mut().zip(other.as_ref()) {
            *one = match join {
                Join::And => *one & other,
                Join::Or => *one | other,
                Join::Xor => *one ^ other,
                Join::Sum => one.wrapping_add(other),
                Join::Least => other.min(*one),
            };
        }
        one
    }

    /// A bit for each domain that is not empty.
    #[inline(always)]
    fn occupied(self, column: Self::Column) -> u32 {
        let domains = column.as_ref().iter().enumerate();
        domains.fold(0, |mask, (index, &domain)| mask | u32::from(domain != 0) << index)
    }

    /// Writes the domains that `mask` selects at the start of `room`, which is a column long, and anything after them.
    #[inline(always)]
    fn compress(self, column: Self::Column, mask: u32, room: &mut [u16]) {
        let mut next = 0;
        for (index, &domain) in column.as_ref().iter().enumerate() {
            room[next] = domain;
            next += (mask >> index & 1) as usize;
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Vector for Portable {
    type Column = [u16; 8];
}
