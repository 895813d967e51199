// The shapes of what the server sends.

export type Point = [number, number];
/** A point that may carry a height. */
export type Place = [number, number, ...number[]];

export interface Status {
  recipe: string;
  process: number;
  building: boolean;
  town: Town | null;
  failure: Failure | null;
  changes: string | null;
  milliseconds: number;
  params: Param[];
  settings: Settings;
}

export interface Town {
  revision: number;
  accepted: boolean;
  size: Point;
  seed: string;
}

export interface Failure {
  message: string;
  hint: string | null;
  source: { file: string; line: number; lines: [number, string][] } | null;
}

export interface Param {
  name: string;
  default: number | boolean | string;
  min: number | null;
  max: number | null;
}

export interface Settings {
  seed: string | null;
  params: Record<string, string>;
}

export interface Issue {
  code: string;
  severity: "error" | "warning";
  at: Point;
  source: string | null;
  message: string;
  hint: string;
}

export interface Summary {
  stats: Record<string, number | null>;
  issues: Issue[];
  unlisted: number;
  masks: string[];
}

export interface Thing {
  kind: "junction" | "road";
  id: string;
}

export interface Probe {
  height: number;
  natural: number;
  water: number | null;
  thing: Thing | null;
}

export interface Movement {
  id: string;
  turn: string;
  radius: number | null;
  forced: boolean;
  control: string;
  yields_to: string[];
  line: Place[];
}

export interface Phase {
  seconds: number;
  green: string[];
  permitted: string[];
  yellow: string[];
  walk: string[];
}

export interface LaneEnd {
  arm: string;
  lane: number;
  kind: "drive" | "bus" | "cycle";
}

export interface JunctionView {
  junction: {
    id: string;
    kind: string;
    at: Place;
    size: number;
    min_radius: number;
    control: string;
    outline: Place[];
    arms: { name: string; rank: number; size: number }[];
    movements: Movement[];
    removed: { reason: string; radius: number | null }[];
    missing: { from: string; to: string; reason: string; size_needed: number | null }[];
    phases: Phase[];
    offset?: number;
  };
  source: string | null;
  mouths: { at: Point; direction: Point }[];
  crosswalks: { id: string; arm: string; marked: boolean }[];
  movement_ends: [LaneEnd, LaneEnd][];
  removed_ends: [LaneEnd, LaneEnd][];
  removed_lines: Point[][];
}

export interface Station {
  along: number;
  at: Point;
  road: number;
  natural: number;
  water: number | null;
}

export interface RoadView {
  road: {
    id: string;
    name: string;
    class: string;
    width: number;
    length: number;
    speed: number;
    surface: string;
    max_grade: number;
    strips?: { kind: string; width: number }[];
    speed_limits?: { start: number; end: number; speed: number }[];
    spans: { kind: string; start: number; end: number }[];
  };
  source: string | null;
  lanes: [number, number];
  outline: Point[];
  profile: Station[];
}

export type Rgb = [number, number, number];

export interface Tiling {
  size: Point;
  /** Metres along a side of the finest chunk. */
  span: number;
  quads: number;
  texels: number;
  top_level: number;
}

export interface Surface {
  /** The colour of each pack, or null if it is an image. */
  packs: (Rgb | null)[];
  tile: number;
  tint: Rgb;
  unpaved: boolean;
}

export interface Relief {
  tiling: Tiling;
  surfaces: Surface[];
  rock: Rgb;
  shallows: Rgb;
  deep_water: Rgb;
}
