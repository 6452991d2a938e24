import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "../model/errors.js";
import { readShape, type Shape, type ShapeSource } from "./shape.js";

const MAX_MEGABYTES = 50;

/** The text of a small file that a setting names. Throws an InputError. */
export function readTextFile(path: string): string {
  try {
    const file = statSync(path);
    if (file.isDirectory()) throw new Error("it is a folder");
    if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`it is over the limit of ${MAX_MEGABYTES} MB`);
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new InputError(`cannot read "${path}": ${messageOf(error)}`);
  }
}

export function loadShape(source: ShapeSource): Shape {
  return typeof source === "string" ? readShape(readTextFile(source)) : source;
}
