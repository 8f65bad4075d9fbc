import { isNewLabel } from "../../text/references/creation.js";
import type { Claim } from "./claims.js";
import { spelledOut } from "./names.js";
import type { Passage } from "./passages.js";
import { roleOfRemark } from "./roles.js";

const TREE_LINE =
  /^((?:[\s│├└─┬|]|[`+\\]?--+ )*)(?:([+~MAD]) )?([\p{L}\p{N}_.@/()[\]{},*-]+)(?:\s+(?:#|\/\/|<-+|←|--?|—)?\s*(.*))?$/u;
const HEADER =
  /^\s*(?:\/\/|#|--|\/\*|<!--|;|\+\+\+) ?(?:(?:new )?file(?:name|path)?: ?|b\/)?(\S+\.\w+|\S+\/\S+)(?:\s+[(—–*-].*)?\s*$/i;
/** As in `ts title="a.ts"` and `ts:a.ts`. A fence such as `12:30:a.ts` quotes code that exists. */
const IN_INFO = /^(?:[a-z]+[: ](?:\w+=)?)?"?([\w./@()[\]-]+\.\w+)"?$/i;
const FILE_COMMAND = /^(?:\$ )?(?:(?:git )?(?:rm|mv|touch) |cat (?:<<\S+ )?>>? ?)([^#|&;<>]+)/;
const MANIFESTS = [
  [/^(?:npm|pnpm|yarn|bun) (?:add|install|i|remove|uninstall) (?:-\S+ )*[\w@]/, "package.json"],
  [/^cargo (?:add|remove) /, "Cargo.toml"],
  [/^go (?:get|mod tidy)/, "go.mod"],
  [/^(?:uv|poetry) (?:add|remove) /, "pyproject.toml"],
  [/^bundle add /, "Gemfile"],
  [/^composer require /, "composer.json"],
] as const;

/** The files that a block names: as a tree, in its header, or in a command that moves or deletes them. */
export function claimsInCode(passage: Passage): Claim[] {
  const { info = "", lines = [] } = passage.code ?? {};
  const inTree = claimsInTree(passage, lines);
  if (inTree.length > 0) return inTree;
  const headers = [
    IN_INFO.exec(info),
    ...lines.map((line, index) => (lines[index - 1]?.trim() && !line.startsWith("+++") ? null : HEADER.exec(line))),
  ];
  return [
    ...headers.flatMap((header) =>
      spelledOut(header?.[1] ?? "").map((name): Claim => {
        const role = roleOfRemark(header?.[0].split(name.path)[1]?.trim() ?? "") ?? "named";
        return { ...name, passage, role, isSubject: true };
      }),
    ),
    ...(/^(?:\w*sh|shell|console|)$/.test(info) && !lines[0]?.startsWith("#!") ? lines : []).flatMap((line) =>
      claimsInCommand(passage, line.trim()),
    ),
  ];
}

export function claimsInCommand(passage: Passage, command: string): Claim[] {
  if (passage.checks) return [];
  const manifest = MANIFESTS.find(([form]) => form.test(command.replace(/^\$ |^cd \S+ && /, "")))?.[1];
  if (manifest)
    return [{ path: manifest, name: manifest, certainty: "sure", passage, role: "mayChange", isEvery: true }];
  const operands = FILE_COMMAND.exec(command)?.[1]?.trim().split(/\s+/) ?? [];
  // An operand without an ending may be a folder.
  const names = operands
    .flatMap((operand) => (/^[\w/-]*\w$/.test(operand) ? [operand, `${operand}/`] : operand))
    .flatMap(spelledOut);
  const isNew = !/\brm /.test(command);
  return names.map((name) => ({ ...name, passage, role: "changed", isSubject: true, isNew }));
}

function claimsInTree(passage: Passage, lines: readonly string[]): Claim[] {
  const rows = lines.flatMap((line) => {
    const [, margin = "", sign = "", name, remark = ""] = (line.length < 400 && TREE_LINE.exec(line.trimEnd())) || [];
    return name && /[\p{L}\d]/u.test(name)
      ? { depth: margin.length, name, remark: sign ? `changed ${remark}` : remark }
      : [];
  });
  const paths = rows.filter(({ name }) => name.endsWith("/") || spelledOut(name)[0]?.certainty === "sure");
  if (passage.part !== "list" && paths.length * 2 <= lines.filter((line) => /\w/.test(line)).length) return [];

  // Where some files are marked as new or changed, the others only show where those go.
  const hasMarks = rows.some(({ remark }) => /^\W*(?:new|modif|chang|updat|edit|delet|creat|[新修])/i.test(remark));
  const folders: { depth: number; path: string; isNew: boolean }[] = [];
  return rows.flatMap(({ depth, name, remark }, index) => {
    while ((folders.at(-1)?.depth ?? -1) >= depth) folders.pop();
    const parent = folders.at(-1);
    const path = (parent?.path ?? "") + name;
    const isNew = isNewLabel(remark) || parent?.isNew === true;
    if ((rows[index + 1]?.depth ?? 0) > depth && !/\w\.[a-z]+$/.test(name)) {
      folders.push({ depth, path: name === "." ? "" : path.replace(/\/?$/, "/"), isNew });
      return [];
    }
    const unmarked = hasMarks || name.endsWith("/") ? "cited" : passage.part === "list" ? "changed" : "mayChange";
    const role = passage.part === "ruledOut" ? "ruledOut" : (roleOfRemark(remark) ?? (isNew ? "changed" : unmarked));
    return spelledOut(path).map((each): Claim => ({ ...each, passage, role, isNew, isSubject: true, isInTree: true }));
  });
}
