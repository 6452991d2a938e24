export type Cell = string | number | null | undefined;

/** One line of CSV. Text that a spreadsheet would take for a formula gets an apostrophe before it. */
export function csvLine(cells: readonly Cell[]): string {
  const field = (cell: Cell): string => {
    if (typeof cell !== "string") return String(cell ?? "");
    const text = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
    // Where the separator is a semicolon or a tab, those would start a new cell.
    return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return `${cells.map(field).join(",")}\n`;
}
