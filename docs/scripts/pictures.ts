// `npm run pictures`: draws demo scenes into docs/images, as stills and as one animation.
import { writeFileSync } from "node:fs";
import gifenc from "gifenc";
import { mountReview } from "../../components/mount.js";
import { playScene, type SceneName } from "../../src/cli/scenes.js";
import type { Size } from "../../src/review/view.js";
import { ansiPalette } from "../../src/text/palette.js";
import { screenshot } from "./screenshot.js";

const STILLS: [SceneName, Size][] = [
  ["viewer", { columns: 120, rows: 28 }],
  ["file", { columns: 130, rows: 20 }],
  ["check", { columns: 130, rows: 20 }],
];

const TOUR_SIZE: Size = { columns: 88, rows: 24 };
/** Each stop is a scene, its caption, and keys that are then pressed, with a frame after each. */
const TOUR: [SceneName, string, string[]][] = [
  ["references", "Read the plan. The files that it names are checked.", []],
  ["file", "Enter opens a cited file.", []],
  ["comment", "c comments on a step, right under it.", [" Retry", " network", " errors", " only."]],
  ["viewer", "The next revision marks what changed, and the model replies in place.", ["]", "]", "]"]],
  ["confirm", "Approve one exact revision, in two steps.", ["\x1b[C"]],
  ["check", "Afterwards, /plan check holds the work against the plan.", []],
];
const [READING_MS, KEY_MS] = [2600, 500];

const image = (name: string): URL => new URL(`../images/${name}`, import.meta.url);

/** The scene's frame, and one more after each key. */
async function framesOf(scene: SceneName, size: Size, keys: readonly string[] = []): Promise<(readonly string[])[]> {
  const frames: (readonly string[])[] = [];
  for (let count = 0; count <= keys.length; count++) {
    const controller = await playScene(scene, size, keys.slice(0, count));
    controller.dispatch({ type: "theme", palette: ansiPalette });
    const review = mountReview(controller, { caretMarker: "", onFrame() {}, onError: console.error });
    frames.push(review.frame());
    review.unmount();
  }
  return frames;
}

for (const [scene, size] of STILLS) {
  const [frame = []] = await framesOf(scene, size);
  writeFileSync(image(`${scene}.png`), (await screenshot(frame, size, 2)).asPng());
}

const gif = gifenc.GIFEncoder();
for (const [scene, caption, keys] of TOUR) {
  const frames = await framesOf(scene, TOUR_SIZE, keys);
  const captionRow = ansiPalette.inverse(` ${caption}`.padEnd(TOUR_SIZE.columns));
  for (const [index, frame] of frames.entries()) {
    const size = { ...TOUR_SIZE, rows: TOUR_SIZE.rows + 2 };
    const { pixels, width, height } = await screenshot([captionRow, "", ...frame], size, 1);
    const rgba = new Uint8Array(pixels);
    const palette = gifenc.quantize(rgba, 64);
    const delay = index === frames.length - 1 ? READING_MS : KEY_MS;
    gif.writeFrame(gifenc.applyPalette(rgba, palette), width, height, { palette, delay });
  }
}
gif.finish();
writeFileSync(image("tour.gif"), gif.bytes());
