//! The `section` key: the strips of a road, as a recipe lists them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Drive, LaneCount, LaneKind, LaneSection, LaneWidth, Margin, StripWidth};
use crate::base::{Failure, Result, limits};

/// The strips across a road. Each side lists its own from the middle outwards, so it serves both driving sides.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// Metres across a raised median. Default 0.
    pub median: Option<Margin>,
    /// The side whose traffic runs along the path.
    pub forward: Vec<Strip>,
    /// The other side. Default: the same as `forward`. With no `drive` or `bus` strip, the road is one-way.
    pub backward: Option<Vec<Strip>>,
}

/// One strip of a section: its kind, or `{ kind, metres }`.
#[derive(Clone, Copy, Debug, PartialEq, JsonSchema)]
#[schemars(untagged)]
pub enum Strip {
    /// With the usual width of its kind.
    Usual(LaneKind),
    /// With a width of its own.
    Sized(LaneKind, StripWidth),
}

impl Strip {
    fn kind(self) -> LaneKind {
        let (Self::Usual(kind) | Self::Sized(kind, _)) = self;
        kind
    }
}

/// The keys that say what lies across a road. `None` leaves a key as it is.
#[derive(Clone, Copy)]
pub(super) struct SectionKeys<'a> {
    section: Option<&'a Section>,
    lanes: Option<[u8; 2]>,
    lane_width: Option<f64>,
    sidewalk: Option<f64>,
}

/// The strips of a class, while its keys are being resolved.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct SectionValues {
    /// Forward and backward. Unused once there is a `section`.
    #[serde(default)]
    lanes: [u8; 2],
    lane_width: f64,
    sidewalk: f64,
    section: Option<Section>,
}

impl<'a> SectionKeys<'a> {
    pub fn new(
        section: &'a Option<Section>,
        lanes: Option<(LaneCount, LaneCount)>,
        lane_width: Option<LaneWidth>,
        sidewalk: Option<Margin>,
    ) -> Self {
        Self {
            section: section.as_ref(),
            lanes: lanes.map(|(forward, backward)| [forward.get(), backward.get()]),
            lane_width: lane_width.map(LaneWidth::get),
            sidewalk: sidewalk.map(Margin::get),
        }
    }

    /// Fails if the keys contradict one another, or list strips that no road can have.
    pub fn check(self) -> Result<()> {
        let Some(section) = self.section else { return Ok(()) };
        if self.lanes.is_some() {
            return Err(Failure::new("`lanes` and `section` contradict each other")
                .hint("list every lane in `section`, and leave `lanes` out"));
        }
        let [forward, backward] = section.sides();
        check_side("forward", forward)?;
        check_side("backward", backward)?;
        let has_motor = |strips: &[Strip]| strips.iter().any(|strip| strip.kind().is_motor());
        match section.median() {
            0.0 => Ok(()),
            _ if !has_motor(forward) || !has_motor(backward) => {
                Err(Failure::new("the `median` of `section` needs a `drive` or `bus` strip on each side")
                    .hint("leave `median` out, or use a `verge`"))
            }
            width if width < LaneKind::Median.min_width() => {
                Err(Failure::new(format!("a `median` of {width} m is too narrow for its kerbs"))
                    .hint(format!("make it at least {} m, or leave it out", LaneKind::Median.min_width())))
            }
            _ => Ok(()),
        }
    }
}

fn check_side(name: &str, strips: &[Strip]) -> Result<()> {
    use LaneKind::{Bus, Cycle, Drive, Median, Parking, Shoulder, Sidewalk, Verge};
    let fail = |what: String, hint: String| Err(Failure::new(format!("`section.{name}` {what}")).hint(hint));
    if strips.len() > limits::STRIPS {
        return Err(Failure::over_limit(
            format!("`section.{name}` has {} strips", strips.len()),
            limits::STRIPS,
        ));
    }
    let lanes = strips.iter().filter(|strip| strip.kind().is_motor()).count();
    if lanes > limits::LANES.into() {
        return Err(Failure::over_limit(format!("`section.{name}` has {lanes} lanes"), limits::LANES));
    }
    for (place, &strip) in strips.iter().enumerate() {
        let (kind, word) = (strip.kind(), strip.kind().name());
        if let Strip::Sized(_, width) = strip
            && !(kind.min_width()..=kind.max_width()).contains(&width.get())
        {
            let hint = format!("use {} to {}", kind.min_width(), kind.max_width());
            return fail(format!("has a `{word}` strip {} m wide", width.get()), hint);
        }
        let may_follow = |inner: LaneKind| match kind {
            Drive => inner == Drive,
            Bus => inner.is_motor(),
            Parking | Shoulder => !inner.is_raised(),
            Cycle => !matches!(inner, Cycle | Sidewalk),
            Sidewalk => inner != Sidewalk,
            Verge | Median => true,
        };
        match strips[..place].iter().map(|inner| inner.kind()).find(|&inner| !may_follow(inner)) {
            _ if kind == Median => {
                return fail("lists a median".into(), "give its width as `median`, beside `forward`".into());
            }
            Some(inner) if inner == kind => {
                return fail(format!("has two `{word}` strips"), "keep one, and make it wider".into());
            }
            Some(inner) => {
                let hint =
                    format!("strips run from the middle outwards, so put `{word}` before `{}`", inner.name());
                return fail(format!("has `{word}` outside `{}`", inner.name()), hint);
            }
            None => {}
        }
    }
    Ok(())
}

