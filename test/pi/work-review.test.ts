import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { KEY, type TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";
import { shell } from "../support/workspace.js";
import { calls } from "../support/world.js";

const PLAN = `# Plan: round totals

1. Round the total to whole cents.
   Files: \`src/cart.ts\`
2. Use it in the receipt.
   Files: \`src/receipt.ts\``;
const CART = `import type { Item } from "./item.js";

const TAX_RATE = 0.19;

/** The price of some items, with tax. */
export function total(items: Item[]): number {
  const net = items.reduce((sum, item) => sum + item.price * item.count, 0);
  return net * (1 + TAX_RATE);
}

export function isEmpty(items: Item[]): boolean {
  return items.length === 0;
}

export function countOf(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.count, 0);
}

export const MOST_ITEMS = 50;
`;
const RECEIPT = `import { total } from "./cart.js";

export function receipt(items) {
  const lines = items.map((item) => item.name);
  return [...lines, "Total: " + total(items)].join("\\n");
}
`;
const DEBUG = '  console.log("DEBUG", lines);\n';
const ROUNDED = CART.replace("net * (1 + TAX_RATE)", "Math.round(net * (1 + TAX_RATE) * 100) / 100");
const FIXED = RECEIPT.replace("total(items)]", "total(items).toFixed(2)]");
const write = (path: string, content: string) => ({ name: "write", input: { path, content } });
const done = (step: number) => ({ name: "plan_progress", input: { step, status: "done" } });

/** Presses a key only once the footer offers it. */
async function use(pi: TerminalProgram, hint: string, key = hint[0]) {
  const footer = () => pi.text.trimEnd().split("\n").at(-1) ?? "";
  await until(
    () => footer().includes(hint),
    () => `"${hint}" in the footer of:\n${pi.text}`,
  );
  await pi.press(key);
}

onHosts((createWorld) => {
  test.each([
    { cols: 80, rows: 24 },
    { cols: 160, rows: 45 },
  ])("the footer's keys lead from a stray line to its repair, at $cols x $rows", async (size) => {
    const world = await createWorld();
    shell(world.project, "mkdir src");
    world.write("src/cart.ts", CART);
    world.write("src/receipt.ts", RECEIPT);
    shell(world.project, "git init; git add .; git commit -m first; echo '// mine' >> src/cart.ts");
    const pi = await world.reviewing(PLAN, [], size);
    const cart = write("src/cart.ts", `${ROUNDED.replace("= 50", "= 500")}// mine\n`);
    const receipt = write("src/receipt.ts", FIXED.replace("  return", `${DEBUG}  return`));
    world.reply({ calls: [cart, done(1), receipt, done(2)] }, { text: "Both steps are built." });
    await pi.approve();
    await pi.see("Both steps are built.");
    await pi.submit("/plan check");
    await pi.seeReady("? help");
    await use(pi, "d diff");
    await pi.see("since approval");

    await use(pi, "/ search");
    await pi.press("DEBUG");
    await use(pi, "Enter find", KEY.enter);
    await pi.see(/❯.*console\.log\("DEBUG"/);
    await use(pi, "c comment");
    await pi.press("Remove this.", "Remove this.");
    await use(pi, "Ctrl+S save", KEY.save);

    await use(pi, "Esc clear", KEY.escape);
    await use(pi, "Esc back", "");
    await use(pi, "/ search");
    await pi.press("= 500");
    await use(pi, "Enter find", KEY.enter);
    await use(pi, "u undo");
    await pi.see("❯ Undo this change");
    await use(pi, "Enter choose", KEY.enter);
    await pi.see("Undone in src/cart.ts");
    expect(world.read("src/cart.ts")).toBe(`${ROUNDED}// mine\n`);

    world.reply(calls("write", write("src/receipt.ts", FIXED).input), { text: "Comment 1: I took it out." });
    await use(pi, "f send");
    await use(pi, "Ctrl+S send", KEY.save);
    await pi.see("I took it out.");
    const sent = JSON.stringify(world.sent());
    expect(sent).toContain("line 5 of src/receipt.ts");
    expect(sent).toContain("your change near line 19 of src/cart.ts");

    await pi.submit("/plan check");
    await pi.seeReady("? help");
    await use(pi, "d diff");
    await pi.see("since your last look");
    await pi.see(/- +console\.log\("DEBUG", lines\);.*#1 +Remove this\. +code is gone.*Model I took it out\./);
    expect(pi.text).not.toContain("Math.round");
    await use(pi, "R resolve");
    await use(pi, "Esc back", KEY.escape);
    await use(pi, "D done");
    await pi.see("❯ Close the plan");
    await use(pi, "Enter choose", KEY.enter);
    await until(() => world.records().some(({ type }) => type === "closed"));
  });
});
