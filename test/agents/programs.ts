// How each real agent is started with a dummy key and no telemetry, and what its model does to propose a plan.
import { existsSync, readFileSync } from "node:fs";
import { ROOT } from "../support/hosts.js";
import { KEY, type TerminalProgram } from "../support/terminal.js";
import type { Script, Step } from "./model.js";
import { pressUntil, say } from "./person.js";

const MODULES = `${ROOT}/test/agents/node_modules`;

const TASK = "add a greeting";

export interface Program {
  command: string[];
  env(url: string): Record<string, string>;
  /** By path within the home folder. */
  files(url: string, project: string): Record<string, string | object>;
  /** Gives it the task, where its command line cannot. */
  begin?(terminal: TerminalProgram, isFirstStart: boolean, hasBegun: () => boolean): Promise<void>;
  /** Its own dialog for a plan, which opens on Yes. */
  dialog?: string;
  /** Whether that dialog follows an approval in the review. */
  asksAgain?: boolean;
  /** For an agent whose model ends its work with a call. */
  ends?(words: string): Step;
  /** For an agent that gives its model only the path of an approved plan. */
  readsPlan?: Script;
  writes(path: string, content: string): Step["call"];
  proposes(plan: string, words: string): Script[];
}

const found = (pattern: RegExp, sent: string) => pattern.exec(sent)?.[0];
const claudePlan = (sent: string) => found(/\/\S+\/\.claude\/plans\/[\w-]+\.md/, sent);
const copilotPlan = (sent: string) => `${found(/\/\S+\/\.copilot\/session-state\/[\w-]+/, sent)}/plan.md`;
const geminiPlan = (sent: string) =>
  `${found(/\/[^\s`]+\/pr-\w+\/home\/\.gemini\/tmp\/[^\s`]+\/plans/, sent)}/greeting.md`;

export const PROGRAMS: Record<string, Program> = {
  claude: {
    command: [
      `${MODULES}/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
      "--permission-mode",
      "plan",
      TASK,
    ],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    }),
    files: (_url, project) => ({
      ".claude.json": {
        hasCompletedOnboarding: true,
        theme: "dark",
        customApiKeyResponses: { approved: ["dummy"], rejected: [] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
    }),
    dialog: "Would you like to proceed?",
    writes: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    proposes: (content, text) => [
      (sent) => ({ call: { name: "Write", input: { file_path: claudePlan(sent), content } } }),
      () => ({ text, call: { name: "ExitPlanMode", input: {} } }),
    ],
  },
  gemini: {
    command: [
      process.execPath,
      `${MODULES}/@google/gemini-cli/bundle/gemini.js`,
      "--approval-mode=plan",
      "-m",
      "gemini-2.5-pro",
      "-i",
      TASK,
    ],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy" }),
    files: () => ({
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
    }),
    dialog: "Ready to start implementation?",
    readsPlan: (sent) => ({ call: { name: "read_file", input: { file_path: geminiPlan(sent) } } }),
    asksAgain: true,
    writes: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    proposes: (content, text) => [
      (sent) => ({ call: { name: "write_file", input: { file_path: geminiPlan(sent), content } } }),
      () => ({ text, call: { name: "exit_plan_mode", input: { plan_filename: "greeting.md" } } }),
    ],
  },
  codex: {
    command: [process.execPath, `${MODULES}/@openai/codex/bin/codex.js`],
    env: () => ({ MOCK_KEY: "dummy" }),
    files: (url, project) => ({
      ".codex/config.toml": `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"
[analytics]
enabled = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
[projects."${project}"]
trust_level = "trusted"
`,
    }),
    async begin(terminal, isFirstStart, hasBegun) {
      const isIdle = () => /mock \w+ · /.test(terminal.text) && !terminal.text.includes("Trust all");
      if (isFirstStart) {
        await pressUntil(terminal, "2", () => terminal.text.includes("› 2. Trust all"), "Trust all and continue");
        await pressUntil(terminal, KEY.enter, isIdle, "› 2. Trust all");
      }
      await terminal.see(/mock \w+ · /);
      // In one line, because Codex forgets a mode that is set while its session is still starting.
      await say(terminal, `/plan ${TASK}`, hasBegun);
    },
    dialog: "Implement this plan?",
    asksAgain: true,
    writes: (path, content) => ({ name: "exec_command", input: { cmd: `printf %s '${content}' > ${path}` } }),
    proposes: (plan, words) => [() => ({ text: `${words}\n\n<proposed_plan>\n${plan}\n</proposed_plan>` })],
  },
  opencode: {
    command: [`${MODULES}/opencode-${process.platform}-${process.arch}/bin/opencode`, "--prompt", TASK],
    env: () => ({
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      npm_config_offline: "true",
    }),
    files: (url) => ({
      ".config/opencode/opencode.json": {
        autoupdate: false,
        share: "disabled",
        model: "mock/m",
        default_agent: "plan",
        enabled_providers: ["mock"],
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "dummy" },
            models: { m: { tool_call: true } },
          },
        },
      },
    }),
    writes: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    proposes: (plan, text) => [() => ({ text, call: { name: "submit_plan", input: { plan } } })],
  },
  copilot: {
    command: [
      `${MODULES}/@github/copilot-${process.platform}-${process.arch}/copilot`,
      "--plan",
      "--allow-all-tools",
      "-i",
      TASK,
    ],
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "m",
    }),
    files: (_url, project) => ({ ".copilot/config.json": { trustedFolders: [project] } }),
    dialog: "Accept plan",
    readsPlan: (sent) => ({ call: { name: "view", input: { path: copilotPlan(sent) } } }),
    ends: (summary) => ({ call: { name: "task_complete", input: { summary } } }),
    asksAgain: true,
    writes: (path, content) => ({
      name: "bash",
      input: { command: `printf %s '${content}' > ${path}`, description: "Write" },
    }),
    proposes: (content, text) => [
      (sent) => {
        const path = copilotPlan(sent);
        return existsSync(path)
          ? { call: { name: "edit", input: { path, old_str: readFileSync(path, "utf8"), new_str: content } } }
          : { call: { name: "create", input: { path, file_text: content } } };
      },
      () => ({ text, call: { name: "exit_plan_mode", input: { summary: "A greeting" } } }),
    ],
  },
};
