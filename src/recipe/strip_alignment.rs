//! Gives the sections of one road the same list of strips, so that each strip can be followed along it.

use super::{Direction, LaneKind, LaneSection, LaneSpec};

/// What a strip has to share with another to continue it.
type StripKey = (LaneKind, bool);

fn key(strip: &LaneSpec) -> StripKey {
    (strip.kind, strip.is_pocket)
}

impl LaneSection {
    /// The same sections, each with every strip that any of them has. One that it lacks has no width. Strips are
    /// matched from the middle outwards, so lanes open and close at the kerb.
    pub fn aligned(sections: &[&Self]) -> Vec<Self> {
        let slots = Direction::BOTH.map(|direction| {
            let keys = |section: &&Self| section.outwards(direction).iter().map(key).collect::<Vec<_>>();
            sections.iter().map(keys).fold(Vec::new(), |slots, keys| common_supersequence(&slots, &keys))
        });
        let align = |section: &&Self| {
            let [forward, backward] = Direction::BOTH.map(|direction| {
                let (side, own) = (section.drive().side_of(direction), section.outwards(direction));
                let mut border = section.centre_line();
                let mut own = own.into_iter().peekable();
                let fill = |&(kind, is_pocket): &StripKey| {
                    let absent =
                        LaneSpec { kind, direction, width: 0.0, offset: border, is_pocket, number: 0 };
                    let strip = own.next_if(|strip| key(strip) == (kind, is_pocket)).unwrap_or(absent);
                    border = strip.border(side);
                    strip
                };
                slots[direction as usize].iter().map(fill).collect::<Vec<_>>()
            });
            Self::of_halves(section.drive(), forward, backward)
        };
        sections.iter().map(align).collect()
    }
}

/// The shortest list that holds two others in their order, by dynamic programming.
fn common_supersequence(first: &[StripKey], second: &[StripKey]) -> Vec<StripKey> {
    // How many keys the two lists share from each pair of places on.
    let mut shared = vec![vec![0; second.len() + 1]; first.len() + 1];
    for (i, j) in (0..first.len()).rev().flat_map(|i| (0..second.len()).rev().map(move |j| (i, j))) {
        shared[i][j] = if first[i] == second[j] {
            shared[i + 1][j + 1] + 1
        } else {
            shared[i + 1][j].max(shared[i][j + 1])
        };
    }
    // Where either could come next, this keeps the median innermost and the motor lanes side by side.
    let order = |(kind, is_pocket): StripKey| (kind != LaneKind::Median, !is_pocket, kind as u8);
    let (mut merged, mut i, mut j) = (Vec::new(), 0, 0);
    while i < first.len() && j < second.len() {
        let takes_first = (shared[i][j + 1], order(first[i])) <= (shared[i + 1][j], order(second[j]));
        let is_same = first[i] == second[j];
        merged.push(if takes_first { first[i] } else { second[j] });
        (i, j) = (i + usize::from(is_same || takes_first), j + usize::from(is_same || !takes_first));
    }
    [&merged, &first[i..], &second[j..]].concat()
}
