import { readFileSync } from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { SETTING_GROUPS, settingsSchema } from "../../src/io/settings-schema.js";
import { VERBS, type VerbInfo } from "../../src/pi/commands/verbs.js";
import { COMMAND_GROUPS, type CommandInfo, FIXED_COMMANDS } from "../../src/review/kit/commands.js";
import { keyLabel } from "../../src/review/kit/keymap.js";

const code = (text: string): string => `\`${text}\``;
const prose = (text: string): string => text.replace(/\$[A-Z]+|--\w+/g, code);

function table(header: readonly string[], rows: readonly string[][]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

const schema = toJsonSchema(settingsSchema);
const properties = schema.properties as Record<string, { description: string; default: unknown; enum?: string[] }>;

const SECTIONS: Record<string, string> = {
  verbs: table(
    ["Command", "Effect"],
    Object.entries<VerbInfo>(VERBS).map(([verb, { about, takes }]) => [
      code(takes ? `/plan ${verb} ${takes}` : `/plan ${verb}`),
      prose(about),
    ]),
  ),
  keys: Object.entries<Record<string, CommandInfo>>(COMMAND_GROUPS)
    .map(([group, commands]) => {
      const rows = Object.entries(commands).map(([name, { keys, about, elsewhere }]) => [
        keys.map((key) => code(keyLabel(key))).join(" "),
        prose(elsewhere ? `${about}; ${elsewhere}` : about),
        FIXED_COMMANDS.has(name) ? "fixed" : code(name),
      ]);
      return `### ${group}\n\n${table(["Keys", "Action", "Name"], rows)}`;
    })
    .join("\n\n"),
  settings: Object.entries(SETTING_GROUPS)
    .map(([group, settings]) => {
      const rows = Object.entries(properties)
        .filter(([key]) => key in settings)
        .map(([key, setting]) => [
          code(key),
          code(JSON.stringify(setting.default)),
          setting.description + (setting.enum ? ` One of ${setting.enum.map(code).join(", ")}.` : ""),
        ]);
      return `### ${group}\n\n${table(["Key", "Default", "Meaning"], rows)}`;
    })
    .join("\n\n"),
  example: `\`\`\`ts\n${readFileSync(new URL("../examples/headless-review.ts", import.meta.url), "utf8")}\`\`\``,
};

/** The docs that come from the source's tables, as they should be, by path. */
export function generatedDocs(): Map<URL, string> {
  const pages = ["reference.md", "scripting.md"].map((name): [URL, string] => {
    const path = new URL(`../${name}`, import.meta.url);
    const filled = readFileSync(path, "utf8").replace(
      /(<!-- generated: (\w+) -->\n).*?(<!-- end -->)/gs,
      (_, start, section, end) => `${start}${SECTIONS[section]}\n${end}`,
    );
    return [path, filled];
  });
  const jsonSchema = {
    title: "pi-plan-review settings",
    ...schema,
    properties: { $schema: { type: "string" }, ...properties },
    additionalProperties: false,
  };
  return new Map([
    ...pages,
    [new URL("../settings.schema.json", import.meta.url), `${JSON.stringify(jsonSchema, null, 2)}\n`],
  ]);
}
