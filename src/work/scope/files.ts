import type { Scope, ScopeFile, ScopePaths } from "../../core/scope.js";
import type { Node } from "../../text/plan/structure.js";
import type { Claim } from "./claims.js";
import { describedIn } from "./described.js";
import { impliedBy } from "./implied.js";
import { isFilesLine, type Passage } from "./passages.js";
import { foldersOf } from "./path-index.js";
import { isFile, type Resolved, resolve, type Surroundings } from "./resolve.js";
import type { Role } from "./roles.js";

type Worth = "promised" | "allowed" | undefined;
/** `body` is any section of a plan whose steps name no file, and `beside` one of a plan whose steps do. */
type Where = "work" | "body" | "beside" | "checks" | "background";

/** What a name is worth, by what is said of it and where. */
const WORTH: Partial<Record<Role, Partial<Record<Where, Worth>>>> = {
  object: { work: "promised", body: "promised", beside: "promised", checks: "allowed", background: "allowed" },
  changed: { work: "promised", body: "promised", beside: "allowed", checks: "allowed" },
  subject: { work: "promised", body: "allowed", beside: "allowed" },
  optional: { work: "allowed", body: "allowed", beside: "allowed" },
  named: { work: "allowed", body: "allowed" },
};

/** The running program may be what makes such a file, so only the plan's plain word promises it. */
const DATA_FILE =
  /\.(?:jsonl?|ya?ml|toml|ini|txt|xml|html|lock|log|csv|db|sqlite|env|conf|cfg)$|(?:^|\/)\.[^/]+$|^(?:dist|build|out|tmp)\//;

/** Weighs all that a plan says of its files. `bodyStart` is the first line after the front matter. */
export function filesOf(
  passages: readonly Passage[],
  claims: readonly Claim[],
  bodyStart: number,
  around: Surroundings,
): Pick<Scope, "files" | "ruledOut" | "symbols" | "implied" | "described"> {
  const { resolved, others } = resolve(claims, around);
  // Steps in the front matter only sum up a body that holds the work.
  const isInStep = ({ passage }: Claim): boolean => passage.steps.length > 0 && passage.node.start >= bodyStart;
  const stepsNameFiles = resolved.some((claim) => isInStep(claim) && claim.role in WORTH);
  const worthOf = (claim: Claim): Worth => WORTH[claim.role]?.[whereIs(claim, stepsNameFiles) as Where];

  const worthy = resolved.filter(worthOf);
  const holders = new Set(worthy.flatMap(({ paths }) => foldersOf(paths.path)));
  const named = new Set([...holders, ...pathsOf(worthy)]);
  const { hasLists, isInAskedForm, isOpen, counts } = listsIn(resolved);
  const inScope = new Set(worthy.filter((claim) => counts(claim) && !isOnlyPlace(claim, holders)));

  // Only a step's plain word promises a file that the plan calls optional somewhere.
  const optional = pathsOf(
    resolved.filter(({ role, isListed, passage }) =>
      role === "optional" ? isListed || passage.node.content.kind === "heading" : passage.isOptional,
    ),
  );
  const isPromise = (claim: Resolved): boolean =>
    worthOf(claim) === "promised" &&
    canPromise(claim) &&
    (!optional.has(claim.paths.path) || (isInStep(claim) && claim.role !== "subject"));
  const ruledOut = resolved.filter(
    ({ role, paths }) => role === "ruledOut" || (role === "leftOut" && !named.has(paths.path)),
  );
  const outside = resolved.filter(
    (claim) => !inScope.has(claim) && isOpen(claim.passage) && !holders.has(claim.paths.path),
  );
  // A symbol is seldom named but for the work, so one in passing counts too.
  const symbols = others.filter((claim) => worthOf(claim.role === "inPassing" ? { ...claim, role: "named" } : claim));
  const hasFile = hasLists ? (): boolean => true : withFiles([...inScope]);
  const bodyHasFiles = [...inScope].some(({ passage }) => passage.node.start >= bodyStart);
  const unplaced = passages.filter((each) => !hasFile(each) && !(bodyHasFiles && each.node.start < bodyStart));
  return {
    files: merged([...inScope], isPromise),
    ruledOut: [...new Map(ruledOut.map((claim) => [claim.paths.path, entryOf(claim)])).values()],
    // Steps that list their files leave nothing to guess.
    ...impliedBy({
      outside,
      named,
      hasFile,
      ...(isInAskedForm ? { symbols: [], passages: [] } : { symbols, passages }),
    }),
    ...describedIn(unplaced),
  };
}

