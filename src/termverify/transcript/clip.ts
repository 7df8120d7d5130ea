/** `text`, or its first `maxBytes` in UTF-8 followed by `... (+N bytes)`. Characters stay whole. */
export function clip(text: string, maxBytes: number): string {
  const encoder = new TextEncoder();
  const { read, written } = encoder.encodeInto(text, new Uint8Array(maxBytes));
  if (read === text.length) return text;
  return `${text.slice(0, read)}... (+${encoder.encode(text).length - written} bytes)`;
}
