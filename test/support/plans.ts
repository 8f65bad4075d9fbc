import { readdirSync, readFileSync } from "node:fs";
import { ROOT } from "./hosts.js";

export const PLANS_FOLDER = `${ROOT}/test/fixtures/plans`;
export const PLAN_NAMES = readdirSync(PLANS_FOLDER);
export const planNamed = (name: string) => readFileSync(`${PLANS_FOLDER}/${name}`, "utf8");
export const [V1, V2, V3] = [1, 2, 3].map((number) => planNamed(`plan-v${number}.md`));
