// A hook asks for a review by leaving a folder, named after its session and its process. A reviewer takes the request
// by renaming its file, which only one can do, and puts the verdict beside it.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "../../core/refusal.js";
import { stateFolder } from "../../io/history/state-folder.js";
import { announce, isAlive, OWN_STAMP, othersPresent, type Stamp } from "../../io/presence.js";
import { replaceFile } from "../../io/replace-file.js";
import type { Proposal } from "../agents/agent.js";
import type { Memory } from "./memory.js";

/** What the person is asked to look at. */
export type Subject =
  | (Pick<Proposal, "plan" | "note" | "isRepeated" | "file" | "choices"> & {
      readonly screen: "plan";
      readonly notice?: string;
    })
  | { readonly screen: "check"; readonly memory: Memory };

export type Request = Subject & {
  readonly agent: string;
  readonly cwd: string;
  /** The agent's values of the variables that the review reads, which a popup does not inherit. */
  readonly env: Record<string, string | undefined>;
};

export type Verdict =
  /** `notes` is all that the model must be told besides the plan. */
  | { readonly kind: "approved"; readonly plan: string; readonly notes: string; readonly mode?: string }
  | { readonly kind: "feedback"; readonly plan: string; readonly message: string; readonly text: string }
  /** `isDone` if the person has closed the plan in the check, and `news` of what they undid before that. */
  | { readonly kind: "undecided"; readonly reason: string; readonly isDone?: boolean; readonly news?: string };

const [OPEN, TAKEN_BY, VERDICT] = ["request.json", "taken-by-", "verdict.json"];
const FOLDER_NAME = /^\d+\.\w+\.\d+-\d+$/;
const WAITER = "waiter";

/** Only this user can enter it. */
export function requestsFolder(): string {
  const folder = join(stateFolder(), "requests");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  return folder;
}

export function announceWaiter(): void {
  announce(requestsFolder(), WAITER);
}

export function hasWaiter(): boolean {
  return othersPresent(requestsFolder(), WAITER).length > 0;
}

export class RequestFolder {
  readonly session: string;
  private readonly hook: Stamp;

  constructor(readonly path: string) {
    if (!FOLDER_NAME.test(basename(path)))
      throw new Refusal(`${path} is not a hook's request. To review a file, run plan-review FILE.`);
    [, this.session = "", this.hook = ""] = basename(path).split(".");
  }

  static post(session: string, request: Request): RequestFolder {
    const folder = new RequestFolder(join(requestsFolder(), `${Date.now()}.${session}.${OWN_STAMP}`));
    mkdirSync(folder.path, { mode: 0o700 });
    replaceFile(join(folder.path, OPEN), JSON.stringify(request));
    return folder;
  }

  /** Oldest first. */
  static all(): RequestFolder[] {
    const parent = requestsFolder();
    const names = readdirSync(parent).filter((name) => FOLDER_NAME.test(name));
    return names.sort().map((name) => new RequestFolder(join(parent, name)));
  }

  /** Whether a hook still waits for the verdict. */
  get isWanted(): boolean {
    return existsSync(this.path) && isAlive(this.hook);
  }

  get reviewer(): Stamp | undefined {
    const name = unlessGone(() => readdirSync(this.path))?.find((each) => each.startsWith(TAKEN_BY));
    return name?.slice(TAKEN_BY.length);
  }

  get verdict(): Verdict | undefined {
    return unlessGone(() => JSON.parse(readFileSync(join(this.path, VERDICT), "utf8")));
  }

  /** Returns nothing if another reviewer was first. */
  take(): Request | undefined {
    const taken = join(this.path, TAKEN_BY + OWN_STAMP);
    return unlessGone(() => {
      renameSync(join(this.path, OPEN), taken);
      return JSON.parse(readFileSync(taken, "utf8"));
    });
  }

  answer(verdict: Verdict): void {
    unlessGone(() => replaceFile(join(this.path, VERDICT), JSON.stringify(verdict)));
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The other side may remove the folder at any moment. */
function unlessGone<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
