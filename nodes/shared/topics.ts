import { InputError } from "../../lib/model/errors.js";

const MAX_TOPICS = 100;

/** Bounds what a node keeps for each topic. Throws an InputError for a new topic that is one too many. */
export function checkRoomFor(topic: string, known: ReadonlyMap<string, unknown>): void {
  if (!known.has(topic) && known.size >= MAX_TOPICS) throw new InputError(`over the limit of ${MAX_TOPICS} topics`);
}
