/** A canonical path as people write it, without the prefix that lifts the length limit. */
export function displayPath(path: string): string {
  return path.replace(/^\\\\\?\\UNC\\/, "\\\\").replace(/^\\\\\?\\(?=[a-z]:)/i, "");
}
