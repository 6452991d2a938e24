import type { SettingsTable, SettingType } from "./declare.js";
import { readAs } from "./types.js";

/** The address of a server, which may hold a password. `rest` is what may follow the port. */
export function serverUrl(schemes: RegExp, example: string, rest = /^/): SettingType<URL> {
  const type = readAs(
    `a URL such as ${example}, with any special characters of its password percent-encoded`,
    (text) => {
      try {
        const url = new URL(text);
        decodeURIComponent(`${url.username}:${url.password}`);
        const fits = schemes.test(url.protocol) && url.hostname && rest.test(url.pathname + url.search + url.hash);
        return fits ? url : undefined;
      } catch {
        return undefined;
      }
    },
  );
  return { ...type, secret: true };
}

export const redisSettings = {
  redis: {
    label: "Redis",
    help:
      "`redis://user:password@host:6379/0`, or `rediss://` for TLS. Through it, tiles go to `spatial-field worker`, " +
      "and an index takes readings from `spatial-field ingest`.",
    type: serverUrl(/^rediss?:$/, "redis://127.0.0.1:6379", /^\/?\d*$/),
    unset: "one machine",
    advanced: true,
  },
} satisfies SettingsTable;

/** The same for a command. */
export const redisFlag = {
  ...redisSettings.redis,
  help: "`redis://user:password@host:6379/0`, or `rediss://` for TLS. The password may be in `REDIS_PASSWORD` instead.",
} as const;
