#!/usr/bin/env node
// Agents run the hook after every turn. One that has nothing to do with a plan is answered before the rest is loaded.
import { answerIfIdle } from "./hook/idle.js";

if (process.argv[2] !== "hook" || !answerIfIdle(process.argv[3] ?? "")) await import("./main.js");
