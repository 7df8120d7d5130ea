import { assert, assertEquals } from "@std/assert";
import { join, toFileUrl } from "@std/path";
import { linuxTestWith } from "../support/linux.ts";
import { temporaryFolder } from "../support/temporary_folder.ts";
import { machine, scenario, slowApp } from "../unit/verify/scenario/harness.ts";

/** Runs in the page, after its own script, and leaves what it saw as the page's only text. */
function look() {
  const main = document.querySelector("main");
  const { left, right } = main.getBoundingClientRect();
  const shown = [...document.querySelectorAll(".diff svg, .outline")].map((each) => {
    const box = each.getBoundingClientRect();
    return box.width > 0 && box.left >= left && box.right <= right;
  });
  const seen = { shown, scrolls: main.scrollWidth > main.clientWidth, texts: [main.innerText] };
  dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" }));
  seen.texts.push(main.innerText);
  document.body.textContent = `SEEN ${encodeURIComponent(JSON.stringify(seen))} `;
}

linuxTestWith(
  "chromium",
  "the report shows column 80 of both pictures, and a skip's reason",
  async () => {
    const { verify, files } = machine({
      "t/a.jsonc": scenario([{ snapshot: "s" }], { size: "80x24" }),
      "t/a.s.snap": `${"=".repeat(79)}A`,
      "t/b.jsonc": scenario([{ exit: 0 }], { skip: "No <b>printer</b>" }),
    }, slowApp(`${"=".repeat(79)}B`));
    await verify({ report: "r.html" });
    using folder = temporaryFolder();
    const page = join(folder.path, "r.html");
    await Deno.writeTextFile(page, `${files.text("r.html")}<script>(${look})()</script>`);

    for (const size of ["1280,720", "700,900"]) {
      // Chromium's sandbox refuses to run as root, as CI containers do.
      const args = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"];
      args.push(`--window-size=${size}`, `--user-data-dir=${folder.path}`, toFileUrl(page).href);
      const signal = AbortSignal.timeout(120_000);
      const { stdout } = await new Deno.Command("chromium", { args, signal }).output();
      const [, seen] = /SEEN (\S+)/.exec(new TextDecoder().decode(stdout));
      const { shown, scrolls, texts } = JSON.parse(decodeURIComponent(seen));

      assertEquals([shown, scrolls], [[true, true, true, true], false]);
      assert(texts[0].includes("Expected the screen in"));
      assert(texts[1].includes("Skipped: No <b>printer</b>"));
    }
  },
);
