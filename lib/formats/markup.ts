/** Text made safe for XML and HTML, in an element or an attribute. Characters that XML forbids become spaces. */
export function escapeMarkup(text: string): string {
  return text.replace(/[\p{Cc}\ufffe\uffff]/gu, " ").replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function unescapeMarkup(text: string): string {
  return text.replace(/&#(\d\d);/g, (_, code: string) => String.fromCharCode(Number(code)));
}
