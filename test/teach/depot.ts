// Two small sites for whole jobs: a depot with a paged list of parcels, and a ledger. Each has its own sign-in.
import type { Site } from '../support/site.js';

export const PASSWORDS = { depot: 'depot-pass-1', ledger: 'ledger-pass-2' };
const PAGE_SIZE = 2;

export function serveDepot(site: Site) {
  const parcels = ['Oslo', 'Lyon', 'Graz', 'Bern', 'Cork'].map((town, index) => ({
    code: `P-${71 + index}`,
    town,
    weight: `${3 + index}.5`,
  }));
  const entries: Record<string, string>[] = [];
  const redirect = (response, location: string) => void response.writeHead(303, { location }).end();

  function route(name: keyof typeof PASSWORDS, page: (request, url: URL, response) => unknown) {
    site.route(`/${name}/*`, (request, response) => {
      if (request.fields?.password === PASSWORDS[name] && request.fields.user === `${name}-clerk`) {
        response.setHeader('set-cookie', `${name}=1`);
        return redirect(response, response.req.url!);
      }
      if (request.headers.cookie?.includes(`${name}=1`))
        return page(request, new URL(site.url(response.req.url)), response);
      return `<form method=post><label>User <input name=user></label>
        <label>Password <input name=password type=password></label><button>Sign in</button></form>`;
    });
  }

  const menu = `<nav><a href="/depot/list">Parcels</a> <a href="/depot/new">New parcel</a></nav>
    <form action="/depot/list" role=search><input name=q aria-label=Search></form>`;
  const form = (problem = '', { code = '', town = '', weight = '' } = {}) => `${menu}
    ${problem && `<p class=error>${problem}</p>`}<form method=post><label>Code <input name=code value="${code}"></label>
    <label>Town <input name=town value="${town}"></label><label>Weight <input name=weight value="${weight}"></label>
    <button>Save</button></form>`;

  route('depot', ({ method, fields }, { pathname, searchParams }, response) => {
    const [, , view, id] = pathname.split('/');
    const parcel = parcels[Number(id) - 1];
    if (method === 'POST') {
      if (Number(fields.weight) > 30) return form(`${fields.code} weighs over 30 kg.`, fields);
      if (parcel) Object.assign(parcel, fields);
      else parcels.push({ ...fields });
      return redirect(response, '/depot/home?saved');
    }
    if (view === 'new' || view === 'edit') return form('', parcel);
    if (view === 'label') {
      response.writeHead(200, { 'content-disposition': `attachment; filename=${parcel.code}.txt` });
      return void response.end(`To ${parcel.town}`);
    }
    if (view === 'parcel') {
      return `${menu}<h1>Shipment ${9000 + Number(id)} is booked</h1><a href="/depot/edit/${id}">Edit</a>
        <dl><dt>Code<dd>${parcel.code}<dt>Destination<dd id=town>${parcel.town}<dt>Weight<dd>${parcel.weight} kg</dl>`;
    }
    if (view !== 'list') return `${menu}${searchParams.has('saved') ? '<p role=status>The parcel was saved.</p>' : ''}`;
    const [query, page] = [searchParams.get('q') ?? '', Number(searchParams.get('page') ?? 1)];
    const found = parcels.filter(({ code }) => code.includes(query));
    const rows = found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((one) => {
      const number = parcels.indexOf(one) + 1;
      return `<tr><td><a href="/depot/parcel/${number}">${one.code}</a><td>${one.town}<td><a href="/depot/label/${number}">${one.code}.txt</a>`;
    });
    const next = page * PAGE_SIZE < found.length ? `<a rel=next href="?q=${query}&page=${page + 1}">Next</a>` : '';
    return `${menu}<table><thead><tr><th>Code<th>Town<th>Label<tbody>${rows.join('')}</table><p>${found.length} parcels ${next}
      <script>heard = []; for (const type of ['pointerdown', 'mouseup', 'click', 'keydown']) addEventListener(type, () => heard.push(type), true)</script>`;
  });

  route('ledger', ({ method, fields }, { pathname }, response) => {
    if (method === 'POST') return redirect(response, `/ledger/entry/${entries.push({ ...fields })}`);
    const entry = entries[Number(pathname.split('/')[3]) - 1];
    if (entry) return `<p class=success>Entry posted.</p><p>Shipment: ${entry.shipment}<p>Place: ${entry.place}`;
    return `<form method=post><label>Shipment <input name=shipment></label><label>Place <input name=place></label><button>Post</button></form>`;
  });

  return { parcels, entries, depot: site.url('/depot/'), ledger: site.otherUrl('/ledger/') };
}
