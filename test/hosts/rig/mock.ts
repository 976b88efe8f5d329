import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

function streamMessage(response, block) {
  const isCall = block.type === 'tool_use';
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${crypto.randomUUID()}`, type: 'message', role: 'assistant', content: [], usage };
  const delta = isCall
    ? { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
    : { type: 'text_delta', text: 'All done.' };
  const events = [
    { type: 'message_start', message: { ...message, model: 'mock' } },
    { type: 'content_block_start', index: 0, content_block: isCall ? { ...block, input: {} } : block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isCall ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

/** An MCP server whose one tool stands in for the person at a prompt. */
function approver({ method, params }, answer) {
  if (method === 'initialize') {
    const serverInfo = { name: 'person', version: '1' };
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
  }
  if (method === 'tools/list') return { tools: [{ name: 'answer', inputSchema: { type: 'object' } }] };
  if (method !== 'tools/call') return undefined;
  const { input } = params.arguments;
  const verdict = answer(input) ? { behavior: 'allow', updatedInput: input } : { behavior: 'deny', message: 'No.' };
  return { content: [{ type: 'text', text: JSON.stringify(verdict) }] };
}

/**
 * A scripted model on a unix socket. `threads` maps the text of a prompt to the tool calls that the model makes for it,
 * one a turn. Resolves to a map that fills with what the model gets back, by call id: the prompt and an index.
 */
export async function startMock(socket, threads, answer) {
  const results = new Map();

  function nextBlock({ messages, tools }) {
    const blocks = messages.flatMap((message) => message.content);
    const returned = blocks.filter((block) => block.type === 'tool_result');
    for (const { tool_use_id, content } of returned) results.set(tool_use_id, content);
    const prompt = Object.keys(threads).find((text) => JSON.stringify(messages[0]).includes(text));
    // Side requests, such as for a title, offer no tools.
    const call = tools?.length ? threads[prompt]?.[returned.length] : undefined;
    return call ? { type: 'tool_use', id: `${prompt}_${returned.length}`, ...call } : { type: 'text', text: '' };
  }

  const server = createServer(async (request, response) => {
    const path = request.method === 'POST' && request.url.split('?')[0];
    if (path === '/v1/messages') return streamMessage(response, nextBlock(await json(request)));
    if (path !== '/mcp') return response.writeHead(405).end();
    const message = await json(request);
    if (message.id === undefined) return response.writeHead(202).end();
    const result = approver(message, answer);
    const reply = result ? { result } : { error: { code: -32601, message: 'unknown method' } };
    response.writeHead(200, { 'content-type': 'application/json' });
    return response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...reply }));
  });
  await once(server.listen(socket), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return results;
}
