import type { Layout, PaneId, Rooms, Size } from "./kit/layout.js";
import { memo } from "./kit/memo.js";
import type { Screen } from "./kit/screen.js";
import type { Pane, Panes } from "./kit/snapshot.js";

type Shown = Partial<Record<PaneId, Screen>>;

interface Setting {
  readonly layout: Layout;
  readonly body: Size;
  readonly hasSidePane: boolean;
}

/** The open screens, the pane that each of them is in, and which one has the focus. */
export class ScreenStack {
  readonly screens: Screen[] = [];
  backdrop: Screen | undefined;
  /** A second pane that stays open while the focus is in the main one. */
  private parked: Screen | undefined;
  private readonly fitsOutline = memo(
    (layout: Layout, body: Size) => layout.arrange(body, { main: true, outline: true }).outline !== undefined,
  );
  /** A screen asks for its room many times for each key, and the same panes are nearly always open. */
  private readonly roomsOf = memo((layout: Layout, body: Size, ids: string, secondRows: number | undefined) =>
    layout.arrange(body, { ...Object.fromEntries(ids.split(",").map((id) => [id, true])), secondRows }),
  );

  constructor(private readonly setting: () => Setting) {}

  /** The screen that gets the keys. */
  get active(): Screen | undefined {
    const top = this.screens.at(-1);
    if (!top || top !== this.parked) return top;
    const { shown, rooms } = this.arranged(top);
    return rooms.main ? shown.main : top;
  }

  /** The screen that Tab would move the focus to. */
  get otherPane(): Screen | undefined {
    const { active } = this;
    if (!active || active.isTyping) return undefined;
    const { shown, rooms } = this.arranged(active);
    if (shown.dialog || !rooms.main || !this.screens.includes(shown.main as Screen)) return undefined;
    if (active !== shown.main) return shown.main;
    return (rooms.second && shown.second) || (rooms.outline && shown.outline);
  }

  /** The screen that is on show in a pane. */
  screenIn(pane: PaneId): Screen | undefined {
    const top = this.screens.at(-1);
    const arranged = top && this.arranged(top);
    return arranged && (pane === "inline" || arranged.rooms[pane]) ? arranged.shown[pane] : undefined;
  }

  /** The second pane that is open beside a main screen, with or without the focus. */
  get second(): Screen | undefined {
    const top = this.screens.at(-1);
    return top && top.place !== "main" && top.place !== "dialog" && top.place !== "inline" ? top : undefined;
  }

  /** Moves the focus to `otherPane`. The outline is on the stack only while it has the focus. */
  focus(screen: Screen): void {
    const top = this.screens.at(-1);
    this.parked = undefined;
    if (!this.screens.includes(screen)) this.screens.push(screen);
    else if (top && screen !== top && this.placeOf(top) === "outline") this.screens.pop()?.leave?.();
    else if (screen !== top) this.parked = top;
  }

  /** Takes a screen and those above it off the stack, and returns them, topmost first. */
  removeFrom(index: number): Screen[] {
    const removed = this.screens.splice(index).reverse();
    if (removed.includes(this.parked as Screen)) this.parked = undefined;
    return removed;
  }

  placeOf({ place }: Pick<Screen, "place">): PaneId {
    if (place === "inline" && !this.setting().layout.inline) return "dialog";
    if (place !== "outline") return place;
    const { layout, body, hasSidePane } = this.setting();
    return hasSidePane && this.fitsOutline(layout, body) ? place : "second";
  }

  roomOf(screen: Screen): Size {
    const { layout, body } = this.setting();
    const { shown, rooms } = this.arranged(screen);
    const whole = (each: Screen): Size => rooms[this.placeOf(each)] ?? rooms.main ?? body;
    const field = shown.inline?.inline;
    if (!field || !layout.inline) return whole(screen);
    if (screen === shown.inline) return layout.inline.room(whole(field.within));
    const room = whole(screen);
    return screen === field.within ? { ...room, rows: room.rows - layout.inline.frameRows - field.rows() } : room;
  }

  panes(): Panes {
    const { active } = this;
    if (!active) return {};
    const { shown, rooms } = this.arranged(active);
    const panes: Partial<Record<PaneId, Pane>> = {};
    for (const [id, screen] of Object.entries(shown) as [PaneId, Screen][]) {
      const room = id === "inline" ? this.roomOf(screen) : rooms[id];
      const hasField = shown.inline?.inline?.within === screen;
      if (room) panes[id] = { ...screen.view(), id, room, hasFocus: screen === active, hasField };
    }
    return panes;
  }

  /** The screens that are shown together with this one: a main screen, and those above it up to the next main one. */
  private arranged(screen: Screen): { shown: Shown; rooms: Rooms } {
    const { layout, body } = this.setting();
    const all = this.backdrop ? [this.backdrop, ...this.screens] : [...this.screens];
    // The outline is drawn without being on the stack, and a new screen may ask before it is pushed.
    if (!all.includes(screen) && this.placeOf(screen) !== "outline") all.push(screen);
    const index = all.includes(screen) ? all.indexOf(screen) : all.length - 1;
    const first = all.findLastIndex(({ place }, at) => place === "main" && at <= index);
    const next = all.findIndex(({ place }, at) => place === "main" && at > index);

    const shown: Shown = {};
    for (const each of all.slice(Math.max(0, first), next === -1 ? undefined : next)) shown[this.placeOf(each)] = each;
    const outline = this.placeOf({ place: "outline" }) === "outline" && shown.main?.outline;
    if (outline) shown.outline ??= outline;
    return { shown, rooms: this.roomsOf(layout, body, Object.keys(shown).join(), shown.second?.mostRows) };
  }
}
