//! A register of small domains, with operators that work on each.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not};

use super::simd::{Join, Vector};

#[derive(Clone, Copy)]
pub(super) struct Domains<V: Vector>(pub V, pub V::Column);

impl<V: Vector> Domains<V> {
    pub const WIDTH: usize = size_of::<V::Column>() / size_of::<u16>();

    #[inline(always)]
    pub fn splat(vector: V, domain: u16) -> Self {
        let mut column = V::Column::default();
        column.as_mut().fill(domain);
        Self(vector, column)
    }

    #[inline(always)]
    pub fn load(vector: V, domains: &[u16]) -> Self {
        Self(vector, vector.load(domains))
    }

    #[inline(always)]
    pub fn without_lowest(self) -> Self {
        self & (self + Self::splat(self.0, u16::MAX))
    }

    /// All bits where a domain is empty, and none elsewhere.
    #[inline(always)]
    pub fn where_empty(self) -> Self {
        Self(self.0, self.0.join(Join::Least, self.1, Self::splat(self.0, 1).1))
            + Self::splat(self.0, u16::MAX)
    }

    /// A bit for each domain that is not empty.
    #[inline(always)]
    pub fn occupied(self) -> u32 {
        self.0.occupied(self.1)
    }

    #[inline(always)]
    pub fn sum(self) -> u16 {
        self.1.as_ref().iter().fold(0, |sum, &number| sum.wrapping_add(number))
    }
}

macro_rules! operator {
    ($($name:ident $method:ident $join:ident),*) => {$(
        impl<V: Vector> $name for Domains<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.join(Join::$join, self.1, other.1))
            }
        }
    )*};
}
operator!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Add add Sum);

impl<V: Vector> Not for Domains<V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(self.0, u16::MAX)
    }
}
