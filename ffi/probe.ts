/**
 * What the `__probe` role exits with: the size of its console, with the columns in the high 16
 * bits. It is a status and not text, because a tiny screen garbles text. Only Windows starts this
 * role: a pty's size can be read back without a process.
 */
export function probeStatus(): number {
  const { columns, rows } = Deno.consoleSize();
  return columns * 0x10000 + rows;
}
