import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { EARLY_PI, LATEST_PI, ROOT } from "../support/hosts.js";
import { onHosts } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { PLAN, type World, writes } from "../support/world.js";

const scratch = mkdtempSync(join(tmpdir(), "plan-review-install-"));
const repository = join(scratch, "owner", "pi-plan-review.git");
const consumer = join(scratch, "consumer");
/** As in a user's shell: nothing of the npm script that runs these tests. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local|command)|^NODE_ENV$/.test(name),
  ),
);
const run = (cwd: string, file: string, ...args: string[]) =>
  execFileSync(file, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

const gitAlias = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: `url.file://${scratch}/.insteadOf`,
  GIT_CONFIG_VALUE_0: "https://localhost/",
};

beforeAll(() => {
  for (const file of run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  run(repository, "git", "init", "-q");
  run(repository, "git", "add", "-A");
  run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Snapshot");

  mkdirSync(consumer);
  run(ROOT, "npm", "pack", "--pack-destination", scratch);
  const tarball = join(scratch, readdirSync(scratch).find((name) => name.endsWith(".tgz")) ?? "");
  writeFileSync(join(consumer, "package.json"), '{ "type": "module" }');
  run(consumer, "npm", "install", "--omit=dev", "--engine-strict", "--no-audit", tarball);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Installs through Pi itself. From then on, Pi has nothing of ours but what its settings name. */
async function install(world: World, source: string, more = {}) {
  const { node, cli } = world.host;
  const installing = { ...env, PATH: `${dirname(node)}:${env.PATH}`, PI_CODING_AGENT_DIR: world.agentDir, ...more };
  expect(await world.exec(node, [cli, "install", source], { env: installing })).toMatchObject({ code: 0 });
  world.extensions.shift();
}

async function expectMainJob(world: World, installedAt: string) {
  for (const unwanted of ["@mariozechner/pi-coding-agent", "@mariozechner/pi-tui", "@earendil-works", "vitest"]) {
    for (const folder of [installedAt, consumer])
      expect(existsSync(join(folder, "node_modules", unwanted)), unwanted).toBe(false);
  }

  // The README's steps, with its keys.
  world.write("verify.sh", "grep hello hello.txt");
  const pi = await world.reviewing(`${PLAN}\n\nVerify: \`sh verify.sh\``);
  world.reply(writes());
  await pi.approve();
  await pi.see("sh verify.sh not run");
  await pi.submit("/plan");
  await pi.seeReady("T verify");
  await pi.press("T");
  await pi.seeReady("❯ Cancel");
  await pi.press(KEY.down, "❯ Run");
  await pi.press(KEY.enter);
  await pi.seeReady(/sh verify\.sh +passed.*D done/);
  await pi.press("D", "Close the plan?");
  await pi.press("G", /❯ Close/);
  await pi.press(KEY.enter, "The plan is closed");
  // Offline, Pi says that it cannot download its own search programs.
  const expected = /(fd|ripgrep) not found|verify\.sh not run/;
  expect(
    pi.raw.match(/(warning|error|conflict|issues)[^\r\n]*/gi)?.filter((line) => !expected.test(line)) ?? [],
  ).toEqual([]);
  expect(
    (await world.exec(world.host.node, [join(installedAt, "dist/cli.mjs"), "-", "--print"], { input: PLAN })).stdout,
  ).toContain("Check it twice");
}

onHosts(
  (createWorld) => {
    test("the packed tarball runs the main job", async () => {
      const installed = join(consumer, "node_modules/pi-plan-review");
      const world = await createWorld();
      await install(world, installed);
      await expectMainJob(world, installed);
    });

    test("a git install builds without dev dependencies, and runs the main job", async () => {
      const world = await createWorld();
      await install(world, "git:localhost/owner/pi-plan-review.git", gitAlias);
      await expectMainJob(world, join(world.agentDir, "git/localhost/owner/pi-plan-review"));
    });

    test("with ignore-scripts, /plan and --plan send nothing and say what to run, and that works", async () => {
      const world = await createWorld();
      const noScripts = { npm_config_ignore_scripts: "true" };
      await install(world, "git:localhost/owner/pi-plan-review.git", { ...gitAlias, ...noScripts });
      const tries = [
        await world.headless("-p", "/plan add retries"),
        await world.headless("--plan", "-p", "add retries"),
      ];
      expect([tries.map(({ code }) => code), world.requests, tries[1].stderr]).toEqual([[1, 1], [], tries[0].stderr]);

      const [, steps = "", folder = ""] = /Run "(.*)" in (.*) and restart Pi/.exec(tries[0].stderr) ?? [];
      execFileSync("sh", ["-c", steps], { cwd: folder, env: { ...env, ...noScripts } });
      await expectMainJob(world, folder);
    });
  },
  [EARLY_PI, LATEST_PI],
);

test("the installed plan-review command runs, and has the changelog's latest version", () => {
  const latest = /^## (.+)/m.exec(readFileSync(join(ROOT, "CHANGELOG.md"), "utf8"))?.[1];
  expect(run(consumer, "node_modules/.bin/plan-review", "--version")).toBe(`${latest}\n`);
});

test("the controller's example type-checks and runs against the installed package", () => {
  writeFileSync(join(consumer, "example.ts"), readFileSync(join(ROOT, "docs/examples/headless-review.ts")));
  run(
    consumer,
    join(ROOT, "node_modules/.bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2023",
    "example.ts",
  );
  expect(run(consumer, process.execPath, "example.js")).toBe(
    "viewer revision 1\napproval Step 1 of 2\napproval Step 2 of 2\napproval Step 2 of 2\n# Plan: greet\n\n- Write hello.txt\n",
  );
});
