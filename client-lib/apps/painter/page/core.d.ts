// The types of core.js, which Emscripten makes, and of what core/painter.h exports through it.

export type Point = [number, number, number];
export interface Named { id: number; name: string }
export interface State { online: boolean; synced: boolean; unsaved: number; role: number }
export interface News { type: string; batch: number; code: string; message: string; reply: unknown }
export interface Mark { kind: string; id: number; path: string; at?: [number, number]; label?: string }
export interface Colleague extends Named { doing: string; at: number[] }
export interface Mesh extends Named { paintable: boolean; triangles: number; area: number; size: Point; texel: number; plot: number[] }
export interface Under { surface: number; mesh: number; at: Point; preset: number; paintable: boolean; barren: boolean;
  behind: boolean; texel: number[] }
export interface Lock extends Named { until: number; region: number[] }

/** Each setting's numbers, of which there are none for "none". */
export type Settings = Record<string, number[]>;

export interface Field {
  name: string;
  type: "number" | "integer" | "switch" | "choice" | "preset";
  count: number;
  low: number;
  high: number;
  optional: boolean;
  help: string;
  choices: string[];
}

/** These give a number, which may be a switch or an address. */
export interface Calls {
  room: [size: number];
  receive: [];
  take_outgoing: [];
  outgoing_size: [];
  disconnected: [];
  request: [command: string, json: string];
  upload: [];
  come_down: [surface: number];
  resize: [width: number, height: number];
  set_mode: [mode: number];
  steer: [gesture: number, x: number, y: number];
  travel: [ahead: number, right: number, up: number, seconds: number];
  frame: [kind: number, id: number];
  look_at: [x: number, y: number, z: number, distance: number];
  set_brush: [channel: number, tool: number, value: number, radius: number, strength: number, hardness: number,
    pressureSizes: boolean, pressureStrengthens: boolean];
  hover: [hovers: boolean, x: number, y: number];
  begin_stroke: [oneSurface: boolean];
  extend_stroke: [x: number, y: number, pressure: number];
  end_stroke: [];
  grip: [kind: number, id: number, handle: number, x: number, y: number];
  let_go: [];
  set_stomping: [stomp: boolean, showBounds: boolean];
  gain_context: [shadows: boolean];
  lose_context: [];
  set_looks: [preview: number, tintedChannel: number, beatsPerMinute: number];
  load_bake: [];
  subscribe: [detail: number];
  prepare: [];
  sees_grass: [];
  draw: [width: number, height: number, detail: number, time: number, elapsed: number];
  chart: [surface: number, channel: number, side: number];
  atlas: [sector: number, channel: number, x: number, z: number, texels: number, side: number];
  thumbnail: [kind: number, id: number, side: number];
}

/** These give JSON. */
export interface Questions {
  news(): News[];
  state(): State;
  fields(kind: number): Field[];
  names(kind: number): Named[];
  settings(kind: number, id: number): Settings | null;
  meshes(sector: number): Mesh[];
  team(): { colleagues: Colleague[]; locks: Lock[] };
  content(surface: number): string;
  camera(): { eye: Point; pivot: Point; ground: number; distance: number };
  under(): Under | null;
  drag(x: number, y: number): { point?: Point; scale?: Point } | null;
  marks(volumes: boolean, kind: number, selected: number): Mark[];
  region_mark(x0: number, z0: number, x1: number, z1: number): Mark[];
  stomp_counters(): Record<string, number>;
}

export interface Core {
  HEAPU8: Uint8Array;
  ccall(name: string, gives: "number", types: string[], values: unknown[]): number;
  ccall(name: string, gives: "string", types: string[], values: unknown[]): string;
  GL: { registerContext(context: WebGL2RenderingContext, options: object): number;
    makeContextCurrent(handle: number): void };
}

export default function load(): Promise<Core>;
