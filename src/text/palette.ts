/** Wraps text in terminal styling. It never changes the text or its width. */
export type Paint = (text: string) => string;

const FOREGROUNDS = {
  accent: 36,
  muted: 90,
  border: 90,
  success: 32,
  warning: 33,
  error: 31,
  heading: 33,
  link: 34,
  code: 36,
  quote: 90,
  bullet: 36,
  added: 32,
  removed: 31,
  syntaxComment: 90,
  syntaxKeyword: 35,
  syntaxFunction: 34,
  syntaxString: 32,
  syntaxNumber: 33,
  syntaxType: 36,
} as const;

export type ColorRole = keyof typeof FOREGROUNDS;
export type Palette = Record<ColorRole | keyof typeof ATTRIBUTES, Paint> & {
  /** Backgrounds for a diff's lines and their changed words. Only a host that knows its own background has them. */
  readonly tints?: Readonly<Record<"added" | "removed", { readonly line: Paint; readonly words: Paint }>>;
};

/** For lines and then for words. Each is a true colour, and the nearest of 256 that still has a hue. */
const TINTS = {
  dark: {
    added: [
      ["22;50;32", 22],
      ["30;92;50", 28],
    ],
    removed: [
      ["62;28;32", 52],
      ["116;40;46", 88],
    ],
  },
  light: {
    added: [
      ["226;250;230", 194],
      ["168;236;184", 157],
    ],
    removed: [
      ["255;233;231", 224],
      ["255;190;188", 217],
    ],
  },
} as const;

/** Opens the style again after a nested one of the same kind has closed it. */
function style(open: string, close: string): Paint {
  return (text) => (text === "" ? "" : open + text.replaceAll(close, open) + close);
}

const ATTRIBUTES = {
  bold: style("\x1b[1m", "\x1b[22m"),
  italic: style("\x1b[3m", "\x1b[23m"),
  underline: style("\x1b[4m", "\x1b[24m"),
  inverse: style("\x1b[7m", "\x1b[27m"),
  strike: style("\x1b[9m", "\x1b[29m"),
};

const unstyled: Paint = (text) => text;

/** Builds a palette from the escape that starts each colour; an empty escape leaves that role uncoloured. */
export function createPalette(escapeFor: (role: ColorRole) => string): Palette {
  const colors = (Object.keys(FOREGROUNDS) as ColorRole[]).map((role) => {
    const open = escapeFor(role);
    return [role, open === "" ? unstyled : style(open, "\x1b[39m")];
  });
  return { ...Object.fromEntries(colors), ...ATTRIBUTES };
}

export function tintsFor(background: keyof typeof TINTS, isTrueColor: boolean): Palette["tints"] {
  const tint = ([rgb, index]: readonly [string, number]): Paint =>
    style(isTrueColor ? `\x1b[48;2;${rgb}m` : `\x1b[48;5;${index}m`, "\x1b[49m");
  const { added, removed } = TINTS[background];
  return {
    added: { line: tint(added[0]), words: tint(added[1]) },
    removed: { line: tint(removed[0]), words: tint(removed[1]) },
  };
}

/** The terminal's own sixteen colours, which suit light and dark backgrounds alike. */
export const ansiPalette: Palette = createPalette((role) => `\x1b[${FOREGROUNDS[role]}m`);

/** For NO_COLOR: bold, underline and inverse, but no colour. */
export const monochromePalette: Palette = createPalette(() => "");

/** For pipes and files: no escapes at all. */
export const plainPalette = Object.fromEntries(Object.keys(ansiPalette).map((role) => [role, unstyled])) as Record<
  ColorRole | keyof typeof ATTRIBUTES,
  Paint
>;
