import { useCallback, useSyncExternalStore } from "react";
import type { ReviewController } from "../src/review/controller.js";
import type { Snapshot } from "../src/review/kit/snapshot.js";

/**
 * The controller's current snapshot. React hears of a burst of changes once, so only the last is laid out.
 * A host that asks for each frame starts the render itself, and React must not start a second one.
 */
export function useReview(controller: ReviewController, isHosted: boolean): Snapshot {
  const subscribe = useCallback(
    (onChange: () => void) => {
      let isDue = false;
      return controller.subscribe(() => {
        if (isHosted || isDue) return;
        isDue = true;
        queueMicrotask(() => {
          isDue = false;
          onChange();
        });
      });
    },
    [controller, isHosted],
  );
  return useSyncExternalStore(subscribe, controller.getSnapshot);
}
