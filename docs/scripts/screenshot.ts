import { type RenderedImage, Resvg } from "@resvg/resvg-js";
import xterm, { type IBufferCell } from "@xterm/headless";
import type { Size } from "../../src/review/kit/snapshot.js";

const [CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN] = [9, 18, 15, 12];
const COLORS = ["#1b1d23", "#ee7a82", "#98c379", "#e5c07b", "#6cb4f2", "#c990dc", "#5fc0cc", "#d7dae0", "#858c99"];
export const DARK = { background: "#1b1d23", foreground: "#d7dae0" };
export const LIGHT = { background: "#ffffff", foreground: "#24292f" };

/** Styled rows as a terminal would show them. It needs the font DejaVu Sans Mono. */
export async function screenshot(
  rows: readonly string[],
  size: Size,
  zoom: number,
  look = DARK,
): Promise<RenderedImage> {
  const screen = new xterm.Terminal({ cols: size.columns, rows: size.rows, allowProposedApi: true });
  await new Promise<void>((resolve) => screen.write(rows.join("\r\n"), resolve));
  const cells = Array.from({ length: size.rows * size.columns }, (_, index) => {
    const [row, column] = [Math.floor(index / size.columns), index % size.columns];
    const cell = screen.buffer.active.getLine(row)?.getCell(column);
    return cell ? drawCell(cell, column, row, look) : "";
  });
  const [width, height] = [size.columns * CELL_WIDTH + 2 * MARGIN, size.rows * CELL_HEIGHT + 2 * MARGIN];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="DejaVu Sans Mono" font-size="${FONT_SIZE}">
    <rect width="100%" height="100%" fill="${look.background}"/>${cells.join("")}</svg>`;
  return new Resvg(svg, { fitTo: { mode: "zoom", value: zoom } }).render();
}

function drawCell(cell: IBufferCell, column: number, row: number, look: typeof DARK): string {
  const [x, y] = [MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT];
  const color = colorOf(cell.getFgColor(), cell.isFgRGB()) ?? look.foreground;
  const background = colorOf(cell.getBgColor(), cell.isBgRGB());
  const bar = (top: number, height: number, fill = color): string =>
    `<rect x="${x}" y="${y + top}" width="${CELL_WIDTH}" height="${height}" fill="${fill}" shape-rendering="crispEdges"/>`;
  const style = [
    `fill="${cell.isInverse() ? (background ?? look.background) : color}"`,
    `font-weight="${cell.isBold() ? 700 : 400}"`,
    `font-style="${cell.isItalic() ? "oblique" : "normal"}"`,
  ];
  const text = [...cell.getChars().trim()].map((character) => `&#${character.codePointAt(0)};`).join("");
  return [
    background && bar(0, CELL_HEIGHT, background),
    cell.isInverse() && bar(0, CELL_HEIGHT),
    cell.isUnderline() && bar(CELL_HEIGHT - 2, 1),
    cell.isStrikethrough() && bar(CELL_HEIGHT / 2, 1),
    text && `<text x="${x}" y="${y + FONT_SIZE - 1}" ${style.join(" ")}>${text}</text>`,
  ]
    .filter(Boolean)
    .join("");
}

function colorOf(color: number, isTrueColor: boolean): string | undefined {
  return isTrueColor ? `#${color.toString(16).padStart(6, "0")}` : COLORS[color];
}
