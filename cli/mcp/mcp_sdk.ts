// All that dure uses of the MCP SDK. This module is bundled by itself, with its own copy of zod: the
// SDK uses all of zod, which every command would otherwise load in the chunk that they share.

export { McpServer } from "@modelcontextprotocol/server";
export { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
export { toJSONSchema } from "zod/mini";
