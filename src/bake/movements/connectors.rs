//! The curves across a junction, each built when it is first asked for.

use smallvec::SmallVec;

use crate::bake::builder::{JunctionBuilder, LanePair};
use crate::base::geometry::{Curve, Pose, PoseGap};

/// The connectors built so far, in rising order. A candidate that no curve joins has `None`.
pub(super) struct ConnectorCache<'a> {
    builder: &'a JunctionBuilder<'a>,
    mouths: SmallVec<[Pose; 6]>,
    built: Vec<(LanePair, Option<Curve>)>,
}

impl<'a> ConnectorCache<'a> {
    pub fn new(builder: &'a JunctionBuilder<'a>) -> Self {
        Self { builder, mouths: builder.mouths(), built: Vec::with_capacity(4 * builder.arms.len()) }
    }

    pub fn gap(&self, pair: LanePair) -> PoseGap {
        self.builder.gap(pair, self.mouths[pair.from], self.mouths[pair.to])
    }

    fn find(&self, pair: LanePair) -> Result<usize, usize> {
        self.built.binary_search_by_key(&pair, |(pair, _)| *pair)
    }

    pub fn line(&mut self, pair: LanePair) -> Option<&Curve> {
        let at = self.find(pair).unwrap_or_else(|at| {
            self.built.insert(
                at,
                (pair, self.builder.connector(pair, self.mouths[pair.from], self.mouths[pair.to])),
            );
            at
        });
        self.built[at].1.as_ref()
    }

    /// The tightest radius of a connector, if it has been built already.
    pub fn built_radius(&self, pair: LanePair) -> Option<f64> {
        self.find(pair).ok().map(|at| self.built[at].1.as_ref().map_or(0.0, Curve::tightest_radius))
    }

    /// The tightest radius of a connector; 0 if no curve joins its lanes.
    pub fn radius(&mut self, pair: LanePair) -> f64 {
        self.line(pair).map_or(0.0, Curve::tightest_radius)
    }
}
