import { useCallback, useSyncExternalStore } from "react";
import type { ReviewController } from "../src/review/controller.js";
import type { Snapshot } from "../src/review/view.js";

/** The controller's current snapshot. React hears of a burst of changes once, so only the last is laid out. */
export function useReview(controller: ReviewController): Snapshot {
  const subscribe = useCallback(
    (onChange: () => void) => {
      let isDue = false;
      return controller.subscribe(() => {
        if (isDue) return;
        isDue = true;
        queueMicrotask(() => {
          isDue = false;
          onChange();
        });
      });
    },
    [controller],
  );
  return useSyncExternalStore(subscribe, controller.getSnapshot);
}
