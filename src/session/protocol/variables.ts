/** Moves the store. */
export const HOME_VARIABLE = "DURE_HOME";

/** Gives an app the id of its session. */
export const SESSION_VARIABLE = "DURE_SESSION";

/** Tells dure which session it runs in. Unlike an id, an address never passes to another. */
export const SESSION_ADDRESS_VARIABLE = "DURE_SESSION_PIPE";
