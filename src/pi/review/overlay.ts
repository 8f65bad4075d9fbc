import type { Component, KeybindingsManager, TUI } from "@mariozechner/pi-tui";
import { type MountedReview, mountReview } from "../../../components/mount.js";
import { reportBug } from "../../io/bug-log.js";
import { abandonedEdits, editExternally, editFile, type LendTerminal } from "../../io/external-editor.js";
import { absolutePath } from "../../io/paths.js";
import type { Settings } from "../../io/settings-schema.js";
import { createReview, type ReviewController } from "../../review/controller.js";
import type { Outcome } from "../../review/kit/host.js";
import { MOUSE, mouseReport } from "../../text/terminal-modes.js";
import type { PiHost } from "../host/pi-host.js";
import { editorSetting, type PiMouseEvent, readsMouse, suspendPiKeys } from "../host/versions.js";
import { WholeScreen } from "../host/whole-screen.js";
import type { ScreenRequest } from "./screen-request.js";
import { paletteOf } from "./theme.js";

export { warmUp } from "./warm-up.js";

/** Shows the Ink review as a full-size overlay of Pi's own screen. */
export async function showOverlay(
  piHost: PiHost,
  settings: Settings,
  { session, host, opening, signal }: ScreenRequest,
): Promise<Outcome> {
  const { ctx } = piHost;
  let overlay: ReviewOverlay | undefined;
  const lendTerminal: LendTerminal = (use) => (overlay as ReviewOverlay).lendTerminal(use);
  const setting = (): string | undefined => editorSetting(piHost.sdk, ctx);
  const controller = createReview({
    ...settings,
    session,
    opening,
    palette: paletteOf(ctx.ui.theme),
    host: {
      ...host,
      editExternally: (text, onSaved) => editExternally(text, lendTerminal, { setting: setting(), onSaved }),
      abandonedEdits,
      editFile: (path, line) => editFile(absolutePath(ctx.cwd, path), line, lendTerminal, setting()),
    },
  });
  const close = (): void => controller.dispatch({ type: "close" });
  // Pi exits without a shutdown hook when its terminal goes away.
  const atExit = (): void => {
    close();
    overlay?.dispose();
  };
  signal.addEventListener("abort", close);
  process.on("exit", atExit);
  // Pi 0.73 exits on SIGTERM before any hook runs. This stores the drafts first, and still lets it exit.
  process.prependOnceListener("SIGTERM", close);
  try {
    const shown = ctx.ui.custom<void>(
      (tui, _theme, keybindings, done) => {
        overlay = new ReviewOverlay(piHost, controller, tui, keybindings);
        void controller.outcome.then(() => done());
        return overlay;
      },
      { overlay: true, overlayOptions: { width: "100%", maxHeight: "100%", anchor: "top-left" } },
    );
    await Promise.all([shown, controller.outcome]);
    return controller.outcome;
  } finally {
    signal.removeEventListener("abort", close);
    process.off("exit", atExit);
    process.off("SIGTERM", close);
    atExit();
  }
}

/** The bridge: Pi's keys go into Ink's stdin, and Ink's frames come out as this component's lines. */
class ReviewOverlay implements Component {
  private mounted: MountedReview | undefined;
  private size = { columns: 0, rows: 0 };
  /** Whether the last press of a button, and so the drag and release after it, is for the review. */
  private ownsGesture = false;
  /** Pi splits each terminal read into keys. They are joined again here, so that an unbracketed paste is recognised. */
  private input = "";
  private readonly resumePiKeys: () => void;
  private readonly screen: WholeScreen;
  private isPassingInput = false;

  constructor(
    private readonly host: PiHost,
    private readonly controller: ReviewController,
    private readonly tui: TUI,
    keybindings: KeybindingsManager,
  ) {
    this.fitTo(tui.terminal.columns);
    this.mounted = mountReview(controller, {
      caretMarker: host.sdk.CURSOR_MARKER,
      onFrame: () => {
        if (!this.isPassingInput) tui.requestRender();
      },
      onError: (error) =>
        controller.dispatch({
          type: "close",
          notice: `${reportBug(error, host.sdk.getAgentDir())}\nThe review could not be drawn, but the plan is safe.`,
        }),
    });
    this.setMouse(MOUSE.on);
    this.resumePiKeys = suspendPiKeys(tui, keybindings);
    const screen = {
      render: (width: number) => this.rows(width),
      handleMouse: (event: PiMouseEvent) => this.handleMouse(event),
      invalidate() {},
    };
    this.screen = new WholeScreen(tui, screen);
  }

  render(width: number): string[] {
    return this.screen.overlayRows(width);
  }

  handleInput(data: string): void {
    this.receive(data);
    this.screen.skipFrame();
  }

  /** Where Pi reads the mouse itself, this turns its events back into the reports that a terminal sends. */
  handleMouse({ type, button, x, y, alt, ctrl, wheelDelta = 0 }: PiMouseEvent): { handled: true } | undefined {
    // With Alt or Ctrl the gesture is left to Pi, so that its own text selection and links stay within reach.
    if (type === "press") this.ownsGesture = button === "left" && !alt && !ctrl;
    if (type === "wheel") this.receive(mouseReport(wheelDelta < 0 ? "wheelUp" : "wheelDown", x, y));
    else if (this.ownsGesture && type !== "move" && type !== "click") this.receive(mouseReport(type, x, y));
    else return undefined;
    return { handled: true };
  }

  /** Pi calls this when its theme changes. */
  invalidate(): void {
    if (this.host.isLive) this.controller.dispatch({ type: "theme", palette: paletteOf(this.host.ctx.ui.theme) });
  }

  dispose(): void {
    if (!this.mounted) return;
    this.controller.dispatch({ type: "close" });
    this.mounted.unmount();
    this.mounted = undefined;
    this.setMouse(MOUSE.off);
    this.resumePiKeys();
    this.screen.restore();
  }

  readonly lendTerminal: LendTerminal = async (use) => {
    this.setMouse(MOUSE.off);
    this.tui.stop();
    try {
      return await use([0, 1, 2]);
    } finally {
      this.tui.start();
      if (this.mounted) this.setMouse(MOUSE.on);
      this.tui.requestRender(true);
    }
  };

  private rows(width: number): string[] {
    this.fitTo(width);
    // Pi cuts rows to the width by its own measure, so none can be too wide for it.
    return [...(this.mounted?.frame() ?? [])];
  }

  private receive(data: string): void {
    if (this.input === "") process.nextTick(() => this.passInputOn());
    this.input += data;
  }

  private passInputOn(): void {
    const { input } = this;
    this.input = "";
    this.isPassingInput = true;
    this.mounted?.write(input);
    this.isPassingInput = false;
    this.screen.draw();
  }

  private fitTo(columns: number): void {
    const { rows } = this.tui.terminal;
    if (columns === this.size.columns && rows === this.size.rows) return;
    this.size = { columns, rows };
    this.controller.dispatch({ type: "resize", size: this.size });
  }

  private setMouse(mode: string): void {
    if (!readsMouse(this.tui)) this.tui.terminal.write(mode);
  }
}
