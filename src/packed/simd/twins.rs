//! Compares each instruction set with plain Rust.

use std::hash::{DefaultHasher, Hasher};
use std::marker::PhantomData;

use super::vector::{Block, Join, Portable, Vector};

/// The plain bodies, on columns as wide as those of `V`.
#[derive(Clone, Copy)]
struct Twin<V>(PhantomData<V>);

impl<V: Vector> Vector for Twin<V> {
    type Column = V::Column;
}

fn compare_lanes<const BITS: usize>(fast: impl Vector, blocks: &[Block]) {
    for count in 0..4 {
        assert_eq!(fast.at_most::<BITS>(&blocks[0], count), Portable.at_most::<BITS>(&blocks[0], count));
    }
    assert_eq!(fast.any_empty::<BITS>(blocks), Portable.any_empty::<BITS>(blocks));
}

fn compare<V: Vector>(fast: V) {
    let (twin, mut hasher) = (Twin::<V>(PhantomData), DefaultHasher::new());
    let mut random = || {
        hasher.write_u8(0);
        hasher.finish()
    };
    for round in 0..5000 {
        let mut word = || (0..round % 8).fold(random(), |word, _| word & random());
        let blocks = [(); 2].map(|()| Block([(); 8].map(|()| word())));
        compare_lanes::<8>(fast, &blocks);
        compare_lanes::<16>(fast, &blocks);
        compare_lanes::<32>(fast, &blocks);
        compare_lanes::<64>(fast, &blocks);
        let (bits, mask) = (word(), word());
        assert_eq!(fast.gather_bits(bits, mask), twin.gather_bits(bits, mask));

        let table = [(); 16].map(|()| word() as u16);
        let [one, other, indices] = [u16::MAX, u16::MAX, 15].map(|mask| {
            let mut column = V::Column::default();
            column.as_mut().fill_with(|| word() as u16 & mask);
            column
        });
        assert_eq!(fast.look_up(&table, indices).as_ref(), twin.look_up(&table, indices).as_ref());
        for join in [Join::And, Join::Or, Join::Xor, Join::Sum, Join::Least] {
            assert_eq!(fast.join(join, one, other).as_ref(), twin.join(join, one, other).as_ref());
        }
        let mask = twin.occupied(other);
        assert_eq!(fast.occupied(other), mask);
        let (mut ours, mut theirs, kept) = (indices, indices, mask.count_ones() as usize);
        fast.compress(one, mask, ours.as_mut());
        twin.compress(one, mask, theirs.as_mut());
        assert_eq!(ours.as_ref()[..kept], theirs.as_ref()[..kept]);
    }
}

#[test]
fn each_instruction_set_agrees_with_its_portable_twin() {
    compare(
        super::bits128::Bits128::detect().expect("any processor that runs the tests has 128-bit vectors"),
    );
    #[cfg(target_arch = "x86_64")]
    {
        super::avx2::Avx2::detect().into_iter().for_each(compare);
        super::avx512::Avx512::detect().into_iter().for_each(compare);
    }
}
