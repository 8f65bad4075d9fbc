import { type LoadedSettings, loadSettings } from "../../io/settings.js";
import type { Settings } from "../../io/settings-schema.js";
import { keyProblems } from "../../review/kit/keymap.js";
import type { Notices } from "./notices.js";
import type { PiHost } from "./pi-host.js";

/** The settings in force, and the way to read their file again. */
export class LiveSettings {
  private file: LoadedSettings;

  constructor(
    private readonly host: PiHost,
    private readonly notices: Notices,
    private readonly onLoad: (values: Settings) => void,
  ) {
    this.file = this.load();
  }

  get values(): Settings {
    return this.file.values;
  }

  get path(): string {
    return this.file.path;
  }

  get problems(): readonly string[] {
    return this.file.problems;
  }

  reload(): void {
    this.file = this.load();
  }

  reportProblems(): void {
    if (this.problems.length > 0) this.notices.tell(this.problems.join("\n"), "warning");
  }

  private load(): LoadedSettings {
    const file = loadSettings(this.host.sdk.getAgentDir(), keyProblems);
    this.onLoad(file.values);
    return file;
  }
}
