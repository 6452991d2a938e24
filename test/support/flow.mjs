/** Wires each node's first output to the next node. A node's own `wires` give its later outputs. */
export function chain(...nodes) {
  return nodes.map((node, at) => {
    const [first = [], ...others] = node.wires ?? [];
    return at + 1 < nodes.length ? { ...node, wires: [[...first, nodes[at + 1].id], ...others] } : node;
  });
}

/** A node whose messages the test reads with `messages(id)`. */
export const sink = (id) => ({ id, type: "helper", wires: [] });

const isConfig = ({ type }) => /^(field-index|mqtt-broker|ui-(base|theme|page|group))$/.test(type);

/** Puts nodes on a tab, and gives them a place, unless the flow has tabs of its own. */
export function onTab(nodes) {
  if (nodes.some(({ type }) => type === "tab")) return nodes;
  const place = (node, at) => ({
    z: "tab",
    x: 140 + (at % 4) * 200,
    y: 60 + 80 * Math.floor(at / 4),
    wires: [],
    ...node,
  });
  const placed = nodes.filter((node) => !isConfig(node)).map(place);
  return [{ id: "tab", type: "tab", label: "Flow" }, ...nodes.filter(isConfig), ...placed];
}

/** Dashboard's config nodes for one page, at /dashboard/page, whose group has the id `group`. */
export function dashboard(colors) {
  const light = {
    surface: "#ffffff",
    primary: "#0094ce",
    bgPage: "#eeeeee",
    groupBg: "#ffffff",
    groupOutline: "#cccccc",
  };
  const sizes = { pagePadding: "12px", groupGap: "12px", groupBorderRadius: "4px", widgetGap: "12px" };
  return [
    { id: "base", type: "ui-base", name: "Dashboard", path: "/dashboard" },
    { id: "theme", type: "ui-theme", name: "Theme", colors: { ...light, ...colors }, sizes },
    { id: "page", type: "ui-page", name: "Page", ui: "base", path: "/page", layout: "grid", theme: "theme", order: 1 },
    { id: "group", type: "ui-group", name: "Group", page: "page", width: 12, height: 1, order: 1 },
  ];
}

/** A core `mqtt in` node with its broker. */
export function mqttIn(id, port, topic, more) {
  const broker = { id: `${id}-broker`, type: "mqtt-broker", broker: "127.0.0.1", port, autoConnect: true };
  return [broker, { id, type: "mqtt in", broker: broker.id, topic, qos: "1", datatype: "auto-detect", ...more }];
}
