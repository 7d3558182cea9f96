// What each argument means, for the reference and `--help`. MCP's list leaves these out, as every agent would pay for them.
import { LIMITS } from '../contract/limits.js';
import type { Tool } from '../tools/tool.js';

/** By an argument's path, such as `fields[].value`. A key with spaces is for several arguments. */
type Notes = Record<string, string>;

const FOR_EVERY_TOOL: Notes = {
  session: 'The label of the session. Default: `default`',
  timeout_ms: "The call's deadline, up to 10 minutes",
  delivery_mode: '`foreground` lets the window take the focus. Default: `background`',
};

const FOR_PAGES: Notes = {
  target_id: 'A browser or bound window. Needed only to choose among several',
  tab_id: 'The tab. Needed only if there are several and no ref names one',
  ref: 'An element, from a snapshot or from `changes`',
  find: 'An element by its description, or by a name alone, in place of `ref`. It is waited for, and must be the only match',
  'find.name': 'Its whole name or label',
  'find.role': 'Its ARIA role',
  'find.within expect[].within': 'The name of its section, or a cell of its row. Outside MCP also `{HEADER: VALUE}`',
  'find.within_column expect[].within_column': 'The header of the column whose cell `within` is',
  'find.column expect[].column':
    'The header of its column. With no name or role: the control in that cell, or the cell',
  'find.name_contains expect[].name_contains': 'A part of its name',
  'find.nth expect[].nth': 'One of several equal matches: `first`, `last`, or a number from 1',
  scope_ref: 'Only what is inside this element',
  scope: 'As `find`, in place of `scope_ref`',
  continuation: 'From the previous result, to get the next part',
  expect: 'Predicates that must all come true. An action waits for them afterwards',
  'expect[].text': 'A part of the visible text, frames included',
  'expect[].text_is': 'One whole message, line or cell. `*` stands for what varies',
  'expect[].any': 'Predicates of which one must hold',
  'expect[].url_contains': 'A part of the URL',
  'expect[].title_contains': 'A part of the title',
  'expect[].role': 'An element with this role',
  'expect[].name': 'An element with this name',
  'expect[].ref': 'This element',
  'expect[].value': "The element's value",
  'expect[].state': "The element's state",
  'expect[].absent': 'The opposite must hold',
  include_snapshot: 'Return a new snapshot too, which makes older refs stale',
  input_route: '`dom_event` sends script events, for an element that no pointer can reach. Default: `trusted`',
  'x y': 'A point in the viewport, in CSS pixels, in place of an element',
  clipboard: "Which clipboard. Default: the one that the session's pages copy to",
};

const FOR_WINDOWS: Notes = {
  pid: 'The process, from `list_windows`',
  window_id: 'The window. Needed if the process has several',
  element_token: 'A control, from `get_window_state`',
  element_index: "A control's `[N]` in the tree, with `snapshot_id`",
  snapshot_id: 'The snapshot that `element_index` is from',
  'x y': "A point in the window's latest screenshot, in its pixels",
  capture_id: 'The screenshot or zoom that the points are in. Default: the latest screenshot',
  scope: '`desktop`: points are in the latest `get_desktop_state` picture, and input is in the foreground',
  modifier: 'Keys to hold, such as `ctrl` or `shift`',
  button: 'The mouse button. Default: `left`',
  force: 'Allow a chord that locks the screen, signs out or closes a window',
  screenshot_out_file: 'Save the picture as this new PNG file',
  'target.kind': 'A window, or the whole desktop',
  'target.pid target.window_id': 'As `pid` and `window_id`',
  'target.display_id': 'Only `primary`',
};

