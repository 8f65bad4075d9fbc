import type { Rule } from "../rule.js";
import { ARCHIVES } from "./archives.js";
import { BUILTINS } from "./builtins.js";
import { FILES } from "./files.js";
import { FINDERS } from "./finders.js";
import { GIT } from "./git.js";
import { NETWORK } from "./network.js";
import { PACKAGES } from "./packages.js";
import { SYSTEM } from "./system.js";
import { TEXT } from "./text.js";
import { TOOLCHAINS } from "./toolchains.js";
import { WRAPPERS } from "./wrappers.js";

export const RULE_ENTRIES: readonly (readonly [string, Rule])[] = [
  ARCHIVES,
  BUILTINS,
  FILES,
  FINDERS,
  GIT,
  NETWORK,
  PACKAGES,
  SYSTEM,
  TEXT,
  TOOLCHAINS,
  WRAPPERS,
]
  .flatMap((table) => Object.entries(table))
  .flatMap(([names, rule]) => names.split(" ").map((name) => [name, rule] as const));

export const PROGRAMS: ReadonlyMap<string, Rule> = new Map(RULE_ENTRIES);
