//! The lanes of a road where it has a turn pocket or a splitter island.

use super::{Direction, LaneKind, LaneSection, LaneSpec};

/// Metres across a pocket, unless the lane beside it is narrower.
const POCKET_WIDTH: f64 = 3.0;

impl LaneSection {
    /// The same strips, moved apart round a median, which they must not have already.
    pub fn with_median(&self, width: f64) -> Self {
        let [forward, mut backward] = Direction::BOTH.map(|half| {
            let shift = self.drive().side_of(half).sign() * width / 2.0;
            let strips = self.outwards(half).into_iter();
            strips.map(|strip| LaneSpec { offset: strip.offset + shift, ..strip }).collect::<Vec<_>>()
        });
        let (kind, direction, offset) = (LaneKind::Median, Direction::Backward, self.centre_line());
        backward.insert(0, LaneSpec { kind, direction, width, offset, is_pocket: false, number: 0 });
        Self::of_halves(self.drive(), forward, backward)
    }

    /// The same strips, with a pocket inside the lanes of one direction. It is taken out of the median, and both
    /// halves of the road move outwards by any width that the median lacks. A one-way road widens on its inner side.
    pub fn with_pocket(&self, direction: Direction) -> Self {
        let (outwards, median) =
            (self.drive().side_of(direction).sign(), self.median().map_or(0.0, |it| it.width));
        let mut width =
            self.driving_lanes(direction).last().map_or(POCKET_WIDTH, |lane| lane.width.min(POCKET_WIDTH));
        if median - width < LaneKind::Median.min_width() {
            width = width.max(median);
        }
        let widening = (width - median).max(0.0);
        let own_shift = if self.is_one_way() { 0.0 } else { widening / 2.0 };
        let [mut forward, mut backward] = Direction::BOTH.map(|half| {
            let shift = outwards * if half == direction { own_shift } else { own_shift - widening };
            let strips = self.outwards(half).into_iter().filter(|strip| strip.kind != LaneKind::Median);
            strips.map(|strip| LaneSpec { offset: strip.offset + shift, ..strip }).collect::<Vec<_>>()
        });
        let offset = self.divider() + outwards * (median / 2.0 + own_shift - width / 2.0);
        let pocket = LaneSpec { kind: LaneKind::Drive, direction, width, offset, is_pocket: true, number: 0 };
        (if direction == Direction::Forward { &mut forward } else { &mut backward }).insert(0, pocket);
        if let Some(&wide) = self.median().filter(|_| median > width) {
            backward.insert(
                0,
                LaneSpec { width: median - width, offset: wide.offset - outwards * width / 2.0, ..wide },
            );
        }
        Self::of_halves(self.drive(), forward, backward)
    }
}
