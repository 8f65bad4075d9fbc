// The package has no types, and those on DefinitelyTyped are for marked 11. This is the part we use.
declare module "marked-terminal" {
  import { Renderer } from "marked";

  type Style = (text: string) => string;

  export interface TerminalOptions {
    firstHeading: Style;
    heading: Style;
    strong: Style;
    em: Style;
    del: Style;
    codespan: Style;
    html: Style;
    image: (href: string, title: string | null, text: string) => string;
    emoji: boolean;
    unescape: boolean;
    reflowText: boolean;
  }

  export default class TerminalRenderer extends Renderer {
    constructor(options: TerminalOptions);
    protected o: TerminalOptions;
    /** Applied to the finished text of a heading. */
    protected transform: Style;
  }
}
