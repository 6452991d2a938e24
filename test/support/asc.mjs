/** An ESRI ASCII grid's header, by lower-case name, and its cells, with NaN for no data. */
export function parseAsc(text) {
  const words = text.trim().split(/\s+/);
  const header = {};
  while (/^(?!nan)[a-z_]+$/i.test(words[0])) header[words.shift().toLowerCase()] = Number(words.shift());
  return { header, cells: words.map((word) => (Number(word) === header.nodata_value ? NaN : Number(word))) };
}
