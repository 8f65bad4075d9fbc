import type {
  copyToClipboard,
  createBashToolDefinition,
  createEditToolDefinition,
  createWriteToolDefinition,
  getAgentDir,
  getShellConfig,
  SessionManager,
  SettingsManager,
  stripFrontmatter,
  withFileMutationQueue,
} from "@mariozechner/pi-coding-agent";
import type { CURSOR_MARKER, Text } from "@mariozechner/pi-tui";

/** The values that come from the running Pi. Only the entry file can import them: see docs/architecture.md. */
export interface PiSdk {
  readonly copyToClipboard: typeof copyToClipboard;
  readonly createBashToolDefinition: typeof createBashToolDefinition;
  readonly createEditToolDefinition: typeof createEditToolDefinition;
  readonly createWriteToolDefinition: typeof createWriteToolDefinition;
  readonly getAgentDir: typeof getAgentDir;
  readonly getShellConfig: typeof getShellConfig;
  readonly SessionManager: typeof SessionManager;
  readonly SettingsManager: typeof SettingsManager;
  readonly stripFrontmatter: typeof stripFrontmatter;
  readonly withFileMutationQueue: typeof withFileMutationQueue;
  readonly CURSOR_MARKER: typeof CURSOR_MARKER;
  readonly Text: typeof Text;
}
