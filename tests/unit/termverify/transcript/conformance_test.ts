/** termverify's own fixtures, which are not ours to copy. They are read from beside the project. */
import { assert, assertEquals, assertThrows } from "@std/assert";
import { fromFileUrl, join } from "@std/path";
import { denoFiles } from "../../../../cli/api/files.ts";
import {
  parseTranscript,
  serializeTranscript,
} from "../../../../src/termverify/transcript/codec.ts";
import { InvalidTranscriptError } from "../../../../src/termverify/transcript/limits.ts";

const FOLDER = fromFileUrl(
  new URL("../../../../../shared/conformance/termverify", import.meta.url),
);
const ignore = await denoFiles.kindOf(FOLDER) === undefined;
const why = ignore ? " (skipped: ../shared/conformance/termverify is not there)" : "";

function fixtures(label) {
  const names = [...Deno.readDirSync(join(FOLDER, label))].map(({ name }) => name);
  assert(names.length > 0);
  return names.map((name) => [name, Deno.readFileSync(join(FOLDER, label, name))]);
}

Deno.test(`termverify's valid fixtures are rewritten byte for byte${why}`, { ignore }, () => {
  for (const [name, bytes] of fixtures("valid")) {
    assertEquals(serializeTranscript(parseTranscript(bytes)), bytes, name);
  }
});

Deno.test(`termverify's invalid fixtures are refused${why}`, { ignore }, () => {
  for (const [name, bytes] of fixtures("invalid")) {
    assertThrows(() => parseTranscript(bytes), InvalidTranscriptError, "Line", name);
  }
});
