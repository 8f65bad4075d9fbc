// @module-tag slow
import fc from "fast-check";
import { expect, it } from "vitest";
import { judgeCommand } from "../../src/gate/judge/judge.js";
import { quote } from "../../src/gate/sandbox/quote.js";

// The generated commands are data for the judge. None is ever run.
const RUNS = { seed: 20261225, numRuns: 3000 };

const CONSTRUCTS: ((inner: string, depth: number) => string)[] = [
  (c) => `ls; ${c}`,
  (c) => `ls && ${c}`,
  (c) => `ls | { ${c}\n}`,
  (c) => `( ${c}\n) 2>/dev/null &\nls`,
  (c) => `if ${c}\nthen ls; fi`,
  (c) => `if ls; then ls; else ${c}\nfi`,
  (c) => `for f in a b; do ${c}\ndone`,
  (c) => `for f in $( ${c}\n); do ls; done`,
  (c) => `while read -r f; do ${c}\ndone`,
  (c) => `case a in (a) ${c}\n;; esac`,
  (c) => `echo "a $( ${c}\n)"`,
  (c) => `echo \`${c.replace(/[\\`$]/g, "\\$&")}\n\``,
  (c) => `echo \${x:-$( ${c}\n)}`,
  (c) => `echo "\${x/a/$( ${c}\n)}"`,
  (c) => `x=(a "$( ${c}\n)")`,
  (c) => `[[ -n $( ${c}\n) ]]`,
  (c) => `cat <( ${c}\n)`,
  (c) => `cat <<< "$( ${c}\n)"`,
  (c) => `cat < "$( ${c}\n)"`,
  (c, depth) => `cat <<END${depth}\n$( ${c}\n)\nEND${depth}`,
  (c) => `bash -c ${quote(c)}`,
  (c) => `env LANG=C timeout 5 nice bash -c ${quote(c)}`,
  (c) => `ls | xargs -n1 bash -c ${quote(c)} _`,
  (c) => `find . -exec bash -c ${quote(c)} \\;`,
  (c) => `fd -x bash -c ${quote(c)}`,
];

function embedded(...commands: string[]): fc.Arbitrary<string> {
  return fc
    .tuple(fc.constantFrom(...commands), fc.array(fc.constantFrom(...CONSTRUCTS), { maxLength: 4 }))
    .map(([command, constructs]) => constructs.reduce((inner, wrap, depth) => wrap(inner, depth), command));
}

it("finds a writer however it is embedded", () => {
  const writers = embedded("rm a", "echo a > b", "sed -i s/a/b/ c", "git commit", "sort -ro a b", "ls | tee a");
  fc.assert(
    fc.property(writers, (command) => judgeCommand(command).kind === "writes"),
    RUNS,
  );
});

it("allows a reader in the same constructs", () => {
  const readers = embedded("cat a", "git log -1", "sed -n 1p a");
  fc.assert(
    fc.property(readers, (command) => judgeCommand(command).kind === "read-only"),
    RUNS,
  );
});

it("gives a verdict with a reason for any text", () => {
  const tokens =
    "$( ) ( ` ' \" \\ } { ${ $(( [[ ]] << < > | & ; \n # * = - -- -c -x if do for a sed awk git find xargs tar";
  const soup = fc.array(fc.constantFrom(" ", " ", " ", ...tokens.split(" ")), { maxLength: 30 });
  const text = fc.oneof(
    soup.map((parts) => parts.join("")),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(text, (command) => {
      const verdict = judgeCommand(command);
      // This reason stands for a caught exception, which no input so short should cause.
      if (verdict.kind !== "read-only") expect(verdict.reason).not.toMatch(/^$|too intricate/);
    }),
    RUNS,
  );
});
