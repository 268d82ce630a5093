import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** A server that notes its `requests`, and answers each with the `[status, headers, body]` that `answer` gives. */
export async function httpServer(answer = () => [200]) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return;
    const request = { method, url, headers, bytes, body: bytes.toString(), at: Date.now() };
    const [status, replyHeaders, body] = answer(request, requests.push(request));
    response.writeHead(status, replyHeaders).end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => void server.close() };
}
