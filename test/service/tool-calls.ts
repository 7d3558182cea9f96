// One working call for each tool, in an order in which each finds what it needs. every-tool.slow.ts makes them over MCP.
import path from 'node:path';

/** The earlier results by tool, and what the test has set up: `url`, `form`, `download`, `folder`, `note` and `flow`. */
type Stage = Record<string, any>;

export const PAGE = `<title>Orders</title><label>Name <input></label> <label>Scan <input type="file"></label>
  <select aria-label="Size"><option>S<option>L</select> <button onclick="this.after('Sent')">Send</button>
  <div contenteditable role="textbox" aria-label="Sheet" onpaste="event.preventDefault(); this.append('Pasted')"></div>
  <table><tr><th>Item<th>Amount<tr><td>Pen<td><input></table>`;

const editor = ({ launch_app: { windows } }: Stage) => ({ pid: windows[0].pid, window_id: windows[0].window_id });
const inFront = (stage: Stage) => ({ ...editor(stage), delivery_mode: 'foreground' });
const atPoint = (stage: Stage) => ({ ...inFront(stage), x: 200, y: 200 });
const dragging = (stage: Stage) => ({ ...inFront(stage), from_x: 200, from_y: 200, to_x: 220, to_y: 200 });
const refOf = ({ get_browser_state: { refs } }: Stage, name: string) => refs.find((one) => one.name === name).ref;

export const CALLS: Record<string, object | ((stage: Stage) => object)> = {
  start_session: {},
  get_session: {},
  get_session_state: {},
  list_sessions: {},
  get_guide: { topic: 'overview' },
  set_config: { max_image_dimension: 1500 },
  get_config: {},

  browser_prepare: { headless: true },
  start_recording: ({ folder }) => ({ output_dir: path.join(folder, 'recording') }),
  browser_navigate: ({ url }) => ({ url }),
  get_recording_state: {},
  stop_recording: {},
  replay_trajectory: ({ folder }) => ({ dir: path.join(folder, 'recording'), delay_ms: 0 }),
  get_browser_state: { include_screenshot: true },
  browser_tabs: { action: 'list' },
  browser_fill: (stage) => ({ fields: [{ ref: refOf(stage, 'Name'), value: 'Ann' }] }),
  browser_changed_fields: (stage) => ({ refs: [refOf(stage, 'Name')] }),
  browser_type: { find: 'Name', text: ' Lee' },
  browser_press: { key: 'End' },
  browser_select: (stage) => ({ ref: refOf(stage, 'Size'), label: 'L' }),
  browser_paste: { find: 'Sheet', text: 'a\tb' },
  browser_set_input_files: ({ note }) => ({ find: 'Scan', files: [note] }),
  browser_pointer: { action: 'hover', find: 'Send' },
  browser_click: { find: 'Send' },
  browser_settle: {},
  browser_verify: { expect: [{ text: 'Sent' }] },
  browser_writes: {},
  browser_hand_over: { message: 'Send it', until: [{ text: 'Sent' }] },
  browser_dialog: { action: 'inspect' },
  browser_read: {},
  browser_find_lines: { columns: ['Amount'] },
  browser_find_record: { cells: [{ column: 'Item', text: 'Pen' }] },
  browser_logs: {},
  browser_save: ({ folder }) => ({ format: 'png', destination_root: folder }),
  browser_download: ({ download, folder }) => ({ url: download, destination_root: folder }),
  browser_share_sign_in: { action: 'copy' },
  batch: { steps: [{ tool: 'get_browser_state', arguments: { include_screenshot: true } }] },
  run_task: ({ form }) => ({ task: 'Add Ann Lee', url: form, expect: 'was added' }),
  save_flow: ({ folder }) => ({ out: path.join(folder, 'saved.yaml') }),
  run_flow: ({ flow, folder }) => ({ flow, out: path.join(folder, 'run') }),

  clipboard_write: { text: 'copied', clipboard: 'system' },
  clipboard_read: { include_text: true, clipboard: 'system' },
  clipboard_clear: { clipboard: 'system' },
  check_permissions: {},
  health_report: {},
  list_displays: {},
  get_screen_size: {},
  get_cursor_position: {},
  set_agent_cursor_theme: { theme_id: 'cua.default' },
  set_agent_cursor_motion: { idle_hide_ms: 100 },
  set_agent_cursor_enabled: { enabled: false },
  get_agent_cursor_state: {},

  launch_app: ({ note }) => ({ name: 'mousepad', args: ['--disable-server', note] }),
  open_app: ({ note }) => ({ name: 'mousepad', args: ['--disable-server', note] }),
  list_apps: {},
  list_windows: {},
  get_accessibility_tree: {},
  get_desktop_state: {},
  maximize_window: editor,
  minimize_window: editor,
  restore_window: editor,
  set_window_frame: (stage) => ({ ...editor(stage), x: 50, y: 50, width: 600, height: 400 }),
  bring_to_front: editor,
  get_app_state: (stage) => ({ pid: editor(stage).pid }),
  get_window_state: editor,
  set_value: ({ get_window_state: { elements } }) => ({
    element_token: elements.find(({ role }) => role === 'textbox').element_token,
    value: 'Dear',
  }),
  screenshot: editor,
  zoom: (stage) => ({ ...editor(stage), x1: 0, y1: 0, x2: 100, y2: 100 }),
  move_cursor: atPoint,
  move_mouse: atPoint,
  scroll: (stage) => ({ ...atPoint(stage), direction: 'down' }),
  double_click: atPoint,
  drag: dragging,
  drag_mouse: dragging,
  mouse_button_down: (stage) => ({ ...editor(stage), x: 200, y: 200 }),
  mouse_drag: (stage) => ({ ...editor(stage), x: 220, y: 200 }),
  mouse_button_up: editor,
  click: atPoint,
  click_mouse: atPoint,
  right_click: atPoint,
  press_key: (stage) => ({ ...inFront(stage), key: 'Escape' }),
  hotkey: (stage) => ({ ...inFront(stage), keys: ['ctrl', 'End'] }),
  type_text: (stage) => ({ ...inFront(stage), text: ' Ann' }),
  run_steps: (stage) => ({ ...editor(stage), steps: [{ wait_for: { text: 'Dear Ann' } }], observe: {} }),
  invoke_menu: (stage) => ({ ...editor(stage), path: ['File', 'Save'] }),
  verify_state: (stage) => ({ ...editor(stage), expect: [{ window: { exists: true } }] }),
  close_window: editor,
  kill_app: ({ spare }) => ({ pid: spare }),

  history_status: {},
  history_query: {},
  end_session: {},
};
