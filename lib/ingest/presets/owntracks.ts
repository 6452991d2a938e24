import type { Preset } from "../preset.js";

/** OwnTracks locations. The topic is the id, since `tid` is only two initials. */
export const owntracks: Preset = {
  marks: [["_type", "tst"]],
  unpack: (payload) => (payload._type === "location" ? [payload] : []),
  fields: { id: ["topic", "tid"], time: ["tst"], type: [] },
};
