// What Deno costs before dure has done anything.
