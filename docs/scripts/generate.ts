// `npm run docs`: brings the generated parts of the docs up to date.
import { writeFileSync } from "node:fs";
import { generatedDocs } from "./reference.js";

for (const [path, content] of generatedDocs()) writeFileSync(path, content);
