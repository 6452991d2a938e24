import { createRequire } from "node:module";
import { InputError } from "../model/errors.js";

interface Peers {
  bullmq: typeof import("bullmq");
  ioredis: typeof import("ioredis");
}

/** Loads an optional peer dependency. Throws an InputError if it is not installed. */
export function peer<Name extends keyof Peers>(name: Name): Peers[Name] {
  try {
    return createRequire(__filename)(name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    throw new InputError('Redis needs two more packages: run "npm install bullmq ioredis" where this one is installed');
  }
}
