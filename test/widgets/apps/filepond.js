import { create } from 'filepond';
import 'filepond/dist/filepond.css';

document.querySelector('main').innerHTML = '<input type="file" name="papers" multiple>';
const pond = create(document.querySelector('input'), { server: '/upload', credits: false });
window.state = () =>
  pond
    .getFiles()
    .map(({ filename }) => filename)
    .sort();
