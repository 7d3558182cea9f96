import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js';

const form = reactive({ name: '', note: '', age: 0, days: [], size: 's', tools: [], firm: false, vat: '' });
window.state = () => form;

createApp({
  setup: () => ({ form }),
  template: `
    <label>Name <input v-model.trim="form.name"></label>
    <label>Age <input type="number" v-model.number="form.age"></label>
    <label v-for="day in ['Monday', 'Friday']"><input type="checkbox" :value="day" v-model="form.days">{{ day }}</label>
    <select aria-label="Size" :key="form.size" v-model="form.size"><option value="s">Small</option><option value="l">Large</option></select>
    <select aria-label="Tools" multiple v-model="form.tools"><option>Saw</option><option>Drill</option></select>
    <label>Note <input v-model.lazy="form.note"></label>
    <label><input type="checkbox" v-model="form.firm">Company</label>
    <label v-if="form.firm">VAT number <input v-model="form.vat"></label>`,
}).mount('main');
