import type {
  copyToClipboard,
  getAgentDir,
  SessionManager,
  SettingsManager,
  stripFrontmatter,
  withFileMutationQueue,
} from "@mariozechner/pi-coding-agent";
import type { CURSOR_MARKER, Text } from "@mariozechner/pi-tui";

/** The values that come from the running Pi. Only the entry file can import them: see docs/architecture.md. */
export interface PiSdk {
  readonly copyToClipboard: typeof copyToClipboard;
  readonly getAgentDir: typeof getAgentDir;
  readonly SessionManager: typeof SessionManager;
  readonly SettingsManager: typeof SettingsManager;
  readonly stripFrontmatter: typeof stripFrontmatter;
  readonly withFileMutationQueue: typeof withFileMutationQueue;
  readonly CURSOR_MARKER: typeof CURSOR_MARKER;
  readonly Text: typeof Text;
}
