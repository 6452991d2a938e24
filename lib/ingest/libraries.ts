/* eslint-disable @typescript-eslint/no-require-imports -- Reading is synchronous, and most data needs neither. */
import type * as Csv from "csv-parse/sync";
import type * as Luxon from "luxon";

let csv: typeof Csv | undefined;
let luxon: typeof Luxon | undefined;

export const loadCsv = (): typeof Csv => (csv ??= require("csv-parse/sync") as typeof Csv);
export const loadLuxon = (): typeof Luxon => (luxon ??= require("luxon") as typeof Luxon);
