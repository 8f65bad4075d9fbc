// The baseline for plan-review's first frame: the least that any Ink program which reads Markdown has to do.
import { readFileSync } from "node:fs";
import { render, Text } from "ink";
import { lexer } from "marked";
import { createElement } from "react";

const tokens = lexer(readFileSync(process.argv[2], "utf8"));
render(createElement(Text, null, `line 1/${tokens.length}`));
