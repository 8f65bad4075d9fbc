import type { PlanSession } from "../../core/session.js";
import type { DiskPlanFiles } from "../../io/plan-files.js";
import type { Compactions } from "./compactions.js";
import type { LiveSettings } from "./live-settings.js";
import type { Notices } from "./notices.js";
import type { PiHost } from "./pi-host.js";
import type { Runs } from "./runs.js";

interface AllBasics {
  readonly host: PiHost;
  readonly session: PlanSession;
  readonly settings: LiveSettings;
  readonly notices: Notices;
  readonly runs: Runs;
  readonly compactions: Compactions;
  readonly planFiles: () => DiskPlanFiles;
}

/** The common dependencies, of which each part names those that it uses. */
export type Basics<Name extends keyof AllBasics> = Pick<AllBasics, Name>;
