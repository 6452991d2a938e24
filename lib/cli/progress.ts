const WIDTH = 30;
const INTERVAL = 100;

export interface Progress {
  advance(bytes: number): void;
  end(): void;
}

/** A bar on stderr, if that is a terminal and the work lasts. A pipe has no size, so it gets only the count. */
export function progressBar(label: string, total: number | undefined): Progress {
  let [done, due, shown] = [0, performance.now() + 2 * INTERVAL, false];
  return {
    advance(bytes) {
      done += bytes;
      if (!process.stderr.isTTY || performance.now() < due) return;
      due = performance.now() + INTERVAL;
      shown = true;
      const share = total ? Math.min(1, done / total) : undefined;
      const bar = share && `[${"#".repeat(share * WIDTH).padEnd(WIDTH)}] ${Math.floor(share * 100)}% `;
      process.stderr.write(`\r${label} ${bar ?? ""}${(done / 1e6).toFixed(1)} MB`);
    },
    end() {
      if (shown) process.stderr.write("\r\x1b[K");
    },
  };
}
