import { messageOf, Refusal } from "../../core/refusal.js";
import type { PiSdk } from "./sdk.js";

/** For the terminal only: Pi may write an escape to stdout, which in the other modes belongs to a program. */
export async function copyText(sdk: PiSdk, text: string): Promise<void> {
  try {
    await sdk.copyToClipboard(text);
  } catch (error) {
    throw new Refusal(`Nothing was copied (${messageOf(error)}). Save the plan to a file instead.`);
  }
}
