/** `text`, or its first `length` code units and "…". A surrogate pair is never cut. */
export function abridge(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Surrogate}$/u, "")}…` : text;
}
