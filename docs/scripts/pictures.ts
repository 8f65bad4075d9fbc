// `npm run pictures`: draws demo scenes into docs/images. It needs the font DejaVu Sans Mono.
import { writeFileSync } from "node:fs";
import { Resvg } from "@resvg/resvg-js";
import xterm, { type IBufferCell } from "@xterm/headless";
import { mountReview } from "../../components/mount.js";
import { playScene, type SceneName } from "../../src/cli/scenes.js";
import type { Size } from "../../src/review/view.js";
import { ansiPalette } from "../../src/text/palette.js";

const PICTURES: [SceneName, Size][] = [
  ["viewer", { columns: 80, rows: 24 }],
  ["split", { columns: 130, rows: 20 }],
  ["approval", { columns: 80, rows: 16 }],
  ["check", { columns: 80, rows: 24 }],
];
const [CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN] = [9, 18, 15, 12];
const [BACKGROUND, FOREGROUND] = ["#1b1d23", "#d7dae0"];
const COLORS = ["#1b1d23", "#ee7a82", "#98c379", "#e5c07b", "#6cb4f2", "#c990dc", "#5fc0cc", "#d7dae0", "#858c99"];

function drawCell(cell: IBufferCell, column: number, row: number): string {
  const [x, y] = [MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT];
  const color = COLORS[cell.getFgColor()] ?? FOREGROUND;
  const box = cell.isInverse()
    ? `<rect x="${x}" y="${y}" width="${CELL_WIDTH}" height="${CELL_HEIGHT}" fill="${color}"/>`
    : "";
  const style = `fill="${cell.isInverse() ? BACKGROUND : color}" font-weight="${cell.isBold() ? 700 : 400}"`;
  const text = [...cell.getChars().trim()].map((character) => `&#${character.codePointAt(0)};`).join("");
  return `${box}<text x="${x}" y="${y + FONT_SIZE - 1}" ${style}>${text}</text>`;
}

for (const [scene, size] of PICTURES) {
  const controller = await playScene(scene, size);
  controller.dispatch({ type: "theme", palette: ansiPalette });
  const review = mountReview(controller, { caretMarker: "", onFrame() {}, onError: console.error });
  const screen = new xterm.Terminal({ cols: size.columns, rows: size.rows, allowProposedApi: true });
  await new Promise<void>((resolve) => screen.write(review.frame().join("\r\n"), resolve));
  review.unmount();

  const cells = Array.from({ length: size.rows * size.columns }, (_, index) => {
    const [row, column] = [Math.floor(index / size.columns), index % size.columns];
    const cell = screen.buffer.active.getLine(row)?.getCell(column);
    return cell ? drawCell(cell, column, row) : "";
  });
  const [width, height] = [size.columns * CELL_WIDTH + 2 * MARGIN, size.rows * CELL_HEIGHT + 2 * MARGIN];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="DejaVu Sans Mono" font-size="${FONT_SIZE}">
    <rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>${cells.join("")}</svg>`;
  const png = new Resvg(svg, { fitTo: { mode: "zoom", value: 2 } }).render().asPng();
  writeFileSync(new URL(`../images/${scene}.png`, import.meta.url), png);
}
