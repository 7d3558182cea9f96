import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView as CodeView } from 'codemirror';
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView as ProseView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';

const main = document.querySelector('main');

const prose = new ProseView(main, {
  attributes: { role: 'textbox', 'aria-label': 'ProseMirror', 'aria-multiline': 'true' },
  state: EditorState.create({
    doc: schema.node('doc', null, schema.node('paragraph', null, schema.text('old'))),
    plugins: [keymap(baseKeymap)],
  }),
});

const quill = new Quill(main.appendChild(document.createElement('div')), { theme: 'snow' });
quill.root.ariaLabel = 'Quill';
quill.setText('old');

const code = new CodeView({
  parent: main,
  doc: 'old',
  extensions: [
    basicSetup,
    javascript(),
    CodeView.contentAttributes.of({ 'aria-label': 'CodeMirror' }),
    CodeView.theme({ '&': { height: '200px' } }),
  ],
});

window.state = () => ({
  ProseMirror: prose.state.doc.textBetween(0, prose.state.doc.content.size, '\n', '\n'),
  Quill: quill.getText().slice(0, -1),
  CodeMirror: code.state.doc.toString(),
});