impl Section {
    fn median(&self) -> f64 {
        self.median.map_or(0.0, Margin::get)
    }

    fn sides(&self) -> [&[Strip]; 2] {
        [&self.forward, self.backward.as_ref().unwrap_or(&self.forward)]
    }

    /// The same section, after the shorthand keys of a class or road that is based on it.
    fn edited(&self, keys: SectionKeys) -> Self {
        let side = |index: usize| {
            let mut strips = self.sides()[index].to_vec();
            if let Some(count) = keys.lanes.map(|lanes| usize::from(lanes[index])) {
                let motor = strips.partition_point(|strip| strip.kind().is_motor());
                let drive = strips.partition_point(|strip| strip.kind() == LaneKind::Drive);
                // Bus lanes stay for as long as that leaves a lane for everyone else.
                let bus = (motor - drive).min(count.saturating_sub(1));
                let added = std::iter::repeat(Strip::Usual(LaneKind::Drive));
                let lanes = strips[..drive].iter().copied().chain(added).take(count - bus);
                strips = lanes.chain(strips[motor - bus..].iter().copied()).collect();
            }
            for strip in
                strips.iter_mut().filter(|strip| strip.kind().is_motor() && keys.lane_width.is_some())
            {
                *strip = Strip::Usual(strip.kind());
            }
            if let Some(width) = keys.sidewalk {
                let place = strips.iter().position(|strip| strip.kind() == LaneKind::Sidewalk);
                let place = place.map_or(strips.len()..strips.len(), |place| place..place + 1);
                strips.splice(place, (width > 0.0).then_some(Strip::Usual(LaneKind::Sidewalk)));
            }
            strips
        };
        let median = self.median.filter(|_| keys.lanes.is_none_or(|lanes| !lanes.contains(&0)));
        Self { median, forward: side(0), backward: Some(side(1)) }
    }
}

impl SectionValues {
    /// These values, with the given keys in place of their own.
    pub fn with(self, keys: SectionKeys) -> Self {
        Self {
            lanes: keys.lanes.unwrap_or(self.lanes),
            lane_width: keys.lane_width.unwrap_or(self.lane_width),
            sidewalk: keys.sidewalk.unwrap_or(self.sidewalk),
            section: keys.section.cloned().or_else(|| Some(self.section?.edited(keys))),
        }
    }

    /// Whether the strips are listed one by one, and not by the shorthand keys alone.
    pub fn is_listed(&self) -> bool {
        self.section.is_some()
    }

    /// The strips side by side.
    pub fn laid_out(&self, drive: Drive) -> LaneSection {
        let Some(section) = &self.section else {
            return LaneSection::uniform(drive, self.lanes, self.lane_width, self.sidewalk);
        };
        let sized = |strip: &Strip| match *strip {
            Strip::Sized(kind, width) => (kind, width.get()),
            Strip::Usual(kind) => (kind, self.usual_width(kind)),
        };
        let [forward, mut backward] =
            section.sides().map(|strips| strips.iter().map(sized).collect::<Vec<_>>());
        if section.median() > 0.0 {
            backward.insert(0, (LaneKind::Median, section.median()));
        }
        LaneSection::new(drive, &forward, &backward)
    }

    fn usual_width(&self, kind: LaneKind) -> f64 {
        match kind {
            LaneKind::Drive | LaneKind::Bus => self.lane_width,
            LaneKind::Sidewalk if self.sidewalk > 0.0 => self.sidewalk,
            LaneKind::Cycle => 1.8,
            LaneKind::Parking => 2.2,
            LaneKind::Shoulder => 2.5,
            LaneKind::Sidewalk | LaneKind::Verge | LaneKind::Median => 2.0,
        }
    }
}
