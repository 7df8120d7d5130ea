import type { Region } from "../../screen/grid.ts";
import type { Screen } from "../../screen/screen.ts";
import { Echo } from "./echo.ts";
import type { MatchState } from "./monitor.ts";
import type { Pattern, TextRange } from "./pattern.ts";
import type { ScreenText } from "./screen_text.ts";
import type { TypedLine } from "./typed_line.ts";

/** Takes any match, however long it has been showing, except one in the echo of the last line. */
export class AnyText {
  #pattern: Pattern;
  #line: TypedLine | undefined;
  #echo: Echo | undefined;

  constructor(screen: Screen, pattern: Pattern, line?: TypedLine) {
    this.#pattern = pattern;
    this.#line = line;
    this.#echo = line && new Echo(line.sent, line.origin, screen.size.columns);
  }

  scroll(region: Region): void {
    this.#echo?.scroll(region);
  }

  follows(): boolean {
    return false;
  }

  /** @param rows Only matches that start in this many rows from the top count. */
  look(page: ScreenText, rows = Infinity): MatchState {
    const matches = page.find(this.#pattern).filter(({ start }) => page.placeOf(start).row < rows);
    if (matches.length === 0) return "no";
    const altered = this.#line?.look(page);
    const copies = this.#echo?.find(page).filter(({ typed }) => typed) ?? [];
    const echoes = altered ? [altered, ...copies] : copies;
    const isEcho = (match: TextRange) =>
      echoes.some(({ start, end }) =>
        match.end > start && match.end <= end &&
        // `.*DONE` takes the prompt along and is still the echo. "Name: Ann" needs its label.
        (match.start >= start || this.#pattern.test(page.text.slice(start, end)))
      );
    return matches.every(isEcho) ? "no" : "yes";
  }
}
