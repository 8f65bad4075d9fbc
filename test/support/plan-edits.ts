import fc from "fast-check";

// A generated plan is a list of sections, each with parts of one form. Every part has a name that no other has.
const FORMS = ["numbered", "bullets", "tasks", "table", "prose", "code"] as const;
const FILLER = "check update remove cache parser schema worker router client config logging backup".split(" ");

function part(id: number) {
  const word = (salt: number) => `w${((id * 7919 + salt * 104729) % 1000003).toString(36)}`;
  return { name: `item${id}x`, words: [FILLER[id % FILLER.length], word(1), word(2), word(3), word(4)] };
}

function write(sections, style: number) {
  const body = sections.map(({ form, title, parts }, at) => {
    const lines = parts.map(({ name, words }, index) => {
      const text = `${name} ${words.join(" ")}`;
      const wrapped = (indent: number) => (style % 2 ? text.replace(/ (\S+ \S+)$/, `\n${" ".repeat(indent)}$1`) : text);
      const number = `${style % 3 ? index + 1 : 1}. `;
      if (form === "numbered") return number + wrapped(number.length);
      if (form === "bullets") return `${style % 2 ? "*" : "-"} ${wrapped(2)}`;
      if (form === "tasks") return `- [ ] ${wrapped(2)}`;
      if (form === "table") return `| ${name.padEnd(style * 3)} | ${words.join(" ")} |`;
      return form === "prose" ? `${wrapped(0)}\n` : text;
    });
    if (form === "table") lines.unshift(`| ${title} | What |`, `|${"-".repeat(style + 1)}|---|`);
    if (form === "code") lines.splice(0, lines.length, "```sh", `# ${title} ${title}a ${title}b`, ...lines, "```");
    return `## Step ${at + 1 + (style % 2)}: ${title}\n\n${lines.join("\n")}\n`;
  });
  return `# Plan\n\n${body.join("\n")}`;
}

/** Two revisions, and the mark that each part should get. A part is edited at most once, and at most one moves. */
export const editedPlans = fc
  .record({
    shape: fc.array(fc.tuple(fc.constantFrom(...FORMS), fc.integer({ min: 5, max: 14 })), {
      minLength: 1,
      maxLength: 4,
    }),
    edits: fc.array(fc.tuple(fc.constantFrom("insert", "delete", "cut", "reword", "move"), fc.nat(), fc.nat()), {
      maxLength: 6,
    }),
    styles: fc.tuple(fc.nat(5), fc.nat(5)),
  })
  .map(({ shape, edits, styles }) => {
    let id = 0;
    const sections = shape.map(([form, size], at) => ({
      form,
      title: `section${at}`,
      parts: Array.from({ length: size }, () => part(id++)),
    }));
    const before = write(sections, styles[0]);
    const marks = new Map<string, string | undefined>(
      sections.flatMap(({ parts }) => parts.map(({ name }) => [name, undefined])),
    );
    const oldWords = new Map<string, string>();
    // The move comes last, past two untouched parts, so that no other reading has as few moves.
    for (const [edit, where, at] of [
      ...edits.filter(([e]) => e !== "move"),
      ...edits.filter(([e]) => e === "move").slice(0, 1),
    ]) {
      const { parts, form } = sections[where % sections.length];
      const index = at % parts.length;
      const chosen = parts[index];
      if (edit === "insert") {
        parts.splice(index, 0, part(id++));
        marks.set(parts[index].name, "added");
      } else if (marks.get(chosen.name)) {
      } else if (edit === "reword") {
        oldWords.set(chosen.name, chosen.words[2]);
        chosen.words[2] = "reworded";
        marks.set(chosen.name, "changed");
      } else if (edit === "move") {
        if (parts.slice(index + 1).filter(({ name }) => !marks.get(name)).length < 2) continue;
        parts.push(...parts.splice(index, 1));
        marks.set(chosen.name, "moved");
      } else {
        const gone = parts.slice(index, index + (edit === "cut" ? 9 : 1));
        // A code block that keeps too little of itself is another block.
        const isLeft =
          parts.filter((each) => !gone.includes(each) && !marks.get(each.name)).length >= (form === "code" ? 4 : 1);
        if (!isLeft || gone.some(({ name }) => marks.get(name))) continue;
        for (const { name } of parts.splice(index, gone.length)) marks.set(name, "removed");
      }
    }
    return { before, after: write(sections, styles[1]), marks, oldWords };
  })
  .filter(({ before, after }) => before !== after);
