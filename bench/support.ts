import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** The exports of the tests' helpers, which start servers and browsers. They are plain JavaScript, so the caller types them. */
export async function loadSupport<Support>(...names: string[]): Promise<Support> {
  const urlOf = (name: string): string => pathToFileURL(join(__dirname, `../../test/support/${name}.mjs`)).href;
  return Object.assign({}, ...(await Promise.all(names.map((name) => import(urlOf(name))))));
}
