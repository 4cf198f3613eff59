// Helpers that delay, serialise and retry requests.

import { ApiError } from "./api.js";
import { notifyError } from "./notices.js";

const RETRY_INTERVAL_MS = 2000;

export async function sleep(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** Runs `task` one at a time. Any number of calls during a run cause one more run, which sees the latest state. */
export function oneAtATime(task) {
  let running = null;
  let wanted = false;
  const drain = async () => {
    try {
      while (wanted) {
        wanted = false;
        await task().catch((error) => {
          if (!wanted) throw error; // otherwise a newer run replaces this one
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

/** Retries for as long as the server cannot be reached, as when a phone sleeps or the workshop restarts. */
export async function retryWhileOffline(request, signal) {
  let notice;
  for (;;) {
    try {
      const reply = await request();
      notice?.remove();
      return reply;
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "offline")) throw error;
      notice = notifyError(error.message);
      await sleep(RETRY_INTERVAL_MS, signal);
    }
  }
}
