import { createHash } from "node:crypto";

const STAMP = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3}Z/;
const FRAME_NUMBER = /^_\d{4}\./;
const MAX_PART = 60;

/** The names of one series of files: those that differ only in their window's end and their frame's number. */
export class Series {
  private readonly before: string;
  /** None if the names hold no time. */
  private readonly after?: string;

  constructor(
    template: string,
    parts: { type?: string; topic?: string },
    private readonly extension: string,
  ) {
    const filled = template.replace(/([_.-]?)\{(type|topic)\}/g, (_, mark: string, name: "type" | "topic") =>
      parts[name] ? mark + safePart(parts[name]) : "",
    );
    [this.before, this.after] = (filled.replace(/^[_.-]+/, "") || "map").split("{time}");
  }

  /** The milliseconds are always there, or names would not sort. Windows allows no colons. */
  name(end: number, frame?: number): string {
    const time = this.after === undefined ? "" : new Date(end).toISOString().replaceAll(":", "-") + this.after;
    const number = frame === undefined ? "" : `_${String(frame + 1).padStart(4, "0")}`;
    return `${this.before}${time}${number}.${this.extension}`;
  }

  /** The time in a name of this series; undefined for any other name. */
  stampOf(name: string): string | undefined {
    const { before, after, extension } = this;
    const stamp = STAMP.exec(name.slice(before.length))?.[0];
    if (!stamp || after === undefined || !name.startsWith(before + stamp + after)) return undefined;
    const rest = name.slice((before + stamp + after).length);
    return rest.replace(FRAME_NUMBER, ".") === `.${extension}` ? stamp : undefined;
  }
}

/** Text from a message as part of a name on any system. What had to change gets a hash, to stay distinct. */
function safePart(text: string): string {
  const plain = (text.match(/[a-z\d]+(?:[_.-][a-z\d]+)*/gi) ?? []).join("-").slice(0, MAX_PART);
  const device = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(plain);
  // A part that ends like a frame's number would make one series look like another's.
  if (plain === text.replaceAll(" ", "-") && !device && !/(^|_)\d{4}$/.test(plain)) return plain;
  const hash = createHash("sha256").update(text).digest("hex").slice(0, 6);
  return plain ? `${plain.replaceAll(".", "-")}-${hash}` : hash;
}
