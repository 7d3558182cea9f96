import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import CreatableSelect from 'react-select/creatable';

const options = (...labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const CITIES = options('Bergen', 'Berlin', 'Bern', 'Oslo');
const findCities = (text) =>
  new Promise((resolve) =>
    setTimeout(
      resolve,
      400,
      CITIES.filter(({ value }) => value.startsWith(text.toLowerCase())),
    ),
  );

function Form() {
  const [form, setForm] = useState({
    name: '',
    bio: '',
    born: '',
    level: '1',
    plan: 'free',
    agree: false,
    zip: '',
    tags: ['red'],
  });
  window.state = () => form;
  const set = (key, value) => setForm((old) => ({ ...old, [key]: value }));
  const bind = (key) => ({ value: form[key], onChange: (event) => set(key, event.target.value) });
  return (
    <form>
      <label>
        Name <input {...bind('name')} />
      </label>
      <label>
        Bio <textarea {...bind('bio')} />
      </label>
      <label>
        Born <input type="date" {...bind('born')} />
      </label>
      <label>
        Level <input type="range" {...bind('level')} />
      </label>
      <label>
        Plan{' '}
        <select {...bind('plan')}>
          <option value="free">Free</option>
          <option value="team">Team</option>
        </select>
      </label>
      <label>
        Agree <input type="checkbox" checked={form.agree} onChange={(event) => set('agree', event.target.checked)} />
      </label>
      <label>
        Zip <input value={form.zip} onChange={({ target }) => /^\d*$/.test(target.value) && set('zip', target.value)} />
      </label>
      <Select
        aria-label="Country"
        menuPortalTarget={document.body}
        options={options('Guinea-Bissau', 'Guinea', 'Norway')}
        onChange={({ value }) => set('country', value)}
      />
      <Select
        aria-label="Size"
        isSearchable={false}
        options={options('Small', 'Large')}
        onChange={({ value }) => set('size', value)}
      />
      <AsyncSelect aria-label="City" loadOptions={findCities} onChange={({ value }) => set('city', value)} />
      <CreatableSelect aria-label="Team" options={options('Sales')} onChange={({ value }) => set('team', value)} />
      <Select
        aria-label="Tags"
        isMulti
        defaultValue={options('Red')}
        options={options('Red', 'Green', 'Blue')}
        onChange={(chosen) =>
          set(
            'tags',
            chosen.map(({ value }) => value),
          )
        }
      />
    </form>
  );
}

createRoot(document.querySelector('main')).render(<Form />);
