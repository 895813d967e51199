//! What one movement is shown in one phase.

use crate::bake::{MovementIndex, SignalPhase};

/// What a phase tells a movement to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Light {
    Green,
    Permitted,
    Yellow,
    Red,
}

impl Light {
    /// The lamp that is lit, which is green for a permitted movement too.
    pub fn colour(self) -> Self {
        if self == Self::Permitted { Self::Green } else { self }
    }

    /// Its name in files and messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Green => "green",
            Self::Permitted => "permitted",
            Self::Yellow => "yellow",
            Self::Red => "red",
        }
    }
}

impl SignalPhase {
    /// What it tells that movement to do.
    #[inline]
    pub fn light(&self, movement: MovementIndex) -> Light {
        let lists =
            [(&self.green, Light::Green), (&self.permitted, Light::Permitted), (&self.yellow, Light::Yellow)];
        lists.into_iter().find(|(list, _)| list.contains(&movement)).map_or(Light::Red, |(_, light)| light)
    }
}
