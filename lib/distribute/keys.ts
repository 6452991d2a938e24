// All that is kept in Redis. Installations that share a server keep apart by the database number in their URLs.

// eslint-disable-next-line @typescript-eslint/no-require-imports -- outside the compiled tree
export const { version: VERSION } = require("../../../package.json") as { version: string };

export const PREFIX = "spatial-field";
/** A stream whose entries each have the field `batch`. */
export const READINGS = `${PREFIX}:readings`;
/** A sorted set of what the stream must be kept for, scored by when each need lapses. */
export const NEEDS = `${PREFIX}:needs`;
/** The BullMQ queue. Only a worker of the same version is sure to give the same bytes. */
export const TILES = `tiles-${VERSION}`;
/** The name of a worker's connection, which BullMQ's checks for stalled jobs use every second. */
export const WORKER = `${PREFIX}-worker-${VERSION}`;

/** BullMQ holds JSON, so a job is only an id, and its bytes lie beside it. */
export const orderKey = (id: string): string => `${PREFIX}:order:${id}`;
export const resultKey = (id: string): string => `${PREFIX}:result:${id}`;

/** For how many milliseconds an order or a result outlives the last sign of interest in it. */
export const LIFETIME = 30_000;