/** Tells whether the plan says where a passage's work goes: in the passage, or in an entry or a section above it. */
function withFiles(claims: readonly Resolved[]): (passage: Passage) => boolean {
  const homes = new Set(
    claims.map(({ passage: { node } }) =>
      node.entry || node.content.kind === "heading" ? node : (node.parent ?? node),
    ),
  );
  const isInHome = (node?: Node): boolean => node !== undefined && (homes.has(node) || isInHome(node.parent));
  return ({ node }) => isInHome(node);
}

interface Lists {
  readonly hasLists: boolean;
  readonly isInAskedForm: boolean;
  /** Whether no step's own list speaks for the passage. */
  isOpen(passage: Passage): boolean;
  /** Where the plan has lists, its other words only say when a listed file changes. */
  counts(claim: Resolved): boolean;
}

function listsIn(claims: readonly Resolved[]): Lists {
  const isEntry = ({ isListed, passage }: Claim): boolean => isListed === true && passage.part !== "looseList";
  const listed = pathsOf(claims.filter(isEntry));
  // A list of the new or the deleted files alone leaves the changed ones to the steps.
  const lists = claims
    .filter(isEntry)
    .flatMap(({ passage }) => (passage.part === "list" && !passage.isNew && !passage.isDeleted ? passage : []));
  const closed = new Set(lists.flatMap(({ steps }) => steps));
  const isInAskedForm = lists.some(isFilesLine);
  const areStepLists = lists.every(({ steps }) => steps.length > 0);
  const isOpen = ({ steps }: Passage): boolean =>
    steps.length === 0 ? !isInAskedForm : !steps.some((step) => closed.has(step));
  return {
    hasLists: lists.length > 0,
    isInAskedForm,
    isOpen,
    counts(claim) {
      if (lists.length === 0 || isEntry(claim)) return true;
      // Where each step has its own list, one that forgot it still promises the files that it plainly changes.
      const isChanged = isFile(claim) && (claim.role === "object" || claim.role === "changed");
      const isLeftToWords = areStepLists && claim.passage.steps.length > 0 && isChanged;
      return isOpen(claim.passage) && (listed.has(claim.paths.path) || isLeftToWords);
    },
  };
}

function whereIs(
  { isListed, passage: { part, checks, opensStep } }: Claim,
  stepsNameFiles: boolean,
): Where | undefined {
  if (part === "aside") return undefined;
  if (part === "background") return part;
  if (isListed && part !== "looseList") return "work";
  if (checks && checks !== "tests" && !opensStep) return "checks";
  if (part === "work") return part;
  return stepsNameFiles ? "beside" : "body";
}

/** In "the server (`api/`): change `api/a.ts`", the folder only says where. */
function isOnlyPlace(claim: Resolved, holders: ReadonlySet<string>): boolean {
  const { paths, isListed, isEvery, role, passage } = claim;
  if (isFile(claim) || isEvery) return false;
  // A listed folder may head a tree of bullets.
  if (isListed) return passage.node.children.length > 0 && holders.has(paths.path);
  if (role === "object" && passage.node.content.kind !== "heading") return false;
  return holders.has(paths.path) || (passage.part !== "work" && role !== "object" && role !== "changed");
}

function canPromise(claim: Resolved): boolean {
  const { passage, isListed, isAbsent, certainty, role, path } = claim;
  if (passage.isOptional) return false;
  if (isListed) return true;
  // Each machine has its own, which git never sees.
  if (isAbsent && /(?:^|\/)\.env(?:\.local)?$/.test(path)) return false;
  return isFile(claim) && (!isAbsent || (certainty === "sure" && (role === "object" || !DATA_FILE.test(path))));
}

const pathsOf = (claims: readonly Resolved[]): Set<string> => new Set(claims.map(({ paths }) => paths.path));
const entryOf = ({ paths, passage }: Resolved): ScopePaths => ({ ...paths, line: passage.node.start });

function merged(claims: readonly Resolved[], isPromise: (claim: Resolved) => boolean): ScopeFile[] {
  const groups = new Map<string, [Resolved, ...Resolved[]]>();
  for (const claim of claims) {
    const key = `${claim.paths.kind} ${claim.paths.path}`;
    if (!groups.get(key)?.push(claim)) groups.set(key, [claim]);
  }
  return [...groups.values()].map((group) => {
    const promises = group.filter(isPromise);
    return {
      ...entryOf(group[0]),
      steps: ascending(group.flatMap(({ passage }) => passage.steps)),
      // What a whole phase promises is due with its last step.
      ...(promises.length > 0 && { promisedBy: ascending(promises.flatMap(({ passage }) => passage.steps.slice(-1))) }),
      ...(group.some(({ isNew, isAbsent }) => isNew && isAbsent) && { isNew: true }),
    };
  });
}

const ascending = (numbers: readonly number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);
