import { KEY_NAMES } from "../../../src/keys/chord.ts";

/** Every key with every set of modifiers, in the order that the encoding's digest uses. */
export const ALL_KEYS = KEY_NAMES.slice(4).flatMap((key) =>
  Array.from({ length: 16 }, (_, mask) => [
    ...KEY_NAMES.slice(0, 4).filter((_, bit) => mask & (1 << bit)),
    key,
  ])
);
