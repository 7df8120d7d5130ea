/** The functions of a table, callable. */
export type Bound<Table extends Deno.ForeignLibraryInterface> = Deno.DynamicLibrary<
  Table
>["symbols"];

/**
 * Gives a function that binds `table` on its first call, so that importing loads no library.
 *
 * `Deno.dlopen` compiles a stub for each function, at half a millisecond apiece: together, a fifth
 * of a short command's time. A call through the function's address needs no stub, and costs two
 * microseconds more.
 */
export function library<Table extends Record<string, Deno.ForeignFunction>>(
  name: string,
  table: Table,
): () => Bound<Table> {
  let bound: Bound<Table> | undefined;
  return () => bound ??= bind(name, table) as Bound<Table>;
}

function bind(name: string, table: Record<string, Deno.ForeignFunction>): unknown {
  const functions = Object.entries(table);
  const { symbols } = Deno.dlopen(
    name,
    Object.fromEntries(functions.map(([symbol, definition]) => [
      symbol,
      // This one keeps its stub: the less that runs before it, the safer the code that it reads.
      symbol === "GetLastError" ? definition : { type: "pointer", optional: definition.optional },
    ])) as Deno.ForeignLibraryInterface,
  );
  return Object.fromEntries(functions.map(([symbol, definition]) => {
    const found: unknown = symbols[symbol];
    if (found === null || typeof found === "function") return [symbol, found];
    const pointer = new Deno.UnsafeFnPointer(found as Deno.PointerObject<never>, definition);
    return [symbol, pointer.call.bind(pointer)];
  }));
}