/** A key with spaces is for several tools. */
const FOR_ONE_TOOL: Record<string, Notes> = {
  browser_prepare: {
    url: 'Open this page, and return a snapshot of it',
    allow_launch: '`false` forbids starting a browser. `true` starts one even if `pid` is given',
    headless: 'Run without a window. Default: only where there is no display',
    profile: 'Where cookies and sign-ins are kept',
    'profile.mode': '`isolated_new`, the default, is deleted with the browser. `isolated_named` is kept',
    'profile.name': 'The named profile',
    permissions: 'Granted to every page, such as `geolocation` or `notifications`',
    'viewport.width viewport.height': 'From 100 to 8,192',
    'pid window_id': 'A running browser to use, from `list_windows`',
    strategy: "Attach to the person's own browser, which needs `--grant existing-profile`",
    'strategy.kind': 'The only strategy',
  },
  get_browser_state: {
    query: 'Search the whole page by role, name and text',
    max_nodes: `The budget: ${LIMITS.nodes} by default, up to ${LIMITS.maxNodes}`,
    include_screenshot: 'Return a picture of the viewport too',
    snapshot_format: '`dom_refs_v1` is a flat list of refs. Default: `semantic_v2`',
    'pid window_id': 'Bind this browser window, and list its tabs',
  },
  browser_navigate: {
    url: 'An `http` or `https` URL, or `about:blank`',
    history: 'In place of `url`',
    resubmit: 'Lets a reload or a step in history send a form again',
  },
  browser_changed_fields: { refs: 'Fields that `browser_fill` has set' },
  browser_tabs: { action: 'What to do. `select` brings a tab to the front of its window', url: 'For `open`' },
  browser_click: { modifiers: 'Keys to hold, such as `Shift` or `Mod`' },
  browser_type: {
    text: 'The text. A line break in it never submits',
    secret: 'The name of a secret, in place of `text`',
    replace: "Replace the field's whole text",
    mode: '`keystrokes` sends each key, and adds 20 ms a key to the default deadline. Default: `insert_text`',
    submit: 'Press Enter once the text has been read back',
  },
  browser_fill: {
    fields: `Up to ${LIMITS.fields} fields, set in this order`,
    'fields[].ref': 'The control',
    'fields[].find': 'As `find`, in place of `ref`',
    'fields[].value': "Text, `true` or `false`, an ISO date or time, a number, or an option's label or value",
    'fields[].values': 'Several choices or tags, which replace the old ones',
    'fields[].secret': 'The name of a secret, in place of `value`',
  },
  browser_press: { key: 'A key or chord, such as `Enter` or `Mod+A`. `Mod` is Control, or Command on macOS' },
  browser_pointer: {
    action: 'What the pointer does',
    destination_ref: 'The element that a drag ends on',
    destination: 'As `find`, in place of `destination_ref`',
    'to_x to_y': 'The point that a drag ends at',
    'delta_x delta_y': 'How far to scroll or drag, in CSS pixels',
    'path[].x path[].y': 'In the viewport, in CSS pixels',
  },
  browser_dialog: {
    action: '`inspect` reads the dialog and leaves it open',
    dialog_id: 'Refuse if another dialog is the open one',
    prompt_text: "A prompt's text, or the password of an HTTP sign-in",
    username: 'For an HTTP sign-in',
    username_secret: 'The name of a secret, in place of `username`',
    secret: 'The name of a secret, in place of `prompt_text`',
  },
  browser_set_input_files: {
    ref: 'A file input, the button or label that opens a chooser, or a drop zone',
    files: `The paths of up to ${LIMITS.files} files`,
  },
  browser_download: {
    ref: 'The link or button that starts the download',
    url: "A file's URL, in place of an element",
    download_id: 'Wait for a download that has started. Nothing is clicked',
    destination_root: "The folder to save in. Default: the user's Downloads",
    name: "The file's name. An existing file is never overwritten",
  },
  browser_save: { format: 'The kind of file', ref: 'Save only this element' },
  browser_find_record: { 'cells[].column': "The column's header", 'cells[].text': "The cell's whole text" },
  clipboard_write: {
    text: 'Plain text',
    html: 'Rich text',
    image_path: 'A PNG file, as a picture',
    file_path: 'A file, as a file manager would copy it',
    ref: "Copy this element's exact text. A table goes as TSV and HTML",
  },
  clipboard_read: {
    include_text: `\`true\` returns all of the text and \`false\` none. Default: up to ${LIMITS.resultChars} characters`,
    image_out_file: "Save the clipboard's picture as this new PNG file",
  },
  batch: {
    steps: `Up to ${LIMITS.batchSteps} calls, each with its own deadline`,
    'steps[].tool': "The tool's name",
    'steps[].arguments': 'Its arguments',
  },
  'list_windows list_apps': {
    pid: 'Only this process',
    app_name: 'Only apps with this name',
    on_screen_only: 'Leave out hidden and minimized windows',
  },
  launch_app: {
    name: "An installed app's whole name, in any letter case",
    path: 'A program, in place of `name`',
    aumid: "A Windows app's id, in place of `name`",
    bundle_id: "A macOS app's id, or a desktop entry's on Linux",
    urls: 'URLs or files to open',
    'args additional_arguments': 'Arguments for the program',
    creates_new_application_instance: 'Start it even if it is running',
  },
  kill_app: { pid: 'A process that `launch_app` started' },
  get_window_state: {
    query: 'Only the controls that match this text',
    include_screenshot: 'Return a picture too, whose pixels are the `x` and `y` of later calls',
    max_elements: 'The most controls to list',
    max_depth: 'The deepest level of the tree to list',
  },
  verify_state: {
    expect: 'Predicates that must all come true',
    'expect[].element': 'About a control',
    'expect[].element.selector': 'Which control',
    'expect[].element.selector.role': 'Its role',
    'expect[].element.selector.label_contains': 'A part of its label',
    'expect[].element.exists expect[].window.exists': 'Whether it is there',
    'expect[].element.enabled': 'Whether it is enabled',
    'expect[].element.selected': 'Whether it is selected',
    'expect[].element.value_equals': 'Its whole value',
    'expect[].window': 'About the window',
    'expect[].window.bounds': 'Its place and size',
    'expect[].window.bounds.x expect[].window.bounds.y expect[].window.bounds.width expect[].window.bounds.height':
      'In desktop pixels',
    'expect[].window.bounds.tolerance_px': 'How far off each may be',
    stable_samples: 'How many looks in a row must agree. Default: 1',
  },
  'click click_mouse': { count: 'How many clicks, up to 3' },
  'drag drag_mouse': { 'from_x from_y': 'Where the drag starts', 'to_x to_y': 'Where it ends' },
  scroll: { direction: 'Which way', amount: 'Notches of the wheel, up to 100. Default: 3' },
  type_text: { text: 'The text to type' },
  set_value: { value: "Text, a number, a choice's label, or `true` or `false`" },
  press_key: { key: 'A key or chord, such as `Enter` or `ctrl+s`', modifiers: 'Keys to hold' },
  hotkey: { keys: 'The modifiers, then the key' },
  invoke_menu: { path: 'The labels from the menu bar down to the item' },
  set_window_frame: { 'x y': 'Its top left corner, in desktop pixels', 'width height': 'Its size, in pixels' },
  zoom: { 'x1 y1': 'The top left corner of the part', 'x2 y2': 'Its bottom right corner' },
  start_recording: { output_dir: 'The folder to record into', record_video: 'Also make a video, which needs ffmpeg' },
  replay_trajectory: {
    dir: "The recording's folder",
    tab_id: 'The tab to replay in',
    delay_ms: 'A pause after each action',
    stop_on_error: '`false` goes on after an action fails',
  },
};

function lookUp<Value>(table: Record<string, Value>, name: string): Value | undefined {
  return Object.entries(table).find(([key]) => key.split(' ').includes(name))?.[1];
}

function sharedNotes({ area }: Tool): Notes {
  const isOnPages = area === 'browser' || area === 'clipboard';
  return { ...FOR_EVERY_TOOL, ...(isOnPages ? FOR_PAGES : area === 'native' && FOR_WINDOWS) };
}

/** `isShared`: it means the same in every tool of its kind. */
export function noteFor(tool: Tool, path: string, description?: string): { note?: string; isShared: boolean } {
  const own = lookUp(lookUp(FOR_ONE_TOOL, tool.name) ?? {}, path) ?? description;
  const shared = lookUp(sharedNotes(tool), path);
  return { note: own ?? shared, isShared: own === undefined && shared !== undefined };
}
