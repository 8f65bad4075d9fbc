// Pi 0.73 expands skills and prompt templates only in what the person types, and does not export the code that does.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { SlashCommandInfo } from "@mariozechner/pi-coding-agent";
import type { PiHost } from "./pi-host.js";

export interface PromptFileCall {
  readonly command: SlashCommandInfo;
  readonly argument: string;
}

/** The skill or prompt template that a text such as `/skill:name words` calls. */
export function promptFileCall({ pi }: PiHost, text: string): PromptFileCall | undefined {
  const [, name, argument = ""] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  const command = name ? pi.getCommands().find((each) => each.name === name) : undefined;
  return command && command.source !== "extension" ? { command, argument } : undefined;
}

/** The message that Pi 0.73 would make of the call, as its docs on skills and prompt templates describe it. */
export function expandPromptFile({ sdk }: PiHost, { command, argument }: PromptFileCall): string {
  const { path } = command.sourceInfo;
  const body = sdk.stripFrontmatter(readFileSync(path, "utf8")).trim();
  if (command.source === "skill") {
    const opening = `<skill name="${command.name.replace(/^skill:/, "")}" location="${path}">`;
    return `${opening}\nReferences are relative to ${dirname(path)}.\n\n${body}\n</skill>\n\n${argument}`.trimEnd();
  }
  const words = (argument.match(/(?:"[^"]*"?|'[^']*'?|[^\s"'])+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"?|'([^']*)'?/g, "$1$2"),
  );
  return body.replace(/\$(?:(\d+)|\{@:(\d+)(?::(\d+))?\}|@|ARGUMENTS)/g, (_, position, from = 1, length = Infinity) => {
    if (position) return words[Number(position) - 1] ?? "";
    return words
      .slice(Math.max(from - 1, 0))
      .slice(0, Number(length))
      .join(" ");
  });
}
