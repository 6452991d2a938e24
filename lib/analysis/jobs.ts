import type { Snapshot } from "../index/snapshot.js";
import { crossValidate, rollCall } from "./cross-validation.js";
import { networkOf } from "./network.js";
import { checkSensors, type Finding } from "./sensor-check.js";
import { type Brief, type Evidence, tune, type Tuned } from "./tuning.js";

/** The work orders of this folder. Each reads all the snapshots of one window. */
export const analysisJobs = {
  tune: ({ snapshots, brief, evidence }: { snapshots: Snapshot[]; brief: Brief; evidence?: Evidence }): Tuned =>
    tune(networkOf(snapshots, brief.base.anisotropy), brief, evidence),

  validate: crossValidate,

  rollCall: ({ snapshots }: { snapshots: Snapshot[] }): Int32Array => rollCall(snapshots),

  check: (order: { snapshots: Snapshot[]; radius: number; anisotropy: number }): Finding[] =>
    checkSensors(networkOf(order.snapshots, order.anisotropy), order),
};
