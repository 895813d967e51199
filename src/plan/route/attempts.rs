//! The searches that are tried for a span, one after another.

/// One try at a span. Most need only the first; later ones look further and ask less.
#[derive(Clone, Copy)]
pub(super) struct SearchAttempt {
    /// How far round the waypoints to look, as a share of the distance between them.
    pub margin: f64,
    /// Detours up to this many times the estimate are considered.
    pub detour: f64,
    /// Metres between junctions, beyond their own size.
    pub junction_spacing: f64,
    /// Metres that the road may stray from the height of the ground. Grading also anticipates the ground, so the cut or fill
    /// that is built is about half as deep.
    pub max_height_error: f64,
    pub heuristic_weight: f64,
    pub beam_width: u32,
    pub max_expansions: usize,
    /// Whether a place that a road serves may also be reached in other ways.
    pub is_last_resort: bool,
    /// Whether the heuristic knows where roads cannot be crossed on its grid.
    pub sees_barriers: bool,
    /// Metres between the samples of that grid, if they do not follow from the distance.
    pub cell: Option<f64>,
}

/// How hard to look for a way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SearchEffort {
    /// Without the last resort, and without finding out why there is none.
    Quick,
    Thorough,
}

const ATTEMPTS: [SearchAttempt; 3] = [
    SearchAttempt {
        margin: 0.6,
        detour: 1.15,
        junction_spacing: 28.0,
        max_height_error: 15.0,
        heuristic_weight: 1.15,
        beam_width: 40,
        max_expansions: 40_000,
        is_last_resort: false,
        sees_barriers: false,
        cell: None,
    },
    SearchAttempt {
        margin: 1.5,
        detour: 2.0,
        junction_spacing: 20.0,
        max_height_error: 24.0,
        heuristic_weight: 1.5,
        beam_width: 40,
        max_expansions: 100_000,
        is_last_resort: false,
        sees_barriers: false,
        cell: None,
    },
    SearchAttempt {
        margin: 6.0,
        detour: f64::INFINITY,
        junction_spacing: 6.0,
        max_height_error: 30.0,
        heuristic_weight: 2.5,
        beam_width: 100,
        max_expansions: 250_000,
        is_last_resort: true,
        sees_barriers: false,
        cell: None,
    },
];

/// The search for the anchors of a long span, of which only the grid is made.
pub(super) const ANCHOR_ATTEMPT: SearchAttempt =
    SearchAttempt { detour: 1.0, cell: Some(20.0), ..ATTEMPTS[0] };
/// The search between two anchors.
pub(super) const PART_ATTEMPT: SearchAttempt = SearchAttempt { cell: Some(16.0), ..ATTEMPTS[0] };
/// The attempt that looks furthest and asks least.
pub(super) const LAST_RESORT: SearchAttempt = ATTEMPTS[ATTEMPTS.len() - 1];
/// Waypoints nearer together than this many metres are searched round as widely as if they were that far apart.
const MIN_SEARCH_SPAN: f64 = 500.0;
/// Most spans shorter than this many metres need far less, and are first tried in small.
pub(super) const MAX_SHORT_SPAN: f64 = 400.0;
/// The most expansions of such a try, for each metre that it looks round the waypoints.
const SHORT_SPAN_EXPANSIONS: f64 = 15.0;
/// The least metres round the waypoints within which any search looks.
pub(super) const MIN_MARGIN: f64 = 100.0;

impl SearchAttempt {
    /// Metres round two waypoints that far apart within which it looks.
    pub fn margin_for(&self, distance: f64) -> f64 {
        self.margin * distance.max(MIN_SEARCH_SPAN)
    }
}

/// The attempts for a span of that many metres, each with its margin in metres.
///
/// A short span has each attempt in small first. Where roads shut a place in, the early attempts would otherwise
/// flood all the open country round it before a later one finds the gap close by.
pub(super) fn attempts(distance: f64, effort: SearchEffort) -> impl Iterator<Item = (SearchAttempt, f64)> {
    let wanted =
        ATTEMPTS.into_iter().filter(move |it| effort == SearchEffort::Thorough || !it.is_last_resort);
    let margin = MIN_MARGIN.max(ATTEMPTS[0].margin * distance);
    let small = wanted.clone().filter(move |_| distance < MAX_SHORT_SPAN).map(move |attempt| {
        // Steep ground is no reason to ask less so soon.
        let max_height_error = ATTEMPTS[0].max_height_error;
        let small = SearchAttempt {
            sees_barriers: true,
            max_expansions: (SHORT_SPAN_EXPANSIONS * margin) as usize,
            max_height_error,
            ..attempt
        };
        (small, margin)
    });
    small.chain(wanted.map(move |attempt| (attempt, attempt.margin_for(distance))))
}
