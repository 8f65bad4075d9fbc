// How each real agent is started with a dummy key and no telemetry, and what its model does to propose a plan.
import { ROOT } from "../support/hosts.js";
import type { Script } from "./model.js";

const MODULES = `${ROOT}/test/agents/node_modules`;

export interface Program {
  command: string[];
  env(url: string): Record<string, string>;
  /** By path within the home folder. */
  files(url: string, project: string): Record<string, string | object>;
  /** On screen once it takes a prompt. */
  ready: string | RegExp;
  proposes(plan: string, words: string): Script[];
}

const found = (pattern: RegExp, sent: string) => pattern.exec(sent)?.[0];
const claudePlan = (sent: string) => found(/\/\S+\/\.claude\/plans\/[\w-]+\.md/, sent);
export const geminiPlan = (sent: string) => `${found(/\/[^\s`]+\/\.gemini\/tmp\/[^\s`]+\/plans/, sent)}/greeting.md`;

export const PROGRAMS = {
  claude: {
    command: [`${MODULES}/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`, "--permission-mode", "plan"],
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
    ready: "plan mode on",
    proposes: (content, text) => [
      (sent) => ({ call: { name: "Write", input: { file_path: claudePlan(sent), content } } }),
      () => ({ text, call: { name: "ExitPlanMode", input: {} } }),
    ],
  },
  gemini: {
    command: [process.execPath, `${MODULES}/@google/gemini-cli/bundle/gemini.js`, "--approval-mode=plan", "-m", "gemini-2.5-pro"],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy" }),
    files: () => ({
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
    }),
    ready: "Type your message",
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
    ready: /hooks/i,
    proposes: (plan, words) => [() => ({ text: `${words}\n\n<proposed_plan>\n${plan}\n</proposed_plan>` })],
  },
} satisfies Record<string, Program>;
