import { wrap } from "../cells.js";
import type { ColorRole, Palette } from "../palette.js";
import type { Alert, Container } from "./items.js";

/** What an item's containers put to the left of its rows. */
export interface Margin {
  readonly width: number;
  /** For the item's first row: holds the markers of the list items that start with it. */
  readonly first: string;
  readonly rest: string;
  /** For the empty row before the item. */
  readonly gap: string;
  /** Markers that did not fit beside the item, as rows to go above it. */
  readonly overflow: readonly string[];
}

export const ALERT_ROLES: Readonly<Record<Alert, ColorRole>> = {
  note: "link",
  tip: "success",
  important: "accent",
  warning: "warning",
  caution: "error",
};

const MIN_TEXT_WIDTH = 10;

export function marginOf(innermost: Container | undefined, item: number, width: number, palette: Palette): Margin {
  const room = Math.max(0, width - Math.max(MIN_TEXT_WIDTH, Math.floor(width / 3)));
  const shown: Container[] = [];
  let used = 0;
  let outer = innermost;
  // On a narrow screen the outer levels give way, so that the text keeps some room.
  for (; outer && used + outer.marker.length + 1 <= room; outer = outer.parent) {
    shown.unshift(outer);
    used += outer.marker.length + 1;
  }
  const indent = outer ? " ".repeat(room - used) : "";
  const lost: string[] = [];
  for (; outer?.firstItem === item; outer = outer.parent) lost.unshift(outer.marker.trim());

  const marker = (container: Container): string => `${palette[roleOf(container)](container.marker)} `;
  const under = (container: Container): string =>
    container.kind === "quote" ? marker(container) : " ".repeat(container.marker.length + 1);
  const draw = (opening: (container: Container) => string): string =>
    indent + shown.map((container) => (container.firstItem === item ? opening : under)(container)).join("");
  return {
    width: used + indent.length,
    first: draw(marker),
    rest: draw(under),
    gap: draw(() => "").trimEnd(),
    overflow: lost.length > 0 ? wrap(palette.bullet(lost.join(" ")), width) : [],
  };
}

function roleOf({ kind, alert, box }: Container): ColorRole {
  if (kind === "quote") return alert ? ALERT_ROLES[alert] : "quote";
  return box === "x" ? "success" : "bullet";
}
