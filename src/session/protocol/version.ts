/** Lower numbers belong to the Rust dure, whose records share our store. */
export const FIRST_PROTOCOL_VERSION = 100;
/** The first whose supervisors give the facts of their session, and can rename it. */
export const FACTS_VERSION = 102;
export const PROTOCOL_VERSION = 102;
