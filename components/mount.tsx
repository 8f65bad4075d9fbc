import { EventEmitter } from "node:events";
import { render } from "ink";
import { Component, type ReactNode } from "react";
import { Canvas } from "../hooks/canvas.js";
import type { Surface } from "../hooks/use-surface.js";
import type { ReviewController } from "../src/review/controller.js";
import type { Snapshot } from "../src/review/kit/snapshot.js";
import { PANES } from "./layout.js";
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

/**
 * Runs Ink on in-memory streams, because the host owns the terminal and a second renderer would fight it.
 * React renders only when the host asks for a frame, and the canvas paints that frame from Ink's layout.
 */
export function mountReview(
  controller: ReviewController,
  { caretMarker, onFrame, onError }: MountOptions,
): MountedReview {
  controller.dispatch({ type: "layout", layout: PANES });
  const surface: Surface = { canvas: new Canvas(), host: { caretMarker } };
  let drawn: Snapshot | undefined;
  let frame: readonly string[] = [];
  const stdin = new EventEmitter();
  const stdout = Object.assign(new EventEmitter(), {
    // Without a width, Ink would ask the real terminal for one. The review's own box sets the width that counts.
    columns: 80,
    write(_frame: string, written?: () => void): boolean {
      written?.();
      return true;
    },
  });
  const streams = {
    stdin: stdin as NodeJS.ReadStream,
    stdout: stdout as NodeJS.WriteStream,
    stderr: stdout as NodeJS.WriteStream,
  };
  const ink = render(null, {
    ...streams,
    // In debug mode Ink starts no timers and moves no cursor.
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
        const snapshot = controller.getSnapshot();
        if (snapshot !== drawn) {
          drawn = snapshot;
          ink.rerender(
            <Boundary onError={onError}>
              <ReviewApp controller={controller} surface={surface} />
            </Boundary>,
          );
          frame = surface.canvas.paint(snapshot.size.rows, caretMarker);
        }
      } catch (error) {
        onError(error);
      }
      return frame;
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
