import { Refusal } from "../../../core/refusal.js";
import { NO_APPROVED_PLAN } from "../../../core/transition.js";
import type { LiveWork } from "../../../work/live-work.js";
import type { ScreenContext } from "../../kit/screen.js";
import { ChangesScreen } from "./changes-screen.js";
import type { Comparison } from "./comparison.js";
import { prepare } from "./follower.js";
import { hasNews } from "./looks.js";

/** Opens on what has changed since the person last looked, unless that leaves out the file that they asked for. */
export async function openWorkDiff(context: ScreenContext, work: LiveWork, path?: string): Promise<void> {
  const implementation = context.session.work;
  if (!implementation) throw new Refusal(NO_APPROVED_PLAN);
  const ready = async (): Promise<Comparison> => {
    const { lastLook, to } = work.verdict;
    const news = lastLook && hasNews(work.verdict, implementation) ? (await work.compare(lastLook, to)).files : [];
    const isNews = news.some((change) => path === undefined || change.path === path);
    return prepare(work, implementation, { since: isNews ? lastLook : undefined, path });
  };
  const comparison = await context.unlessFocusMoves(ready());
  if (!comparison) return;
  const screen = new ChangesScreen(context, work, implementation, comparison);
  screen.startAt(path);
  context.push(screen);
}
