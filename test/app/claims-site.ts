// A site for expense claims, with a sign-in, whose own record judges the app's tests.
import { startSite } from '../support/site.js';

export const CLERK = { user: 'clerk', password: 'correct-horse' };
const FIELDS = { reference: 'Reference', employee: 'Employee', day: 'Date', amount: 'Amount', note: 'Note' };
const TYPES = { day: 'date', amount: 'number step=any' };
/** The site keeps only so much of a name, and says nothing. */
const NAME_CHARS = 20;
const STYLE = `<style>body{font:18px system-ui;margin:0;color:#223}h1{margin:0 0 24px;padding:20px 48px;background:#0f5c55;color:#fff;font-size:24px}
  form,p,table{margin:16px 48px}label{display:block;margin-bottom:14px}input{display:block;width:420px;padding:8px;font:inherit}button{padding:10px 24px;font:inherit}</style>`;

const escaped = (text: string) => text.replace(/[<&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const pageOf = (title: string, body: string) => `<title>${title}</title>${STYLE}<h1>${title}</h1>${body}`;

export async function startClaims() {
  const site = await startSite({ probe: true });
  const claims: Record<string, string>[] = [];
  /** By reference: a claim is not answered until its promise settles. */
  const holds = new Map<string, Promise<void>>();
  const inputs = Object.entries(FIELDS).map(
    ([name, label]) => `<label>${label} <input name=${name} type=${TYPES[name] ?? 'text'}></label>`,
  );
  const form = (message = '') =>
    pageOf(
      'New claim',
      `${message}<form method=post action=/claims/new>${inputs.join('')}<button>Submit claim</button></form>`,
    );

  site.route('/sign-in', ({ method, fields }, response) => {
    if (method === 'POST' && fields.user === CLERK.user && fields.password === CLERK.password)
      return void response.writeHead(303, { location: '/claims/new', 'set-cookie': 'clerk=1' }).end();
    return pageOf(
      'Sign in',
      '<form method=post><label>User name <input name=user></label><label>Password <input name=password type=password></label><button>Sign in</button></form>',
    );
  });
  site.route('/claims/new', async ({ method, headers, fields }, response) => {
    if (!headers.cookie?.includes('clerk=1')) return void response.writeHead(303, { location: '/sign-in' }).end();
    if (method === 'GET') return form();
    const claim = fields as Record<string, string>;
    if (Number(claim.amount) > 5_000)
      return form('<p role=alert>Please correct: an amount above 5,000 needs approval.</p>');
    claims.push({ ...claim, employee: claim.employee.slice(0, NAME_CHARS) });
    await holds.get(claim.reference);
    return pageOf('Claims', `<p role=status>The claim ${escaped(claim.reference)} was saved.</p>`);
  });
  site.route('/claims', () => {
    const row = (tag: string, cells: string[]) => `<tr>${cells.map((cell) => `<${tag}>${escaped(cell)}`).join('')}`;
    const rows = claims.map((claim) =>
      row(
        'td',
        Object.keys(FIELDS).map((name) => claim[name]),
      ),
    );
    return pageOf('Claims', `<table><thead>${row('th', Object.values(FIELDS))}<tbody>${rows.join('')}</table>`);
  });

  const flow = `version: 1
url: ${site.url('/claims/new')}
key: reference
setup:
  - navigate: /sign-in
  - fill: { User name: { secret: CLAIMS_USER }, Password: { secret: CLAIMS_PASSWORD } }
  - click: { role: button, name: Sign in }
steps:
  - fill: { Reference: '{{reference}}', Employee: '{{employee}}', Date: '{{date}}', Amount: '{{amount | 0.00}}', Note: '{{note}}' }
  - { ask: Approve this claim, when: '{{approve}}' }
  - { click: Submit claim, commit: true }
  - expect: { text: was saved }
    rejected: { text: Please correct }
check:
  url: /claims
  find: { Reference: '{{reference}}' }
`;

  /** Returns the function that lets the site answer. */
  function hold(reference: string) {
    let release = () => {};
    holds.set(reference, new Promise((resolve) => (release = resolve)));
    return release;
  }
  const stored = (prefix: string) => claims.filter(({ reference }) => reference.startsWith(prefix));
  const add = (claim: Record<string, string>) => claims.push(claim);
  return { site, flow, hold, add, stored };
}
