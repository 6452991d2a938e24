type Child = Node | string | false | undefined;

/** Strings become text nodes. Nothing in the widget parses markup, so ids, titles and units stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  name: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (name) made.className = `field-map-${name}`;
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

const ICONS = {
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4",
  sensors: "M6 8a1.5 1.5 0 1 0 0-.1M15 7a1.5 1.5 0 1 0 0-.1M10 17a1.5 1.5 0 1 0 0-.1",
  contours: "M4 13c0-5 5-9 10-8s7 5 5 10-6 4-9 4-6-2-6-6zM9 13c0-2 2-4 4-3.5s2 2 1.5 3.5-5.5 3-5.5 0z",
  play: "M9 6.5v11l9-5.5z",
  pause: "M9 7v10M15 7v10",
};

export function setButton(button: HTMLButtonElement, label: string, icon: keyof typeof ICONS): void {
  if (button.title === label) return;
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", ICONS[icon]);
  svg.append(path);
  fill(button, svg);
  button.title = button.ariaLabel = label;
}

export function iconButton(label: string, icon: keyof typeof ICONS, pressed: () => void): HTMLButtonElement {
  const button = element("button", "button");
  setButton(button, label, icon);
  button.addEventListener("click", pressed);
  return button;
}
