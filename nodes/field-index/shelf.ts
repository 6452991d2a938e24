import { existsSync } from "node:fs";
import { join } from "node:path";
import type { NodeAPI } from "node-red";
import type * as Durable from "../../lib/engine/durable-index.js";
import { folderName } from "../../lib/formats/pane-log/log-folder.js";
import { type Changes, deploys, isInFlows } from "../shared/deploys.js";

let current: Shelf | undefined;

/** Where indexes stay while a deploy makes their nodes anew. They have no threads or timers here. */
export class Shelf {
  private readonly indexes = new Map<string, Durable.DurableIndex>();

  private constructor(private readonly RED: NodeAPI) {}

  /** A process has one runtime at a time. In tests one follows another, and inherits nothing. */
  static for(RED: NodeAPI): Shelf {
    if (current?.RED === RED) return current;
    if (current) deploys.off("started", current.tidy);
    current = new Shelf(RED);
    deploys.on("started", current.tidy);
    return current;
  }

  /** The index that a node had before, or else a new one. */
  get(id: string): Durable.DurableIndex {
    // A Node-RED without an index does not load the engine.
    const { DurableIndex } = require("../../lib/engine/durable-index.js") as typeof Durable;
    const index = this.indexes.get(id) ?? new DurableIndex(this.folderOf(id));
    this.indexes.set(id, index);
    return index;
  }

  /** Node-RED also calls a node removed when it is only disabled. Then its files stay. */
  async remove(id: string, deployed = true): Promise<void> {
    const index = this.get(id);
    this.indexes.delete(id);
    await index.close(deployed && !isInFlows(this.RED, id));
  }

  private folderOf(id: string): string | undefined {
    const { userDir, readOnly } = this.RED.settings as { userDir?: string; readOnly?: boolean };
    return userDir && !readOnly ? join(userDir, "spatial-field", folderName(id)) : undefined;
  }

  /** Removes the indexes whose nodes were not running when they went. Those of another project keep their files. */
  private readonly tidy = (_type: string, changes?: Changes): void => {
    const withFiles = changes?.removed.filter((id) => existsSync(this.folderOf(id) ?? "")) ?? [];
    for (const id of new Set([...this.indexes.keys(), ...withFiles])) {
      if (!isInFlows(this.RED, id)) void this.remove(id, changes !== undefined);
    }
  };
}
