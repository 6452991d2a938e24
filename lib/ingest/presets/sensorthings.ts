import type { Preset } from "../preset.js";

const PLACES = ["FeatureOfInterest.feature", "Datastream.Thing.Locations[0].location"];

function coordinate(axis: number): string[] {
  return PLACES.flatMap((place) => [`${place}.coordinates[${axis}]`, `${place}.geometry.coordinates[${axis}]`]);
}

/** OGC SensorThings observations. A sensor is a datastream. */
export const sensorthings: Preset = {
  marks: [["phenomenonTime", "result"]],
  fields: {
    id(find) {
      const expanded = find("Datastream.@iot.id");
      return (record, topic) => expanded?.(record, topic) ?? /Datastreams\('?(.+?)'?\)/.exec(topic ?? "")?.[1];
    },
    time(find) {
      const period = find("phenomenonTime");
      return (record, topic) => {
        const time = period?.(record, topic);
        return typeof time === "string" ? time.slice(time.indexOf("/") + 1) : time;
      };
    },
    type: ["Datastream.ObservedProperty.name"],
    lon: coordinate(0),
    lat: coordinate(1),
    value: ["result"],
  },
};
