// Keeping requests in step with the reader.

import { Refusal } from "./api.js";
import { complain } from "./notices.js";

const MILLISECONDS_BETWEEN_ATTEMPTS = 2000;

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** One run of `task` at a time. Any number of calls during a run lead to one more, so it ends on the latest state. */
export function oneAtATime(task) {
  let running = null;
  let wanted = false;
  const drain = async () => {
    try {
      while (wanted) {
        wanted = false;
        await task().catch((error) => {
          if (!wanted) throw error; // or else it failed on a state that is gone
        });
      }
    } finally {
      running = null;
    }
  };
  return () => {
    wanted = true;
    running ??= drain();
    return running;
  };
}

/** Tries again for as long as the workshop is out of reach, as when a phone sleeps or the workshop restarts. */
export async function persistently(request, signal) {
  let notice;
  for (;;) {
    try {
      const reply = await request();
      notice?.remove();
      return reply;
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "offline")) throw error;
      notice = complain(error.message);
      await pause(MILLISECONDS_BETWEEN_ATTEMPTS, signal);
    }
  }
}
