import { Box } from "ink";
import type { ReactNode } from "react";
import { useKeys } from "../hooks/use-keys.js";
import { PaletteContext } from "../hooks/use-palette.js";
import { useReview } from "../hooks/use-review.js";
import type { ReviewController } from "../src/review/controller.js";
import type { Snapshot } from "../src/review/view.js";
import { wrap } from "../src/text/cells.js";
import { ApprovalDialog } from "./ApprovalDialog.js";
import { DiffPane } from "./DiffPane.js";
import { FeedbackForm } from "./FeedbackForm.js";
import { Footer } from "./Footer.js";
import { Header } from "./Header.js";
import { Menu } from "./Menu.js";
import { MultilineEditor } from "./MultilineEditor.js";
import { PlanViewer } from "./PlanViewer.js";
import { Rows } from "./Rows.js";
import { StatusLine } from "./StatusLine.js";

interface Props {
  readonly controller: ReviewController;
}

export function ReviewApp({ controller }: Props): ReactNode {
  const snapshot = useReview(controller);
  useKeys(controller);

  const { view, size, palette, notice, hints } = snapshot;
  const width = size.columns;
  if (view.screen === "too-small") {
    return <Rows rows={wrap("Too small: the review needs 20×8.", width)} height={size.rows} />;
  }
  return (
    <PaletteContext value={palette}>
      <Box flexDirection="column" width={width}>
        <Header title={view.title} facts={view.facts ?? []} width={width} />
        <Body {...snapshot} />
        {view.screen === "viewer" && view.search && !notice ? (
          <MultilineEditor field={view.search} prompt=" /" width={width} height={1} />
        ) : (
          <StatusLine notice={notice} status={view.status} width={width} />
        )}
        <Footer hints={hints} />
      </Box>
    </PaletteContext>
  );
}

function Body({ view, size, bodyHeight: height }: Snapshot): ReactNode {
  switch (view.screen) {
    case "viewer":
      return <PlanViewer rows={view.rows} height={height} />;
    case "diff":
      return <DiffPane rows={view.rows} height={height} />;
    case "editor":
      return <MultilineEditor field={view.field} width={size.columns} height={height} />;
    case "form":
      return (
        <FeedbackForm
          context={view.context}
          label={view.label}
          field={view.field}
          width={size.columns}
          height={height}
        />
      );
    case "approval":
      return <ApprovalDialog step={view.step} text={view.text} choices={view.choices} height={height} />;
    case "menu":
      return <Menu text={view.text} choices={view.choices} height={height} />;
    case "help":
      return <Rows rows={view.rows.map((row) => ` ${row}`)} height={height} />;
    case "too-small":
    case "blank":
      return <Rows rows={[]} height={height} />;
  }
}
