import { messageOf, Refusal } from "../../core/refusal.js";
import type { Opened } from "../../core/workspace.js";
import { type Phrase, phrase, span } from "../../text/phrase.js";
import { spelling } from "../../text/references/citations.js";
import { visible } from "../../text/visible.js";
import type { Passage } from "../comments/commenting.js";
import type { DialogContent } from "../kit/dialog.js";
import { type Heading, ListScreen } from "../kit/list-screen.js";
import type { LineRange } from "../kit/page.js";
import { type Paragraph, paragraph, warning } from "../kit/paragraphs.js";
import type { Handler, Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { FileScreen } from "./file-screen.js";

/** A file or folder to show, and the passage of the plan that led to it. */
export interface Cited {
  readonly path: string;
  readonly lines: readonly LineRange[];
  readonly by: Passage;
  readonly takesComments: boolean;
  /** Goes back to the folder that it was chosen from. */
  readonly back?: Handler | undefined;
}

interface Listing {
  readonly title: string;
  readonly text: readonly Paragraph[];
  readonly choices: readonly Phrase[];
  readonly selected?: number;
  readonly back?: Handler | undefined;
  choose?(index: number): Promise<void>;
}

const MOST_LISTED = 2000;

/** Shows a file or a folder in the second pane, or one line that says why it cannot. */
async function openCited(context: ScreenContext, cited: Cited, selected = 0): Promise<void> {
  const { path, back } = cited;
  const opened = await context.unlessFocusMoves(
    context.host.workspace?.open(path).catch((error: unknown): Opened | Refusal => {
      if (error instanceof Refusal) return error;
      throw error;
    }),
  );
  if (!opened) return;
  if (opened instanceof Refusal) {
    context.push(
      new ListingScreen(context, "second", { title: path, text: [warning(messageOf(opened))], choices: [], back }),
    );
  } else if (opened.kind === "file") context.push(new FileScreen(context, cited, opened.text));
  else context.push(new ListingScreen(context, "second", { ...folderListing(context, cited, opened.names), selected }));
}

/** Opens the cited file if there is only one, and otherwise lets the person pick. */
export async function openOneOf(context: ScreenContext, all: readonly Cited[], selected: number): Promise<void> {
  const open = (index: number): Promise<void> => openCited(context, all[index] as Cited);
  if (all.length === 1) return open(0);
  const choices = all.map((cited) => phrase(spelling(cited)));
  const choose = (index: number): Promise<void> => {
    context.remove(picker);
    return open(index);
  };
  const picker = new ListingScreen(context, "dialog", { title: "Open which?", text: [], choices, selected, choose });
  context.push(picker);
}

function folderListing(context: ScreenContext, folder: Cited, names: readonly string[]): Listing {
  const prefix = folder.path.replace(/\/?$/, "/");
  const note =
    names.length === 0
      ? "This folder is empty."
      : names.length > MOST_LISTED && `The first ${MOST_LISTED} of ${names.length} entries:`;
  return {
    title: prefix,
    text: note ? [paragraph(span("quiet", note))] : [],
    choices: names.slice(0, MOST_LISTED).map((name) => phrase(name.endsWith("/") ? span("strong", name) : name)),
    back: folder.back,
    choose: (index) =>
      openCited(context, {
        ...folder,
        path: prefix + names[index],
        lines: [],
        back: () => openCited(context, folder, index),
      }),
  };
}

class ListingScreen extends ListScreen {
  constructor(
    context: ScreenContext,
    place: "second" | "dialog",
    private readonly listing: Listing,
  ) {
    super(context, place);
    this.dialog.select(listing.selected ?? 0);
  }

  hints(): HintWords {
    return { confirm: "open" };
  }

  protected heading(): Heading {
    return { title: visible(this.listing.title) };
  }

  protected content(): DialogContent {
    return this.listing;
  }

  protected actions(): Handlers {
    const { choices, choose, back } = this.listing;
    return { confirm: choices.length > 0 && (() => choose?.(this.dialog.index)), back };
  }
}
