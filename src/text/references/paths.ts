/**
 * How sure it is that some text is a path. A `guess`, such as `and/or`, counts only if the workspace has it. A `likely`
 * one, such as `src/utils`, also counts if its first folder exists. A `sure` one always counts.
 */
export type Certainty = "sure" | "likely" | "guess";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Endings that are rarely the name of a property or of a domain. */
const FILE_ENDINGS =
  words(`ts tsx mts cts js jsx mjs cjs vue svelte astro py pyi ipynb rb erb go rs java kt kts swift cs
  csproj cpp cc hpp php ex exs erl hs scala clj dart lua zig sh bash ps1 bat sql prisma graphql gql tf tfvars hcl
  nix md mdx mdc rst txt json jsonc yaml yml toml ini xml plist gradle html css scss sass less`);
/** These make a path of `src/a.env`, but not of `process.env`. */
const OTHER_ENDINGS = words(`c h m r pl env lock mod sum conf cfg config properties example snap svg ico
  patch tmpl j2 proto hbs ejs service`);
/** Such a file is as often an upload, a key in a bucket or a program's output as a part of the project. */
const DATA_ENDINGS = words("log csv tsv jsonl png jpg jpeg gif webp pdf db sqlite");
const NAMES_WITHOUT_ENDING = /^(?:(?:Docker|Make|Gem|Rake|Proc|Jenkins|Just|Caddy)file(?:\.\w+)?|LICENSE|CODEOWNERS)$/;
const DOT_FILE = /^\.(?:env(?:\.\w+)*|\w+(?:rc|ignore)|editorconfig|gitattributes)$/;
const PRODUCT = /^(?:node\.js|(?:llama|whisper)\.cpp|bun\.sh|docs\.rs|(?:discord|web3)\.py)$/i;
/** Any one word before `.js` may be a library, unless it is one that projects name their own files by. */
const MAYBE_LIBRARY =
  /^(?!(?:index|main|app|server|config|utils?|helpers?|routes|api|cli)\.)[A-Za-z][a-z\d]*\.js$|^[A-Z]+\.js$/;
/** A property or a setting whose name is also a file's ending. */
const MEMBER = new RegExp(
  [
    String.raw`^(?:this|self|res|resp|response|req|request|result|ctx|express|props|args|opts|df|spark)\.\w+$`,
    String.raw`^(?:\w|\w+(?:Response|Request))\.json$|^(?:router|history)\.go$|^[a-z]+\.[a-z]+\.sql$`,
  ].join("|"),
);
const DOMAIN = /^(?:[\w-]+\.)+(?:com|org|net|io|dev|app|ai|co|in|land)\//i;
const ENDPOINT = /^(?:GET|POST|PUT|PATCH|DELETE) /;
const PLACEHOLDER = /\.\.\.|(?:^|\/)(?:path\/to|your[-_]|foo\b)|XX|NNN|YYYY|[Xx]xx/;
/** A call, an assignment or a quoted string. `app/(shop)/page.tsx` and `it's.md` are none. */
const CODE = /\w\(|[=;,]|(?:^|[^\p{L}\d])'/u;
const SYSTEM_FOLDER = /^(?:~|\/(?:etc|home|Users|root|usr|var|tmp|opt|dev))\/./;
const WEB_ENDING = /\.(?:json|html|xml|txt|js|css|php)$/;
const LONGEST_PATH = 400;

/** Gives `undefined` for text that is surely no path. `isCode` says that it fills a code span or is a link's target. */
export function certaintyOf(path: string, isCode: boolean): Certainty | undefined {
  if (path.length > LONGEST_PATH || !/\p{L}/u.test(path) || /[*?{}<>|"`\\]|\/\/|^\$/.test(path)) return undefined;
  const parts = path.split("/");
  const name = parts.at(-1) ?? "";
  if (parts.length === 1) return bareCertainty(name, isCode);
  if (DOMAIN.test(path) || ENDPOINT.test(path)) return undefined;
  if (PLACEHOLDER.test(path) || CODE.test(path) || /\s|^@|^application\//.test(path)) return "guess";
  if (SYSTEM_FOLDER.test(path)) return "sure";
  // This may be a route, which is told from a file by whether the workspace holds it.
  if (path.startsWith("/")) return FILE_ENDINGS.has(endingOf(name)) && !WEB_ENDING.test(name) ? "sure" : "likely";
  // Either a list, as in `React/Next.js` and `a.ts/b.ts`, or an import that is relative to some other file.
  const isList = parts.slice(0, -1).some(isFileName) || (!isCode && /^[A-Z][\w.]*\/[A-Z]\w*\.js$/.test(path));
  if (isList || /^\.\.?\/.*\.js$/.test(path)) return "guess";
  if (isFileName(name)) return DATA_ENDINGS.has(endingOf(name)) ? "likely" : "sure";
  if (!isCode || path.startsWith(".")) return "guess";
  // Django writes its routes as `api/orders/`.
  return name === "" && parts.length > 2 && parts[0] !== "api" ? "sure" : "likely";
}

function bareCertainty(name: string, isCode: boolean): Certainty | undefined {
  if (PRODUCT.test(name) || !isFileName(name)) return undefined;
  // In prose, `NextAuth.js` is a product more often than `UserCard.js` is a file.
  if (!isCode && /^[A-Z]\w*\.js$/.test(name)) return "guess";
  // `.test.ts` is an ending, not a name.
  const isDoubtful = /^[._-]\w*\.|^\.|\s/.test(name.replace(/^__/, "")) || MAYBE_LIBRARY.test(name);
  const isSure =
    FILE_ENDINGS.has(endingOf(name)) && !isDoubtful && ![MEMBER, PLACEHOLDER, CODE].some((form) => form.test(name));
  return isSure ? "sure" : "guess";
}

function isFileName(name: string): boolean {
  const ending = endingOf(name);
  const hasEnding = [FILE_ENDINGS, OTHER_ENDINGS, DATA_ENDINGS].some((endings) => endings.has(ending));
  return hasEnding || NAMES_WITHOUT_ENDING.test(name) || DOT_FILE.test(name);
}

function endingOf(path: string): string {
  return /\.(\w+)$/.exec(path)?.[1] ?? "";
}
