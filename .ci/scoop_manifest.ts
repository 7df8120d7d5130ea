// scoop_manifest.ts REPOSITORY_URL FOLDER: prints the Scoop manifest for the release files in FOLDER.

import { createHash } from "node:crypto";
import { VERSION } from "../cli/version.ts";

const NOTICES = "THIRD-PARTY-NOTICES.txt";
const [repository, folder] = Deno.args;

function download(exe: string) {
  const release = `${repository}/releases/download/v${VERSION}`;
  return {
    // Scoop saves a file under the name that follows "#/".
    url: [`${release}/${exe}#/dure.exe`, `${release}/${NOTICES}`],
    hash: [exe, NOTICES].map((name) =>
      createHash("sha256").update(Deno.readFileSync(`${folder}/${name}`)).digest("hex")
    ),
  };
}

const manifest = {
  version: VERSION,
  description: "Keeps Windows console apps running, lets scripts drive them, and verifies them",
  homepage: repository,
  // Scoop requires the field, and this is its word for a project that names no licence.
  license: "Unknown",
  architecture: { "64bit": download("dure-x64.exe"), arm64: download("dure-arm64.exe") },
  bin: "dure.exe",
};
console.log(JSON.stringify(manifest, null, 2));
