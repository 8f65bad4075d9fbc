import type { Redirect } from "unbash";
import type { Scratch } from "./scratch.js";
import { READ_ONLY, type ShellVerdict, unknown, writes } from "./verdict.js";
import type { Arg } from "./words.js";

/** Whether output sent here is only shown or dropped. */
export function isDiscardOrOutput(path: string | undefined): boolean {
  return /^\/dev\/(null|stdout|stderr|fd\/[12])$/.test(path ?? "");
}

export function judgeRedirect(
  { operator, descriptor, target: word }: Redirect,
  target: Arg,
  part: string,
  scratch: Scratch,
): ShellVerdict {
  if (descriptor?.type === "FileDescriptorVariable") return unknown(part, "opens a descriptor by name");
  if (operator === "<" || operator === "<&") {
    // With a file open as 1 or 2, `> /dev/stdout` would open that file again, for writing.
    if (descriptor?.value === 1 || descriptor?.value === 2) return unknown(part, "opens a file in place of output");
    return /^\/dev\/(tcp|udp)/.test(target.prefix) ? unknown(part, "opens a network connection") : READ_ONLY;
  }
  if (operator === ">&" && /^(\d+-?|-)$/.test(target.value ?? "")) {
    return /^[12-]$/.test(target.value ?? "") ? READ_ONLY : unknown(part, "writes to an unknown descriptor");
  }
  const intoCommand = word?.parts?.length === 1 && word.parts[0]?.type === "ProcessSubstitution";
  if (intoCommand || isDiscardOrOutput(target.value)) return READ_ONLY;
  return scratch.judgeWrite([target], part) ?? writes(part, "writes to a file");
}
