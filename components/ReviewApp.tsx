import { Box, type DOMElement } from "ink";
import { type ReactNode, useMemo } from "react";
import { Canvas } from "../hooks/canvas.js";
import { useInput } from "../hooks/use-input.js";
import { PaletteContext } from "../hooks/use-palette.js";
import { useReview } from "../hooks/use-review.js";
import { type Surface, SurfaceContext } from "../hooks/use-surface.js";
import type { ReviewController } from "../src/review/controller.js";
import type { Snapshot } from "../src/review/kit/snapshot.js";
import { wrap } from "../src/text/cells.js";
import { Body } from "./Body.js";
import { Footer } from "./Footer.js";
import { Header } from "./Header.js";
import { Rows } from "./Rows.js";
import { StatusLine } from "./StatusLine.js";

interface Props {
  /** It must have been given the layout `PANES`. */
  readonly controller: ReviewController;
  readonly surface?: Surface;
}

export function ReviewApp({ controller, surface: given }: Props): ReactNode {
  const surface = useMemo(() => given ?? { canvas: new Canvas() }, [given]);
  const snapshot = useReview(controller, surface.host !== undefined);
  useInput(controller, surface.canvas);

  const setRoot = (node: DOMElement | null): void => {
    surface.canvas.root = node;
  };
  return (
    <SurfaceContext value={surface}>
      <PaletteContext value={snapshot.palette}>
        {/* An absolute box gives Ink's own frame no height, so under a host Ink paints no cell at all. */}
        <Box
          ref={setRoot}
          flexDirection="column"
          width={snapshot.size.columns}
          position={surface.host ? "absolute" : "relative"}
        >
          <Screen snapshot={snapshot} />
        </Box>
      </PaletteContext>
    </SurfaceContext>
  );
}

function Screen({ snapshot }: { readonly snapshot: Snapshot }): ReactNode {
  const { panes, size, bodyHeight, notice, hints } = snapshot;
  const width = size.columns;
  const first = panes.main ?? panes.dialog ?? panes.second;
  if (!first) {
    const words = snapshot.isTooSmall ? "Too small: the review needs 20×8." : "";
    return <Rows rows={wrap(words, width)} width={width} height={size.rows} />;
  }
  // A dialog has its status in its own border.
  const { status, search } = panes.second?.hasFocus ? panes.second : first;
  return (
    <>
      <Header title={first.title} facts={first.facts} width={width} />
      <Body panes={panes} size={{ columns: width, rows: bodyHeight }} />
      <StatusLine notice={notice} search={search} status={status} width={width} />
      <Footer hints={hints} width={width} />
    </>
  );
}
