import { addAbortSignal, type Readable } from 'node:stream';

const MAX_BYTES = 16 * 1024 * 1024;
const WAIT_MS = 3000;

async function readAll(input: Readable): Promise<Buffer> {
  const deadline = AbortSignal.timeout(WAIT_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of addAbortSignal(deadline, input)) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Error("the hook's input is larger than 16 MiB");
      chunks.push(chunk);
    }
  } catch (error) {
    throw deadline.aborted ? new Error(`the hook's input did not end within ${WAIT_MS / 1000} seconds`) : error;
  }
  return Buffer.concat(chunks);
}

/** The JSON value that a host sends to a hook. */
export async function readEvent(input: Readable): Promise<unknown> {
  const text = new TextDecoder().decode(await readAll(input));
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw new Error(`the hook's input is ${text.trim() ? 'not valid JSON' : 'empty'}`);
  }
}
