export function button(label: string, icon: string, pressed: () => void): JQuery {
  const glyph = $("<i>", { class: `fa fa-${icon}`, "aria-hidden": true });
  return $("<button>", { type: "button", class: "red-ui-button" })
    .append(glyph, document.createTextNode(` ${label}`))
    .on("click", pressed);
}

export function toolbar(...controls: JQuery[]): JQuery {
  return $("<div class='field-toolbar'>").append(controls);
}

/** A line of small print that screen readers follow. */
export function note(): JQuery {
  return $("<div class='field-note' aria-live='polite'>");
}
