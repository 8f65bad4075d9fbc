import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { scopeOf } from "../../src/work/scope/read-scope.js";
import { ROOT } from "../support/hosts.js";
import { casesIn, checked } from "../support/scope.js";

const kinds = JSON.parse(readFileSync(`${ROOT}/test/fixtures/scope/kinds.json`, "utf8"));

describe.each(["before", "after"])("a scope that is read %s the work", (when) => {
  it.each(kinds.check)("places the files: $name", async ({ plan, before, after, departures, untouched }) => {
    expect(await checked(plan, before, after, when)).toMatchObject({ departures, untouched });
  });
});

it.each(kinds.verify)("the commands are found: $name", ({ plan, commands }) => {
  expect(scopeOf(plan).commands.map(({ command }) => command)).toEqual(commands);
});

const plans = ["later", "last"].flatMap((name) =>
  casesIn(readFileSync(`${ROOT}/test/fixtures/scope/${name}.txt`, "utf8")),
);

describe.each(["before", "after"])("a plan in a tool's own style, read %s the work", (when) => {
  it.each(plans)("$name", async ({ plan, before, after, departures, untouched, commands }) => {
    const result = await checked(plan, before, after, when);
    expect(result).toMatchObject({ departures, untouched });
    expect(result.scope.commands.map(({ command }) => command)).toEqual(commands);
  });
});

describe.each(["before", "after"])("another language, ecosystem or layout, read %s the work", (when) => {
  const variations = casesIn(readFileSync(`${ROOT}/test/fixtures/scope/variations.txt`, "utf8"));
  it.each(variations)("$name", async ({ plan, before, after, departures, untouched }) => {
    expect(await checked(plan, before, after, when)).toMatchObject({ departures, untouched });
  });
});
