import { EventEmitter } from "node:events";
import { render } from "ink";
import { Component, type ReactNode } from "react";
import { type Surface, SurfaceContext } from "../hooks/use-surface.js";
import type { ReviewController } from "../src/review/controller.js";
import type { Snapshot } from "../src/review/view.js";
import { ReviewApp } from "./ReviewApp.js";

export interface MountOptions {
  readonly caretMarker: string;
  /** There is a new frame, which the host did not ask for with `frame`. */
  onFrame(): void;
  /** Drawing failed. The host should close the review. */
  onError(error: unknown): void;
}

export interface MountedReview {
  /** Raw input from the terminal. */
  write(data: string): void;
  /** The rows for the controller's present state. */
  frame(): readonly string[];
  unmount(): void;
}

/** No text of a plan can start a line of Ink's frame, so this cannot be forged. */
const STAND_IN = "@";

/**
 * Runs Ink on in-memory streams, because the host owns the terminal and a second renderer would fight it.
 * In debug mode every write is one whole frame, also under CI=true.
 */
export function mountReview(
  controller: ReviewController,
  { caretMarker, onFrame, onError }: MountOptions,
): MountedReview {
  const slots = new Map<string, readonly string[]>();
  const surface: Surface = {
    caretMarker,
    standIn(id, rows) {
      slots.set(STAND_IN + id, rows);
      return STAND_IN + id;
    },
  };
  let inkFrame = "";
  let drawn: Snapshot | undefined;
  const stdin = new EventEmitter();
  const stdout = Object.assign(new EventEmitter(), {
    write(frame: string, written?: () => void): boolean {
      inkFrame = frame || inkFrame;
      written?.();
      return true;
    },
  });
  // Never narrower than a stand-in, which Ink would otherwise wrap.
  Object.defineProperty(stdout, "columns", { get: () => Math.max(20, drawn?.size.columns ?? 0) });

  const tree = (): ReactNode => (
    <Boundary onError={onError}>
      <SurfaceContext value={surface}>
        <ReviewApp controller={controller} />
      </SurfaceContext>
    </Boundary>
  );
  const streams = {
    stdin: stdin as NodeJS.ReadStream,
    stdout: stdout as NodeJS.WriteStream,
    stderr: stdout as NodeJS.WriteStream,
  };
  const ink = render(null, {
    ...streams,
    debug: true,
    patchConsole: false,
    exitOnCtrlC: false,
    isScreenReaderEnabled: false,
  });
  const stopWatching = controller.subscribe(onFrame);

  return {
    write: (data) => void stdin.emit("data", data),
    frame() {
      try {
        // The host may draw before React's own turn comes. Rendering here saves it from drawing a stale frame first.
        const snapshot = controller.getSnapshot();
        if (snapshot !== drawn) {
          drawn = snapshot;
          ink.rerender(tree());
        }
      } catch (error) {
        onError(error);
      }
      return inkFrame.split("\n").flatMap((line) => slots.get(line) ?? line);
    },
    unmount() {
      stopWatching();
      ink.unmount();
      ink.cleanup();
    },
  };
}

class Boundary extends Component<{ onError(error: unknown): void; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError(error);
  }

  override render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children;
  }
}
