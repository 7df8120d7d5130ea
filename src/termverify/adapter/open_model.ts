import type { Size } from "../../support/size.ts";
import { loadScreenFactory, ScreenModel } from "../../terminal/screen_model.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { detail, failureDuring } from "./failure.ts";
import type { AdapterOptions } from "./options.ts";

/**
 * Loads an adapter's screen model. Once the app has started, `watch` hands its output to the
 * caller's `onOutput`. A fault in either goes to `onFailure`.
 *
 * @throws {Failure} If the model cannot be created.
 */
export async function openModel(
  size: Size,
  { createScreen, onOutput }: AdapterOptions,
  onFailure: (error: unknown) => void,
): Promise<{ model: ScreenModel; watch: (terminal: Terminal) => void }> {
  let isOpen = false;
  let lastOutput: Uint8Array | undefined;
  let cause: unknown;
  const model = new ScreenModel({
    size,
    scrollback: 0,
    load: createScreen ? () => Promise.resolve(createScreen) : loadScreenFactory,
    onFailure(error) {
      cause ??= error;
      const quoted = lastOutput && { sequence: detail(new TextDecoder().decode(lastOutput)) };
      if (isOpen) onFailure(failureDuring("normalize", error, quoted));
    },
  });
  await model.ready();
  if (cause !== undefined) throw failureDuring("normalizer", cause);
  isOpen = true;

  const watch = ({ output, clock }: Terminal): void => {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    const startedAt = clock.now();
    output.add((chunk) => {
      lastOutput = chunk;
      const text = onOutput && decoder.decode(chunk, { stream: true });
      if (text) onOutput!(text, clock.now() - startedAt);
    });
  };
  return { model, watch };
}
