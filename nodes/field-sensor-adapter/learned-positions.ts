import { pacer } from "../../lib/formats/pacer.js";
import type { Notes } from "../../lib/formats/pane-log/notes.js";
import type { LearnedPosition, Positions } from "../../lib/ingest/positions.js";

export const positionsTopic = (adapter: string): string => `positions of ${adapter}`;

/** Keeps what an adapter learns in the index's notes. Returns a promise if there is something to take back first. */
export function keepPositions(positions: Positions, notes: Notes, topic: string): Promise<void> | undefined {
  positions.onChange = (id) => notes.set(topic, id, positions.entryOf(id));
  if (!notes.loading && notes.of(topic).size === 0) return undefined;
  return (async () => {
    await notes.loading;
    const pace = pacer();
    for (const [id, entry] of notes.of(topic)) {
      // Once an edit of the table has replaced it, undoing the edit does not bring it back.
      if (!positions.recall(id, entry as LearnedPosition)) notes.set(topic, id, null);
      await pace();
    }
  })();
}
