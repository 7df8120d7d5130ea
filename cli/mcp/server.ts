import * as z from "zod/mini";
import { messageOf } from "../../src/support/errors.ts";
import { parseArgument } from "../../src/support/schema.ts";
import { reportWarning } from "../output.ts";
import { VERSION } from "../version.ts";
import { DRIVE_TOOLS } from "./drive_tools.ts";
import { LOOK_TOOLS } from "./look_tools.ts";
import type { SessionScope } from "./scope.ts";
import { McpServer, serveStdio, StdioServerTransport, toJSONSchema } from "./mcp_sdk.ts";
import { START_TOOLS } from "./start_tools.ts";
import { formatToolResult, type Tool, type ToolCall } from "./tool.ts";

const INSTRUCTIONS =
  "dure gives you Windows terminals that outlive this conversation. Call shell " +
  "once with your first command, then exec with the session that it gave. No call waits longer " +
  "than its timeoutSeconds, and a timeout stops nothing. Where output was omitted, read gives it " +
  'from omittedSince. The user can take a session over with "dure resume SESSION", for example ' +
  "to type a password. Kill a session when you have finished with it.";

export const TOOLS: readonly Tool[] = [...START_TOOLS, ...DRIVE_TOOLS, ...LOOK_TOOLS];

/** The SDK takes a transport's `onclose` for itself, and gives no other sign that the client left. */
class ClosingTransport extends StdioServerTransport {
  #closed = Promise.withResolvers<void>();
  readonly closed = this.#closed.promise;

  override close(): Promise<void> {
    return super.close().finally(this.#closed.resolve);
  }
}

/** Serves on standard input and output, until the client has gone. */
export async function serveMcp(scope: SessionScope): Promise<void> {
  const transport = new ClosingTransport();
  const onerror = (error: Error) => reportWarning(messageOf(error));
  serveStdio(() => createMcpServer(scope), { transport, onerror });
  await transport.closed;
}

function createMcpServer(scope: SessionScope): McpServer {
  const server = new McpServer({ name: "dure", version: VERSION }, { instructions: INSTRUCTIONS });
  for (const tool of TOOLS) {
    const { name, description, isReadOnly = false } = tool;
    server.registerTool(
      name,
      { description, inputSchema: inputSchemaOf(tool), annotations: { readOnlyHint: isReadOnly } },
      (input, { mcpReq: { signal } }) => callTool(tool, input, { scope, signal }),
    );
  }
  return server;
}

/** Checks the arguments with dure's own messages, which name the key that was meant. */
export async function callTool(tool: Tool, input: unknown, call: ToolCall) {
  const content = (text: string) => [{ type: "text" as const, text }];
  try {
    const checked = parseArgument(z.strictObject(tool.input), input ?? {}, "The arguments");
    const { failed = false, ...result } = await tool.call(checked, call);
    return {
      content: content(formatToolResult(result)),
      structuredContent: result,
      isError: failed,
    };
  } catch (error) {
    return { content: content(messageOf(error)), isError: true };
  }
}

/** A Standard Schema that describes the arguments, and leaves checking them to {@link callTool}. */
function inputSchemaOf({ input }: Tool) {
  const describe = () => toJSONSchema(z.strictObject(input), { io: "input" });
  return {
    "~standard": {
      version: 1 as const,
      vendor: "dure",
      validate: (value: unknown) => ({ value }),
      jsonSchema: { input: describe, output: describe },
    },
  };
}
