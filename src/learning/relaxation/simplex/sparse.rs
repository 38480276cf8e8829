//! A vector that knows where it is not zero.

/// A smaller value is what rounding has left of a zero.
pub(super) const NEGLIGIBLE: f64 = 1e-12;
/// Stands for a sum that has cancelled, so that its place is not listed twice.
const CANCELLED: f64 = 1e-100;

#[derive(Clone, Default)]
pub(super) struct Sparse {
    values: Vec<f64>,
    places: Vec<u32>,
}

impl Sparse {
    /// Makes it zero, with room for `length` values.
    pub fn reset(&mut self, length: usize) {
        for place in self.places.drain(..) {
            self.values[place as usize] = 0.0;
        }
        self.values.resize(length.max(self.values.len()), 0.0);
    }

    #[inline(always)]
    pub fn add(&mut self, place: u32, amount: f64) {
        let value = &mut self.values[place as usize];
        if *value == 0.0 {
            self.places.push(place);
        }
        let sum = *value + amount;
        *value = if sum == 0.0 { CANCELLED } else { sum };
    }

    pub fn get(&self, place: usize) -> f64 {
        self.values[place]
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> {
        self.places.iter().map(|&place| (place as usize, self.values[place as usize]))
    }
}
