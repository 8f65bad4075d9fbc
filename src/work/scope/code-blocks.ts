import { isNewLabel } from "../../text/references/creation.js";
import { certaintyOf } from "../../text/references/paths.js";
import type { Claim } from "./claims.js";
import { spelledOut } from "./names.js";
import type { Passage } from "./passages.js";
import { roleOfRemark } from "./roles.js";

const TREE_LINE =
  /^((?:[\s│├└─┬|]|[`+\\]?--+ )*)(?:([+~MAD]) )?([\p{L}\p{N}_.@/()[\]{},*-]+)(?:\s+(?:#|\/\/|<-+|←|--?|—)?\s*(.*))?$/u;
const HEADER =
  /^\s*(?:\/\/|#|--|\/\*|<!--|;|\+\+\+) ?(?:(?:new )?file(?:name|path)?: ?|b\/)?(\S+\.\w+|\S+\/\S+|\w+file)(\s+[(—–*-].*)?\s*$/i;
/** As in `ts title="a.ts"` and `ts:a.ts`. A fence such as `12:30:a.ts` quotes code that exists. */
const IN_INFO = /^(?:[a-z]+[: ](?:\w+=)?)?"?([\w./@()[\]-]+\.\w+)"?$/i;
const FILE_COMMAND =
  /(?:^|^\$ |&& )(?:(?:git )?(?:rm|mv|touch) |cp (?:-\w+ )?\S+ |cat (?:<<\S+ )?>>? ?|sed -i.*['"] )([^#|&;<>]+)/g;

/** The files that a block names: as a tree, in its header, or in a command that writes, moves or deletes them. */
export function claimsInCode(passage: Passage): Claim[] {
  const { info = "", lines = [] } = passage.code ?? {};
  const inTree = claimsInTree(passage, lines);
  if (inTree.length > 0) return inTree;
  const headers = lines.filter((line, index) => !lines[index - 1]?.trim() || line.startsWith("+++"));
  const inHeaders = [IN_INFO.exec(info), ...headers.map((line) => HEADER.exec(line))].flatMap((header) =>
    spelledOut(header?.[1] ?? "").map(
      (name): Claim => ({ ...name, passage, role: roleOfRemark(header?.[2] ?? "") ?? "subject" }),
    ),
  );
  const isShell = /^(?:\w*sh|shell|console|)$/.test(info) && !lines[0]?.startsWith("#!");
  return isShell ? [...inHeaders, ...lines.flatMap((line) => claimsInCommand(passage, line.trim()))] : inHeaders;
}

export function claimsInCommand(passage: Passage, command: string): Claim[] {
  if (passage.checks) return [];
  return (
    [...command.slice(0, 1000).matchAll(FILE_COMMAND)]
      .flatMap(([, operands = ""]) => operands.trim().split(/\s+/))
      // An operand without an ending may be a folder.
      .flatMap((operand) => (/^[\w/-]*\w$/.test(operand) ? [operand, `${operand}/`] : operand))
      .flatMap(spelledOut)
      .map((name) => ({ ...name, passage, role: "object", isNew: !/\b(?:rm|sed) /.test(command) }))
  );
}

function claimsInTree(passage: Passage, lines: readonly string[]): Claim[] {
  const rows = lines.flatMap((line) => {
    const [, margin = "", sign = "", name, remark = ""] = (line.length < 400 && TREE_LINE.exec(line.trimEnd())) || [];
    return name && /[\p{L}\d]/u.test(name)
      ? { depth: margin.length, name, remark: sign ? `changed ${remark}` : remark }
      : [];
  });
  const paths = rows.filter(({ name }) => name.endsWith("/") || certaintyOf(`a/${name}`, true) === "sure");
  if (passage.part !== "list" && paths.length * 2 <= lines.filter((line) => /\w/.test(line)).length) return [];

  // Where some files are marked as new or changed, the others only show where those go.
  const hasMarks = rows.some(({ remark }) => /^\W*(?:new|modif|chang|updat|edit|delet|creat|[新修])/i.test(remark));
  const folders: { depth: number; path: string; isNew: boolean }[] = [];
  return rows.flatMap(({ depth, name, remark }, index) => {
    while ((folders.at(-1)?.depth ?? -1) >= depth) folders.pop();
    const parent = folders.at(-1);
    const path = (parent?.path ?? "") + name;
    const isNew = isNewLabel(remark) || (parent?.isNew ?? passage.isNew) === true;
    if ((rows[index + 1]?.depth ?? 0) > depth && !/\w\.[a-z]+$/.test(name)) {
      folders.push({ depth, path: name === "." ? "" : path.replace(/\/?$/, "/"), isNew });
      return [];
    }
    const isOnlyPlace = hasMarks || (name.endsWith("/") && !passage.isDeleted);
    const unmarked = isOnlyPlace ? "inPassing" : passage.part === "list" ? "object" : "optional";
    const role = passage.part === "ruledOut" ? "ruledOut" : (roleOfRemark(remark) ?? (isNew ? "object" : unmarked));
    const isListed = passage.part === "list" && role !== "inPassing";
    return spelledOut(path).map((each): Claim => ({ ...each, passage, role, isNew, isListed, isInTree: true }));
  });
}
