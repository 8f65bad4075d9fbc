// Built as dist/index.ts. Pi maps its own packages only in a .ts file, and compiles that file, so it is kept tiny.
import {
  copyToClipboard,
  createBashToolDefinition,
  type ExtensionAPI,
  getAgentDir,
  getShellConfig,
  SessionManager,
  SettingsManager,
  stripFrontmatter,
  withFileMutationQueue,
} from "@mariozechner/pi-coding-agent";
import { CURSOR_MARKER, Text, truncateToWidth, visibleWidth } from "@mariozechner/pi-tui";
import { register } from "./extension.js";

export default function planReview(pi: ExtensionAPI): void {
  register(pi, {
    copyToClipboard,
    createBashToolDefinition,
    getAgentDir,
    getShellConfig,
    SessionManager,
    SettingsManager,
    stripFrontmatter,
    withFileMutationQueue,
    CURSOR_MARKER,
    Text,
    truncateToWidth,
    visibleWidth,
  });
}
