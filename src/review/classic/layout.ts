import type { Layout } from "../kit/layout.js";

/** For a front end that draws `snapshot.view`: the top screen has the whole body, less the margins it always had. */
export const ONE_SCREEN: Layout = {
  arrange(body, open) {
    const inset = { ...body, columns: body.columns - 4 };
    return open.dialog ? { dialog: inset } : open.second ? { second: inset } : { main: body };
  },
  gutters: { plan: 4, diff: 3, comment: 2, note: 12, choice: 2, warning: 2, quote: 2 },
  diffTextWidth: (width, digits, isSplit) =>
    isSplit ? (width < 37 ? undefined : Math.floor((width - 3) / 2) - digits - 3) : Math.max(1, width - 2 * digits - 4),
};
