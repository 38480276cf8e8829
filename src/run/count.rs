//! A number of solutions, which may be far larger than any machine integer.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Mul};
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::error::{Error, ErrorKind};

/// An exact number of solutions. It compares with a `u128`, and prints and parses as decimal digits.
///
/// ```
/// let mut model = ferz::Model::new();
/// model.int_vars("digit", 40, 0..10);
/// let count = model.solver()?.count().finished()?;
/// assert_eq!(count.to_string(), format!("1{}", "0".repeat(40)));
/// assert!(count > u128::MAX && count.to_u128().is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(BigUint);

impl Count {
    /// A count has at most this many bits, or about 1.26 million digits. A longer one would take minutes to print.
    pub const MAX_BITS: u64 = 1 << 22;

    /// The same number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }

    /// The nearest floating-point number, which is infinite past about 10³⁰⁸.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::INFINITY)
    }

    pub(crate) fn nearest(estimate: f64) -> Self {
        Self(BigUint::from_f64(estimate.round().min(f64::MAX)).unwrap_or_default())
    }

    pub(crate) fn bits(&self) -> u64 {
        self.0.bits()
    }

    /// This as a fraction of `whole`, however large the two are.
    pub fn share_of(&self, whole: &Self) -> f64 {
        let excess = whole.bits().saturating_sub(512);
        Self(&self.0 >> excess).to_f64() / Self(&whole.0 >> excess).to_f64()
    }

    /// Any smaller number, each as likely.
    pub(crate) fn random_below(&self, random: &mut fastrand::Rng) -> Self {
        let words = self.bits().div_ceil(32);
        loop {
            let draw =
                BigUint::new((0..words).map(|_| random.u32(..)).collect()) >> (32 * words - self.bits());
            if draw < self.0 {
                return Self(draw);
            }
        }
    }

    pub(crate) fn divided_by(&self, factor: &Self) -> Self {
        Self(&self.0 / &factor.0)
    }

    pub(crate) fn div_ceil(&self, divisor: usize) -> Self {
        Self((&self.0 + (divisor - 1)) / divisor)
    }
}

impl From<u128> for Count {
    fn from(count: u128) -> Self {
        Self(count.into())
    }
}

impl From<BigUint> for Count {
    fn from(count: BigUint) -> Self {
        Self(count)
    }
}

impl From<Count> for BigUint {
    fn from(count: Count) -> Self {
        count.0
    }
}

impl PartialEq<u128> for Count {
    fn eq(&self, other: &u128) -> bool {
        self.to_u128() == Some(*other)
    }
}

impl PartialOrd<u128> for Count {
    fn partial_cmp(&self, other: &u128) -> Option<Ordering> {
        Some(self.to_u128().map_or(Ordering::Greater, |own| own.cmp(other)))
    }
}

impl AddAssign<&Self> for Count {
    fn add_assign(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

impl<T: Into<Self>> Add<T> for Count {
    type Output = Self;

    fn add(self, other: T) -> Self {
        Self(self.0 + other.into().0)
    }
}

impl<T: Into<Self>> Mul<T> for Count {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        Self(self.0 * other.into().0)
    }
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl FromStr for Count {
    type Err = Error;

    fn from_str(digits: &str) -> Result<Self, Error> {
        // A digit holds more than three bits.
        if digits.len() as u64 > Self::MAX_BITS / 3 {
            return Err(Error::new(ErrorKind::Overflow, "the count has too many digits"));
        }
        digits.parse().map(Self).map_err(|_| Error::new(ErrorKind::Malformed, "a count is made of digits"))
    }
}
