import { describe, expect, it } from "vitest";
import { briefing, type Protection, refusal } from "../../src/gate/briefing.js";
import { sandboxNotes } from "../../src/gate/sandbox/notes.js";

const overlay = { kind: "bubblewrap", overlay: true, tempFolders: ["/tmp"] };
const readOnly = { ...overlay, overlay: false };
const macOS = { kind: "sandbox-exec", overlay: false };
const protection = (changes: object): Protection => ({
  policy: "guarded",
  sandbox: "auto",
  canAsk: true,
  found: undefined,
  ...changes,
});

describe("the contract and a refusal", () => {
  it.each([
    ["with overlays", { found: overlay }, /may run tests.*thrown away.*curl URL.*or \/tmp/, /user is asked/],
    ["without overlays", { found: readOnly }, /may run tests.*read-only there.*user is asked/, /thrown away|fetch/],
    ["read-only and headless", { found: readOnly, canAsk: false }, /may run tests/, /user is asked/],
    ["read-only and required", { found: readOnly, sandbox: "require" }, /may run tests/, /user is asked/],
    ["on macOS", { found: macOS }, /\$TMPDIR \(not \/tmp\)/, /thrown away/],
    ["open, in a sandbox", { found: overlay, policy: "open" }, /may run tests/, /network/],
    ["open, without one", { policy: "open" }, /no sandbox, so run none that changes/, /consent/],
    ["without a sandbox", {}, /script, waits for the user's consent.*\n.*needs the user's consent/, /TMPDIR/],
    ["headless without one", { canAsk: false }, /script, is refused/, /consent/],
    ["required and missing", { sandbox: "require" }, /shell is refused/, /shell commands/],
    ["strict", { policy: "strict" }, /shell is refused/, /shell commands/],
  ])("say what is true %s", (_name, changes, said, unsaid) => {
    const text = `${briefing(protection(changes))}\n${refusal({ why: "`x` is unknown" }, protection(changes))}`;
    expect(text).toMatch(said);
    expect(text).not.toMatch(unsaid);
  });
});

describe("the note after a reading command", () => {
  const notes = (command: string, output = "") =>
    sandboxNotes({ sandbox: overlay, command, network: true, named: [], hidden: [] }, output, true);

  it.each([
    ["ps aux | grep node", /own processes/],
    ["cd api && /usr/bin/lsof -i", /own processes/],
    ["docker ps", /sockets/],
  ])("says what %s cannot see", (command, note) => {
    expect(notes(command)).toEqual([expect.stringMatching(note)]);
  });

  it("is left out when the words are only what it read", () => {
    expect(notes("rg 'pgrep|EXDEV' docs/top", "EXDEV, EROFS, connect to the socket")).toEqual([]);
  });
});

it.each([
  ["change", overlay, /make it a step of the plan. For a scratch file/],
  ["change", undefined, /make it a step of the plan.$/],
  ["scratch file", overlay, /^Plan mode: no. For a scratch file, write to \$TMPDIR with the shell.$/],
  ["scratch file", undefined, /^Plan mode: no. Go on without a scratch file/],
  [undefined, overlay, /^Plan mode: no. Go on without it. Reads, tests/],
])("the advice in a refusal fits a call that was after: %s", (aim, found, advice) => {
  expect(refusal({ why: "no", aim }, protection({ found }))).toMatch(advice);
});

it("a script gets a note only if the sandbox got in its way", () => {
  const run = { sandbox: overlay, command: "npm test", network: false, named: [], hidden: [] };
  expect(sandboxNotes(run, "64 passed", false)).toEqual([]);
  expect(sandboxNotes(run, "getaddrinfo EAI_AGAIN", false)).toEqual([expect.stringContaining("had no network")]);
});
