import { READ_ONLY, type ShellVerdict, unknown } from "./verdict.js";

/**
 * What a value can be, narrowest first; each may also be empty. A `number` is safe in arithmetic, where bash would run
 * `a[$(cmd)]`. A `word` survives being left unquoted. An `operand` at least does not begin with a dash.
 */
export type Shape = (typeof SHAPES)[number];
const SHAPES = ["number", "word", "operand", "any"] as const;

/** Variables that change only how a program presents its output. */
const PRESENTATION =
  /^(LC_[A-Z]+|LANG|LANGUAGE|TZ|TERM|COLUMNS|LINES|CI|NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|GREP_COLORS?|LS_COLORS|TIME_STYLE|MANWIDTH|NODE_ENV|GOOS|GOARCH|GH_REPO|GIT_(OPTIONAL_LOCKS|TERMINAL_PROMPT)|HOMEBREW_NO_[A-Z_]+)$/;
const PAGER = /^(GIT_|GH_|MAN|SYSTEMD_)?PAGER$/;

/** Variables that steer the shell, or that are often exported already, so that a bare assignment reaches programs. */
const STEERING = [
  /^(_|IFS|ENV|HOME|PWD|OLDPWD|SHELL|SHELLOPTS|PS\d|PROMPT.*|OPTIND|REPLY|MAPFILE|S?RANDOM|SECONDS|HIST.*|TMP|TMPDIR|TEMP)$/,
  /^([A-Z]*PATH|[a-z]*path|.*PAGER|.*EDITOR|VISUAL|BROWSER|LESS.*|MAN[A-Z]+|GZIP|BZIP2?|UNZIP|ZIPINFO|TAPE|CC|CXX|READNULLCMD|NULLCMD)$/,
  /^(BASH|LD_|DYLD_|GIT_|GH_|SSH|SSL|XDG_|NODE_|NPM_|npm_|YARN_|PNPM_|COREPACK_|PYTHON|PIP_|UV_|PERL|RUBY|GEM_|BUNDLE_|JAVA_|RUST|CARGO|GO[A-Z]|DOCKER_|KUBE|HOMEBREW_|RIPGREP_|CURL_|BAT_|POSIXLY_)/,
  /(_OPTS?|_OPTIONS|FLAGS|_proxy|_PROXY|IGNORE)$/,
];

const PRESET: ReadonlyMap<string, Shape> = new Map([
  ...["?", "#", "$", "!", "RANDOM", "SECONDS", "PIPESTATUS", "UID"].map((name) => [name, "number"] as const),
  ...["HOME", "PWD", "OLDPWD", "TMPDIR"].map((name) => [name, "word"] as const),
]);

/** Whether a variable may be put in a program's environment. */
export function isHarmlessEnvironment(name: string, value: string | undefined): boolean {
  return PRESENTATION.test(name) || (PAGER.test(name) && (value === "" || value === "cat"));
}

/** For each variable, the widest shape that it takes anywhere in the command, in any order of execution. */
export class Variables {
  readonly #shapes = new Map<string, Shape>();
  readonly #sketches = new Map<string, string | undefined>();
  /** Goes up whenever a shape widens. A verdict that was reached before then must be worked out again. */
  revision = 0;

  shapeOf(name: string): Shape {
    return PRESET.get(name) ?? this.#shapes.get(name) ?? "any";
  }

  /** Roughly the path that the variable was last set to. */
  sketchOf(name: string): string | undefined {
    return this.#sketches.get(name);
  }

  assign(name: string | undefined, shape: Shape, part: string, sketch?: string): ShellVerdict {
    if (!name || !/^[A-Za-z_]\w*$/.test(name)) return unknown(part, "sets a variable whose name is not plain");
    if (PRESET.has(name) || STEERING.some((pattern) => pattern.test(name))) {
      return unknown(part, `sets ${name}, which can change what runs`);
    }
    this.#sketches.set(name, sketch);
    const before = this.#shapes.get(name);
    // These can also be set by `env` or a prefix, which is not tracked.
    const after = PRESENTATION.test(name) ? "any" : shape;
    if (!before || SHAPES.indexOf(after) > SHAPES.indexOf(before)) {
      this.#shapes.set(name, after);
      this.revision += 1;
    }
    return READ_ONLY;
  }
}
