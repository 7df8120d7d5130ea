// cooperative.js [FILE]: prints a readiness marker at the start and after each key.
// The key F first prints the file, and Q quits.

import { read, units, write } from "./raw_console.js";

const flood = units(Deno.args[0] ? Deno.readTextFileSync(Deno.args[0]) : "");
let epoch = 0;
const mark = (reply) => write(units(`${reply}\r\n<<termverify.ready:${epoch++}>>\r\n`));

mark("started");
for (;;) {
  for (const key of read()) {
    if (key === "Q") Deno.exit(0);
    if (key === "F") write(flood);
    mark(`got ${key}`);
  }
}
