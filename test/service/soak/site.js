import { once } from 'node:events';
import http from 'node:http';

// The request is synchronous, so the site has a value before the click that saves it returns.
const formFor = (owner) => `<!doctype html><title>${owner}</title>
<label>Code <input></label> <button>Save</button> <p role="status"></p>
<script>
  document.querySelector('button').onclick = () => {
    const { value } = document.querySelector('input');
    const request = new XMLHttpRequest();
    request.open('POST', '/${owner}?value=' + value, false);
    request.send();
    document.querySelector('p').textContent = 'Saved ' + value + ' ' + Math.random();
  };
</script>`;

/** A form for each session at /LABEL. `saves` holds what each one's page really sent. */
export async function startSite(labels) {
  const saves = new Map(labels.map((label) => [label, []]));
  const server = http.createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const owner = pathname.slice(1);
    if (!saves.has(owner)) return response.writeHead(404).end();
    if (request.method === 'POST') saves.get(owner).push(searchParams.get('value'));
    response.writeHead(200, { 'content-type': 'text/html' }).end(request.method === 'POST' ? '' : formFor(owner));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    saves,
    urlOf: (label) => `http://127.0.0.1:${server.address().port}/${label}`,
    close: () => server.close().closeAllConnections(),
  };
}
