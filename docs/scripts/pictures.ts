// `npm run pictures`: draws demo scenes into docs/images, as stills and as one animation.
import { writeFileSync } from "node:fs";
import gifenc from "gifenc";
import { mountReview } from "../../components/mount.js";
import { playScene, type SceneName } from "../../src/demo/scenes.js";
import type { Size } from "../../src/review/kit/snapshot.js";
import { ansiPalette, tintsFor } from "../../src/text/palette.js";
import { screenshot } from "./screenshot.js";

const STILLS: [SceneName, Size, string[]?][] = [
  ["viewer", { columns: 120, rows: 28 }],
  ["file", { columns: 120, rows: 18 }],
  ["check", { columns: 120, rows: 22 }],
  ["check-diff", { columns: 120, rows: 24 }],
];

const TOUR_SIZE: Size = { columns: 88, rows: 26 };
/** Each stop is a scene, its caption, and keys that are then pressed, with a frame after each. */
const TOUR: [SceneName, string, string[]][] = [
  ["viewer", "Each revision marks what changed, and the model replies under your comments.", []],
  ["comment", "Press c to comment on any line.", [" Retry", " network", " errors", " only."]],
  ["references", "Paths are checked against your project, and Enter opens one.", ["\r"]],
  ["extent", "Approve all of it, or only a part. Nothing is written before that.", ["\x1b[B"]],
  ["check", "Afterwards you see what was measured, apart from what the model claims.", []],
  ["output", "T runs the plan's verification, and F sends a failure to the model.", []],
  ["check-diff", "Review the code with the same keys as the plan.", []],
];
const [READING_MS, TYPING_MS] = [2800, 250];
const COLORS = 63;

const image = (name: string): URL => new URL(`../images/${name}`, import.meta.url);

/** The scene's frame, and one more after each key. */
async function framesOf(scene: SceneName, size: Size, keys: readonly string[] = []): Promise<(readonly string[])[]> {
  const frames: (readonly string[])[] = [];
  for (let count = 0; count <= keys.length; count++) {
    const controller = await playScene(scene, size, keys.slice(0, count));
    controller.dispatch({ type: "theme", palette: { ...ansiPalette, tints: tintsFor("dark", true) } });
    const review = mountReview(controller, { caretMarker: "", onFrame() {}, onError: console.error });
    frames.push(review.frame());
    review.unmount();
  }
  return frames;
}

for (const [scene, size, keys] of STILLS) {
  const frame = (await framesOf(scene, size, keys)).at(-1) ?? [];
  writeFileSync(image(`${scene}.png`), (await screenshot(frame, size, 1.5)).asPng());
}

const shots: { pixels: Buffer; width: number; height: number; delay: number }[] = [];
for (const [stop, [scene, caption, keys]] of TOUR.entries()) {
  const captionRow = ansiPalette.inverse(` ${stop + 1}/${TOUR.length}  ${caption}`.padEnd(TOUR_SIZE.columns));
  for (const [index, frame] of (await framesOf(scene, TOUR_SIZE, keys)).entries()) {
    const size = { ...TOUR_SIZE, rows: TOUR_SIZE.rows + 2 };
    const { pixels, width, height } = await screenshot([captionRow, "", ...frame], size, 1);
    const isTyping = keys[index]?.startsWith(" ") && index > 0;
    shots.push({ pixels, width, height, delay: isTyping ? TYPING_MS : READING_MS });
  }
}

// All frames share one palette, so that a pixel that stays the same can be transparent, which compresses well.
const palette = gifenc.quantize(new Uint8Array(Buffer.concat(shots.map(({ pixels }) => pixels))), COLORS);
const transparentIndex = palette.length;
const gif = gifenc.GIFEncoder();
let previous: Uint8Array | undefined;
for (const { pixels, width, height, delay } of shots) {
  const current: Uint8Array = gifenc.applyPalette(new Uint8Array(pixels), palette);
  const changed = current.map((color, at) => (color === previous?.[at] ? transparentIndex : color));
  const colors = previous ? { transparent: true, transparentIndex } : { palette: [...palette, [0, 0, 0]] };
  // Disposal 1 leaves a frame in place under the next one.
  gif.writeFrame(changed, width, height, { ...colors, delay, dispose: 1 });
  previous = current;
}
gif.finish();
writeFileSync(image("tour.gif"), gif.bytes());
