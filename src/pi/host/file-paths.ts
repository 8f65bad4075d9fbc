import { constants, existsSync } from "node:fs";
import { access } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionContext, ToolCallEvent } from "@mariozechner/pi-coding-agent";
import type { PiSdk } from "./sdk.js";

/**
 * The absolute path of the file that a call of `edit` or `write` changes. Each Pi has its own rules for `@`,
 * `file://` and look-alike spellings, so its own tool is asked: it runs until it opens the file, and no further.
 */
export async function fileChangedBy(
  sdk: PiSdk,
  ctx: ExtensionContext,
  { toolName, input }: Pick<ToolCallEvent, "toolName"> & { input: object },
): Promise<string | undefined> {
  if (toolName !== "edit" && toolName !== "write") return undefined;
  const { path } = input as { path?: unknown };
  if (typeof path !== "string") return undefined;

  let opened: string | undefined;
  const stopAt = async (file: string): Promise<never> => {
    opened = file;
    throw new Error("Only the path was wanted.");
  };
  const operations = {
    access: (file: string) => access(file, constants.F_OK),
    mkdir: async () => {},
    readFile: stopAt,
    writeFile: stopAt,
  };
  const create = toolName === "edit" ? sdk.createEditToolDefinition : sdk.createWriteToolDefinition;
  const call = { path, content: "", edits: [{ oldText: "a", newText: "b" }] };
  await create(ctx.cwd, { operations })
    .execute("", call, undefined, undefined, ctx)
    .catch(() => {});
  return opened && resolve(opened);
}

/**
 * A path as people type it: perhaps in quotes, as a `file://` URL, or behind the `@` of Pi's file completion.
 * The `@` stays when it belongs to a name that exists, such as `@types`.
 */
export function typedPath(cwd: string, typed: string): string {
  const [firstName = ""] = typed.split("/");
  const isCompletion = typed.startsWith("@") && !existsSync(resolve(cwd, firstName));
  const path = (isCompletion ? typed.slice(1) : typed).replace(/^(["'])(.*)\1$/s, "$2");
  return path.startsWith("file:///") ? fileURLToPath(path) : path;
}
