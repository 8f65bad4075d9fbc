import type { Syntax } from "refractor/core";

type Import = () => Promise<{ default: Syntax }>;

/** Each grammar is a chunk of its own. A key holds Prism's name for it, then other names and file endings. */
const GRAMMARS: Readonly<Record<string, readonly Import[]>> = {
  "bash sh shell zsh console shellscript env dotenv": [() => import("refractor/bash")],
  "batch bat cmd": [() => import("refractor/batch")],
  "c h": [() => import("refractor/c")],
  "clojure clj": [() => import("refractor/clojure")],
  cmake: [() => import("refractor/cmake")],
  "cpp c++ cc hpp cxx": [() => import("refractor/cpp")],
  "csharp cs c#": [() => import("refractor/csharp")],
  css: [() => import("refractor/css")],
  dart: [() => import("refractor/dart")],
  "diff patch": [() => import("refractor/diff")],
  "docker dockerfile": [() => import("refractor/docker")],
  "elixir ex exs": [() => import("refractor/elixir")],
  "erlang erl": [() => import("refractor/erlang")],
  "fsharp fs f#": [() => import("refractor/fsharp")],
  "gherkin feature": [() => import("refractor/gherkin")],
  glsl: [() => import("refractor/glsl")],
  "go golang": [() => import("refractor/go")],
  "graphql gql prisma": [() => import("refractor/graphql")],
  "groovy gradle": [() => import("refractor/groovy")],
  "haskell hs": [() => import("refractor/haskell")],
  "hcl tf tfvars terraform": [() => import("refractor/hcl")],
  http: [() => import("refractor/http")],
  "ini conf cfg properties": [() => import("refractor/ini")],
  java: [() => import("refractor/java")],
  "json jsonc json5 jsonl": [() => import("refractor/json")],
  "julia jl": [() => import("refractor/julia")],
  "kotlin kt kts": [() => import("refractor/kotlin")],
  "latex tex": [() => import("refractor/latex")],
  less: [() => import("refractor/less")],
  lua: [() => import("refractor/lua")],
  "makefile make mk": [() => import("refractor/makefile")],
  "markdown md mdx": [() => import("refractor/markdown")],
  nginx: [() => import("refractor/nginx")],
  nix: [() => import("refractor/nix")],
  "objectivec objc": [() => import("refractor/objectivec")],
  "ocaml ml": [() => import("refractor/ocaml")],
  "perl pl": [() => import("refractor/perl")],
  php: [() => import("refractor/php")],
  "powershell ps1 pwsh": [() => import("refractor/powershell")],
  "protobuf proto": [() => import("refractor/protobuf")],
  "python py": [() => import("refractor/python")],
  r: [() => import("refractor/r")],
  "ruby rb": [() => import("refractor/ruby")],
  "rust rs": [() => import("refractor/rust")],
  scala: [() => import("refractor/scala")],
  "scss sass": [() => import("refractor/scss")],
  "solidity sol": [() => import("refractor/solidity")],
  "sql psql postgresql mysql sqlite": [() => import("refractor/sql")],
  swift: [() => import("refractor/swift")],
  toml: [() => import("refractor/toml")],
  "tsx jsx js javascript mjs cjs": [() => import("refractor/tsx")],
  "typescript ts mts cts": [() => import("refractor/typescript")],
  "yaml yml": [() => import("refractor/yaml")],
  zig: [() => import("refractor/zig")],
  // Scripts and styles inside markup are coloured by their own grammars.
  "markup html xml svg vue svelte astro": [() => import("refractor/css"), () => import("refractor/javascript")],
};

export interface Grammar {
  readonly name: string;
  readonly imports: readonly Import[];
}

const BY_NAME = new Map(
  Object.entries(GRAMMARS).flatMap(([key, imports]) => {
    const names = key.split(" ");
    const grammar: Grammar = { name: names[0] ?? key, imports };
    return names.map((name) => [name, grammar] as const);
  }),
);

/** The grammar for a fence's language or a file's ending. */
export function grammarFor(language: string): Grammar | undefined {
  return BY_NAME.get(language.toLowerCase());
}
