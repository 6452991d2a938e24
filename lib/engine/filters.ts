import { type Condition, isTest, replaceTests, type Test } from "../expression/condition.js";
import type { Area } from "../geo/area.js";
import { placeShape } from "../geo/placement.js";
import { loadShape } from "../geo/shape-file.js";
import type { Shape } from "../geo/shape.js";
import type { Filter } from "../index/filter.js";
import type { SensorCodes } from "../index/sensor-codes.js";
import { InputError, SettingError } from "../model/errors.js";
import { extentOf, type Grid } from "../model/grid.js";
import type { WindowSettings } from "../settings/query.js";

/** A shape is projected once, and not for each window. */
const placed = new WeakMap<Shape, WeakMap<Grid, Area>>();
/** A mask's file is read once for each query, when that starts. */
const loaded = new WeakMap<Test, Shape>();

function areaFor(test: Test & { about: "place" }, grid: Grid): Area {
  try {
    if (!test.shape) throw new InputError("is not set, though a condition names it");
    const shape = loaded.get(test) ?? loadShape(test.shape);
    loaded.set(test, shape);
    const areas = placed.get(shape) ?? new WeakMap<Grid, Area>();
    const area = areas.get(grid) ?? placeShape(shape, grid);
    placed.set(shape, areas.set(grid, area));
    return area;
  } catch (error) {
    throw error instanceof InputError ? new SettingError(test.region, error.message) : error;
  }
}

function filterFor(condition: Condition, grid: Grid, sensors?: SensorCodes): Filter {
  const tests: Filter["tests"] = [];
  const expression = replaceTests(condition, (test) => {
    const count = tests.push(
      test.about === "place" ? areaFor(test, grid) : test.words.flatMap((id) => sensors?.find(id) ?? []),
    );
    return { kind: "name", name: String(count - 1), line: test.line, column: test.column };
  });
  return { expression, tests };
}

/** Which readings count. Without `sensors`, it only checks the settings. */
export function readingFilter({ where, mask }: WindowSettings, grid: Grid, sensors?: SensorCodes): Filter | undefined {
  const bound = where && replaceTests(where, (test) => (test.about === "place" && !test.shape && mask) || test);
  return bound && filterFor(bound, grid, sensors);
}

/** Which places get an estimate. */
export function maskFilter({ mask }: WindowSettings, grid: Grid): Filter | undefined {
  if (mask && isTest(mask) && mask.about === "place") {
    const [a, b] = [areaFor(mask, grid).box, extentOf(grid)];
    const overlap = a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
    if (!overlap) throw new SettingError(mask.region, "lies wholly outside the grid; GeoJSON has longitude first");
  }
  return mask && filterFor(mask, grid);
}
