//! Randomness that depends on names and positions, never on the order of work.

use glam::DVec2;
use rand_pcg::Pcg64Mcg;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A random stream. Draw from it with [`rand::RngExt`].
pub type Stream = Pcg64Mcg;

/// A node in the tree of seeds that grows from the world's seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of a stage, or of a named thing within one.
    pub fn of(self, name: &str) -> Self {
        Self(xxh3_64_with_seed(name.as_bytes(), self.0))
    }

    /// The seed of a numbered thing, such as an octave or an attempt.
    #[inline]
    pub fn nth(self, number: u64) -> Self {
        Self(xxh3_64_with_seed(&number.to_le_bytes(), self.0))
    }

    /// The seed of a point on an integer lattice.
    #[inline]
    pub fn at(self, x: i64, y: i64) -> Self {
        self.nth((x as u64) << 32 | u64::from(y as u32))
    }

    /// The seed of a place, to the nearest decimetre.
    #[inline]
    pub fn near(self, point: DVec2) -> Self {
        self.at((point.x * 10.0 + 0.5) as i64, (point.y * 10.0 + 0.5) as i64)
    }

    /// The seed of the square of `side` metres that a point is in, which a small move of the point seldom changes.
    #[inline]
    pub fn around(self, point: DVec2, side: f64) -> Self {
        /// Keeps the edges of the squares off round coordinates, where rounding error would decide.
        const OFFSET: f64 = 0.371;
        let square = point / side + OFFSET;
        self.at(square.x as i64, square.y as i64)
    }

    /// One number from -1 up to 1.
    #[inline]
    pub fn signed(self) -> f64 {
        2.0 * self.unit() - 1.0
    }

    /// One number from 0 up to 1.
    #[inline]
    pub fn unit(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// As many numbers as are wanted.
    pub fn stream(self) -> Stream {
        Stream::new(u128::from(self.nth(0).0) << 64 | u128::from(self.nth(1).0))
    }
}
