import { z } from "zod";
import { readShape, type ShapeSource } from "../geo/shape.js";
import { InputError } from "../model/errors.js";

/** A type whose reader says what is wrong by throwing an InputError. */
export function readWith<T>(read: (text: string) => T): z.ZodType<T> {
  return z.string().transform((text, context) => {
    try {
      return read(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  });
}

/** GeoJSON with polygons, or the path of its file. */
export const shape: z.ZodType<ShapeSource> = readWith((text) => (/^[{[]/.test(text) ? readShape(text) : text));
