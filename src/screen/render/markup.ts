/** Control characters, half surrogate pairs and the two noncharacters that XML forbids. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
  "\t": "\t",
  "\n": "\n",
  "\r": "&#13;",
};

/** Replaces what a terminal would obey, or XML would refuse, with U+FFFD. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, "\ufffd");
}

/**
 * Makes any string safe as text or as a quoted attribute in HTML, SVG and XML. Tabs and line ends
 * stay; characters that XML cannot hold become U+FFFD.
 */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"'\p{Cc}\p{Cs}\ufffe\uffff]/gu, (found) => ENTITIES[found] ?? "\ufffd");
}
