import '@shoelace-style/shoelace/dist/shoelace.js';
import '@shoelace-style/shoelace/dist/themes/light.css';

document.querySelector('main').innerHTML = `<form>
  <sl-input name="name" label="Name"></sl-input>
  <sl-textarea name="bio" label="Bio" rows="2"></sl-textarea>
  <sl-select name="country" label="Country">
    <sl-option value="gw">Guinea-Bissau</sl-option><sl-option value="gn">Guinea</sl-option>
  </sl-select>
  <sl-select name="tools" label="Tools" multiple value="saw">
    <sl-option value="saw">Saw</sl-option><sl-option value="drill">Drill</sl-option><sl-option value="plane">Plane</sl-option>
  </sl-select>
  <sl-checkbox name="agree">Agree</sl-checkbox> <sl-switch name="alerts">Alerts</sl-switch>
  <sl-radio-group name="plan" label="Plan" value="free">
    <sl-radio value="free">Free</sl-radio><sl-radio value="team">Team</sl-radio>
  </sl-radio-group>
  <sl-range name="level" label="Level"></sl-range>
  <sl-button id="review">Review</sl-button>
  <sl-dialog label="Send the form?"><sl-button slot="footer" id="send">Send</sl-button></sl-dialog>
</form>`;

const form = document.querySelector('form');
let sent = false;
document.getElementById('review').onclick = () => document.querySelector('sl-dialog').show();
document.getElementById('send').onclick = () => (sent = true);
window.state = () => {
  const data = new FormData(form);
  return { ...Object.fromEntries(data), tools: data.getAll('tools'), sent };
};
