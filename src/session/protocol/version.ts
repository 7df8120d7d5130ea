/** Lower numbers belong to the Rust dure, whose records share our store. */
export const FIRST_PROTOCOL_VERSION = 100;
export const PROTOCOL_VERSION = 102;
