#!/usr/bin/env node
// Codex's hook starts after every turn. One that has nothing to do with a plan is answered before the rest is loaded.
import { answerIfIdle } from "./hook/idle-codex.js";

if (process.argv.slice(2).join(" ") !== "hook codex" || !answerIfIdle()) await import("./main.js");
