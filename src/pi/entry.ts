// Built as dist/index.ts. Pi maps its own packages only in a .ts file, and compiles that file, so it is kept tiny.
import {
  copyToClipboard,
  type ExtensionAPI,
  getAgentDir,
  SessionManager,
  SettingsManager,
  stripFrontmatter,
  withFileMutationQueue,
} from "@mariozechner/pi-coding-agent";
import { CURSOR_MARKER, Text } from "@mariozechner/pi-tui";
import { register } from "./extension.js";

export default function planReview(pi: ExtensionAPI): void {
  register(pi, {
    copyToClipboard,
    getAgentDir,
    SessionManager,
    SettingsManager,
    stripFrontmatter,
    withFileMutationQueue,
    CURSOR_MARKER,
    Text,
  });
}
