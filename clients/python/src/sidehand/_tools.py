# Generated from the OpenAPI document by `npm run python`. Do not edit.

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, cast

from typing_extensions import Unpack

from . import types


class Tools(ABC):
    @abstractmethod
    def call(self, tool: str, /, **arguments: object) -> dict[str, Any]: ...

    def browser_prepare(self, **arguments: Unpack[types.BrowserPrepareArguments]) -> types.BrowserPrepareResult:
        "Launch a browser. With url, returns its snapshot."
        return cast("types.BrowserPrepareResult", self.call("browser_prepare", **arguments))

    def get_browser_state(self, **arguments: Unpack[types.GetBrowserStateArguments]) -> types.GetBrowserStateResult:
        "Snapshot a tab as an outline with refs; older refs go stale. query, scope_ref, continuation and screenshots keep them. With pid: bind a browser window."
        return cast("types.GetBrowserStateResult", self.call("get_browser_state", **arguments))

    def browser_navigate(self, **arguments: Unpack[types.BrowserNavigateArguments]) -> types.BrowserNavigateResult:
        "Open a url, or move through history."
        return cast("types.BrowserNavigateResult", self.call("browser_navigate", **arguments))

    def browser_tabs(self, **arguments: Unpack[types.BrowserTabsArguments]) -> types.BrowserTabsResult:
        "List, open, close or select tabs. Unselected tabs take calls too."
        return cast("types.BrowserTabsResult", self.call("browser_tabs", **arguments))

    def browser_click(self, **arguments: Unpack[types.BrowserClickArguments]) -> types.BrowserClickResult:
        "Click a ref, or x,y. In any page tool, find stands for a ref with no snapshot: it waits for the one element with that whole name (within: its section, or a cell of its row). Actions return what changed, with fresh refs; expect waits as in browser_verify."
        return cast("types.BrowserClickResult", self.call("browser_click", **arguments))

    def browser_type(self, **arguments: Unpack[types.BrowserTypeArguments]) -> types.BrowserTypeResult:
        "Type text or a named secret into a field and read it back. Appends unless replace. submit presses Enter."
        return cast("types.BrowserTypeResult", self.call("browser_type", **arguments))

    def browser_fill(self, **arguments: Unpack[types.BrowserFillArguments]) -> types.BrowserFillResult:
        "Set any form controls and read them back. value: text, \"true\"/\"false\", an ISO date, or an option's label."
        return cast("types.BrowserFillResult", self.call("browser_fill", **arguments))

    def browser_press(self, **arguments: Unpack[types.BrowserPressArguments]) -> types.BrowserPressResult:
        "Press a key, such as Enter or Mod+A."
        return cast("types.BrowserPressResult", self.call("browser_press", **arguments))

    def browser_paste(self, **arguments: Unpack[types.BrowserPasteArguments]) -> types.BrowserPasteResult:
        "Click a grid or an editor, and offer it a table as a paste. No clipboard is used."
        return cast("types.BrowserPasteResult", self.call("browser_paste", **arguments))

    def browser_pointer(self, **arguments: Unpack[types.BrowserPointerArguments]) -> types.BrowserPointerResult:
        "Hover, right- or double-click, scroll, drag or select text."
        return cast("types.BrowserPointerResult", self.call("browser_pointer", **arguments))

    def browser_dialog(self, **arguments: Unpack[types.BrowserDialogArguments]) -> types.BrowserDialogResult:
        "Inspect or answer an alert, confirm, prompt or HTTP sign-in (username and prompt_text or secret)."
        return cast("types.BrowserDialogResult", self.call("browser_dialog", **arguments))

    def browser_set_input_files(self, **arguments: Unpack[types.BrowserSetInputFilesArguments]) -> types.BrowserSetInputFilesResult:
        "Upload files or a folder to a file input, its button or a drop zone."
        return cast("types.BrowserSetInputFilesResult", self.call("browser_set_input_files", **arguments))

    def browser_download(self, **arguments: Unpack[types.BrowserDownloadArguments]) -> types.BrowserDownloadResult:
        "Download by a click or from a url, or await a download_id. Never overwrites."
        return cast("types.BrowserDownloadResult", self.call("browser_download", **arguments))

    def browser_save(self, **arguments: Unpack[types.BrowserSaveArguments]) -> types.BrowserSaveResult:
        "Save the page or an element. Never overwrites."
        return cast("types.BrowserSaveResult", self.call("browser_save", **arguments))

    def browser_read(self, **arguments: Unpack[types.BrowserReadArguments]) -> types.BrowserReadResult:
        "Exact content of the page, scope_ref or a file."
        return cast("types.BrowserReadResult", self.call("browser_read", **arguments))

    def browser_verify(self, **arguments: Unpack[types.BrowserVerifyArguments]) -> types.BrowserVerifyResult:
        "Wait until all predicates hold."
        return cast("types.BrowserVerifyResult", self.call("browser_verify", **arguments))

    def browser_logs(self, **arguments: Unpack[types.BrowserLogsArguments]) -> types.BrowserLogsResult:
        "The console with uncaught errors, or requests."
        return cast("types.BrowserLogsResult", self.call("browser_logs", **arguments))

    def browser_settle(self, **arguments: Unpack[types.BrowserSettleArguments]) -> types.BrowserSettleResult:
        "Wait until the page has what it asked its server for, shows no sign of loading, and has stopped changing."
        return cast("types.BrowserSettleResult", self.call("browser_settle", **arguments))

    def browser_writes(self, **arguments: Unpack[types.BrowserWritesArguments]) -> types.BrowserWritesResult:
        "The requests by which a tab may have changed something since a mark, and how the site answered each."
        return cast("types.BrowserWritesResult", self.call("browser_writes", **arguments))

    def browser_changed_fields(self, **arguments: Unpack[types.BrowserChangedFieldsArguments]) -> types.BrowserChangedFieldsResult:
        "Those of these fields that no longer hold what they were filled with, or have left the page."
        return cast("types.BrowserChangedFieldsResult", self.call("browser_changed_fields", **arguments))

    def browser_find_lines(self, **arguments: Unpack[types.BrowserFindLinesArguments]) -> types.BrowserFindLinesResult:
        "The repeated lines of a form, such as an invoice's. Each field is also in found."
        return cast("types.BrowserFindLinesResult", self.call("browser_find_lines", **arguments))

    def browser_find_record(self, **arguments: Unpack[types.BrowserFindRecordArguments]) -> types.BrowserFindRecordResult:
        "Page on through a table or list until it shows a record, and stay there."
        return cast("types.BrowserFindRecordResult", self.call("browser_find_record", **arguments))

    def browser_hand_over(self, **arguments: Unpack[types.BrowserHandOverArguments]) -> types.BrowserHandOverResult:
        "Ask a person to do a step, such as a CAPTCHA. On a timeout, give them url and call again."
        return cast("types.BrowserHandOverResult", self.call("browser_hand_over", **arguments))

    def browser_share_sign_in(self, **arguments: Unpack[types.BrowserShareSignInArguments]) -> types.BrowserShareSignInResult:
        "Copy a tab's sign-in, and apply it in another session's browser in place of that one's cookies. The cookies stay in the runtime's memory, and are never returned."
        return cast("types.BrowserShareSignInResult", self.call("browser_share_sign_in", **arguments))

    def clipboard_write(self, **arguments: Unpack[types.ClipboardWriteArguments]) -> types.ClipboardWriteResult:
        "Copy text, html, a PNG, a file, or a ref's exact content (a table as cells)."
        return cast("types.ClipboardWriteResult", self.call("clipboard_write", **arguments))

    def clipboard_read(self, **arguments: Unpack[types.ClipboardReadArguments]) -> types.ClipboardReadResult:
        "Read the clipboard."
        return cast("types.ClipboardReadResult", self.call("clipboard_read", **arguments))

    def clipboard_clear(self, **arguments: Unpack[types.ClipboardClearArguments]) -> types.ClipboardClearResult:
        "Empty the clipboard."
        return cast("types.ClipboardClearResult", self.call("clipboard_clear", **arguments))

    def batch(self, **arguments: Unpack[types.BatchArguments]) -> types.BatchResult:
        "Run several tools in order in one call. Stops at the first that is not ok."
        return cast("types.BatchResult", self.call("batch", **arguments))

    def start_session(self, **arguments: Unpack[types.StartSessionArguments]) -> types.StartSessionResult:
        "Optional: any call starts the session that it names. Sessions share no browsers or refs."
        return cast("types.StartSessionResult", self.call("start_session", **arguments))

    def end_session(self, **arguments: Unpack[types.EndSessionArguments]) -> types.EndSessionResult:
        "End a session and close its browsers."
        return cast("types.EndSessionResult", self.call("end_session", **arguments))

    def get_session(self, **arguments: Unpack[types.GetSessionArguments]) -> types.GetSessionResult:
        "A session's state, without content. Looking does not keep it from expiring."
        return cast("types.GetSessionResult", self.call("get_session", **arguments))

    def list_sessions(self, **arguments: Unpack[types.ListSessionsArguments]) -> types.ListSessionsResult:
        "The state of every session, without content."
        return cast("types.ListSessionsResult", self.call("list_sessions", **arguments))

    def list_windows(self, **arguments: Unpack[types.ListWindowsArguments]) -> types.ListWindowsResult:
        "List native windows, nearest first."
        return cast("types.ListWindowsResult", self.call("list_windows", **arguments))

    def list_apps(self, **arguments: Unpack[types.ListAppsArguments]) -> types.ListAppsResult:
        "List running and installed apps."
        return cast("types.ListAppsResult", self.call("list_apps", **arguments))

    def launch_app(self, **arguments: Unpack[types.LaunchAppArguments]) -> types.LaunchAppResult:
        "Start an app in the background, or reuse a running one. urls alone open in their default app."
        return cast("types.LaunchAppResult", self.call("launch_app", **arguments))

    def kill_app(self, **arguments: Unpack[types.KillAppArguments]) -> types.KillAppResult:
        "End an app that launch_app started. Unsaved work is lost."
        return cast("types.KillAppResult", self.call("kill_app", **arguments))

    def get_window_state(self, **arguments: Unpack[types.GetWindowStateArguments]) -> types.GetWindowStateResult:
        "A native window's controls, each with a token: browser tabs and prompts, file choosers, other apps."
        return cast("types.GetWindowStateResult", self.call("get_window_state", **arguments))

    def verify_state(self, **arguments: Unpack[types.VerifyStateArguments]) -> types.VerifyStateResult:
        "Wait until a native window or its controls are as expected."
        return cast("types.VerifyStateResult", self.call("verify_state", **arguments))

    def click(self, **arguments: Unpack[types.ClickArguments]) -> types.ClickResult:
        "Click a native control by token, or x,y of the window's latest screenshot. Returns what changed."
        return cast("types.ClickResult", self.call("click", **arguments))

    def double_click(self, **arguments: Unpack[types.DoubleClickArguments]) -> types.DoubleClickResult:
        "Double-click a native control or a point."
        return cast("types.DoubleClickResult", self.call("double_click", **arguments))

    def right_click(self, **arguments: Unpack[types.RightClickArguments]) -> types.RightClickResult:
        "Right-click a native control or a point."
        return cast("types.RightClickResult", self.call("right_click", **arguments))

    def drag(self, **arguments: Unpack[types.DragArguments]) -> types.DragResult:
        "Drag between two points of a window's latest screenshot."
        return cast("types.DragResult", self.call("drag", **arguments))

    def scroll(self, **arguments: Unpack[types.ScrollArguments]) -> types.ScrollResult:
        "Turn the wheel over a native control, a point or the middle of a window."
        return cast("types.ScrollResult", self.call("scroll", **arguments))

    def move_cursor(self, **arguments: Unpack[types.MoveCursorArguments]) -> types.MoveCursorResult:
        "Hover over a native control or a point. The real pointer moves only in the foreground."
        return cast("types.MoveCursorResult", self.call("move_cursor", **arguments))

    def type_text(self, **arguments: Unpack[types.TypeTextArguments]) -> types.TypeTextResult:
        "Type at a native field's caret, and read it back."
        return cast("types.TypeTextResult", self.call("type_text", **arguments))

    def set_value(self, **arguments: Unpack[types.SetValueArguments]) -> types.SetValueResult:
        "Replace a native control's text, number, choice or checked state (true/false)."
        return cast("types.SetValueResult", self.call("set_value", **arguments))

    def press_key(self, **arguments: Unpack[types.PressKeyArguments]) -> types.PressKeyResult:
        "Press a key or chord (Enter, ctrl+s) in a native window."
        return cast("types.PressKeyResult", self.call("press_key", **arguments))

    def hotkey(self, **arguments: Unpack[types.HotkeyArguments]) -> types.HotkeyResult:
        "Press a chord, such as [\"ctrl\",\"s\"]. One that locks, leaves or closes needs force."
        return cast("types.HotkeyResult", self.call("hotkey", **arguments))

    def invoke_menu(self, **arguments: Unpack[types.InvokeMenuArguments]) -> types.InvokeMenuResult:
        "Choose a menu item by path, such as [\"File\",\"Save\"]."
        return cast("types.InvokeMenuResult", self.call("invoke_menu", **arguments))

    def set_window_frame(self, **arguments: Unpack[types.SetWindowFrameArguments]) -> types.SetWindowFrameResult:
        "Move or resize a window, in desktop pixels, without activating it."
        return cast("types.SetWindowFrameResult", self.call("set_window_frame", **arguments))

    def bring_to_front(self, **arguments: Unpack[types.BringToFrontArguments]) -> types.BringToFrontResult:
        "Raise and focus a window, and leave it so. This takes the person's focus."
        return cast("types.BringToFrontResult", self.call("bring_to_front", **arguments))

    def minimize_window(self, **arguments: Unpack[types.MinimizeWindowArguments]) -> types.MinimizeWindowResult:
        "Minimize a window."
        return cast("types.MinimizeWindowResult", self.call("minimize_window", **arguments))

    def maximize_window(self, **arguments: Unpack[types.MaximizeWindowArguments]) -> types.MaximizeWindowResult:
        "Maximize a window, without activating it."
        return cast("types.MaximizeWindowResult", self.call("maximize_window", **arguments))

    def restore_window(self, **arguments: Unpack[types.RestoreWindowArguments]) -> types.RestoreWindowResult:
        "Return a minimized or maximized window to its usual size, without activating it."
        return cast("types.RestoreWindowResult", self.call("restore_window", **arguments))

    def close_window(self, **arguments: Unpack[types.CloseWindowArguments]) -> types.CloseWindowResult:
        "Close a window as its close button does. The app may ask about unsaved work first."
        return cast("types.CloseWindowResult", self.call("close_window", **arguments))

    def get_desktop_state(self, **arguments: Unpack[types.GetDesktopStateArguments]) -> types.GetDesktopStateResult:
        "A screenshot of the whole desktop, for actions with scope:\"desktop\"."
        return cast("types.GetDesktopStateResult", self.call("get_desktop_state", **arguments))

    def zoom(self, **arguments: Unpack[types.ZoomArguments]) -> types.ZoomResult:
        "Enlarge part of a window's latest screenshot, or the desktop's. Pass its capture_id to click in it."
        return cast("types.ZoomResult", self.call("zoom", **arguments))

    def get_screen_size(self, **arguments: Unpack[types.GetScreenSizeArguments]) -> types.GetScreenSizeResult:
        "The bounds of all monitors together, in pixels."
        return cast("types.GetScreenSizeResult", self.call("get_screen_size", **arguments))

    def list_displays(self, **arguments: Unpack[types.ListDisplaysArguments]) -> types.ListDisplaysResult:
        "Each monitor, with its place on the desktop."
        return cast("types.ListDisplaysResult", self.call("list_displays", **arguments))

    def get_cursor_position(self, **arguments: Unpack[types.GetCursorPositionArguments]) -> types.GetCursorPositionResult:
        "Where the person's pointer is, in desktop pixels."
        return cast("types.GetCursorPositionResult", self.call("get_cursor_position", **arguments))

    def open_app(self, **arguments: Unpack[types.OpenAppArguments]) -> types.OpenAppResult:
        "Find the one running copy of an app that has these arguments or this window, or else start it."
        return cast("types.OpenAppResult", self.call("open_app", **arguments))

    def get_app_state(self, **arguments: Unpack[types.GetAppStateArguments]) -> types.GetAppStateResult:
        "All of an app's windows, and each control with its label, section, row and column."
        return cast("types.GetAppStateResult", self.call("get_app_state", **arguments))

    def start_recording(self, **arguments: Unpack[types.StartRecordingArguments]) -> types.StartRecordingResult:
        "Write each of this session's actions to a new folder, with its result and pictures before and after."
        return cast("types.StartRecordingResult", self.call("start_recording", **arguments))

    def stop_recording(self, **arguments: Unpack[types.StopRecordingArguments]) -> types.StopRecordingResult:
        "Stop recording, and finish the video."
        return cast("types.StopRecordingResult", self.call("stop_recording", **arguments))

    def get_recording_state(self, **arguments: Unpack[types.GetRecordingStateArguments]) -> types.GetRecordingStateResult:
        "Whether this session is being recorded, where, and how many actions so far."
        return cast("types.GetRecordingStateResult", self.call("get_recording_state", **arguments))

    def replay_trajectory(self, **arguments: Unpack[types.ReplayTrajectoryArguments]) -> types.ReplayTrajectoryResult:
        "Do a recording's actions again, finding each element by role and name. With tab_id, from that tab as it is."
        return cast("types.ReplayTrajectoryResult", self.call("replay_trajectory", **arguments))

    def browser_select(self, **arguments: Unpack[types.BrowserSelectArguments]) -> types.BrowserSelectResult:
        "Choose one option of a native select, by its exact label or value. browser_fill sets any kind of list."
        return cast("types.BrowserSelectResult", self.call("browser_select", **arguments))

    def run_steps(self, **arguments: Unpack[types.RunStepsArguments]) -> types.RunStepsResult:
        "Run native actions in order, on controls found by role and name, with waits and checks. Stops at the first failure."
        return cast("types.RunStepsResult", self.call("run_steps", **arguments))

    def get_guide(self, **arguments: Unpack[types.GetGuideArguments]) -> types.GetGuideResult:
        "Guidance on a topic, or the list of topics."
        return cast("types.GetGuideResult", self.call("get_guide", **arguments))

    def mouse_button_down(self, **arguments: Unpack[types.MouseButtonDownArguments]) -> types.MouseButtonDownResult:
        "Press a button at x,y of a window's screenshot, in the background, and keep it down."
        return cast("types.MouseButtonDownResult", self.call("mouse_button_down", **arguments))

    def mouse_drag(self, **arguments: Unpack[types.MouseDragArguments]) -> types.MouseDragResult:
        "Move to x,y with the button of mouse_button_down still down."
        return cast("types.MouseDragResult", self.call("mouse_drag", **arguments))

    def mouse_button_up(self, **arguments: Unpack[types.MouseButtonUpArguments]) -> types.MouseButtonUpResult:
        "Release the button of mouse_button_down, at x,y or where it is."
        return cast("types.MouseButtonUpResult", self.call("mouse_button_up", **arguments))

    def get_accessibility_tree(self, **arguments: Unpack[types.GetAccessibilityTreeArguments]) -> types.GetAccessibilityTreeResult:
        "The windows on the screen and their processes. For controls, use get_window_state."
        return cast("types.GetAccessibilityTreeResult", self.call("get_accessibility_tree", **arguments))

    def check_permissions(self, **arguments: Unpack[types.CheckPermissionsArguments]) -> types.CheckPermissionsResult:
        "Whether accessibility and screen capture are available. It never prompts."
        return cast("types.CheckPermissionsResult", self.call("check_permissions", **arguments))

    def health_report(self, **arguments: Unpack[types.HealthReportArguments]) -> types.HealthReportResult:
        "What the native tools can do here, and the fix for what they cannot."
        return cast("types.HealthReportResult", self.call("health_report", **arguments))

    def get_config(self, **arguments: Unpack[types.GetConfigArguments]) -> types.GetConfigResult:
        "The preferences that set_config sets."
        return cast("types.GetConfigResult", self.call("get_config", **arguments))

    def set_config(self, **arguments: Unpack[types.SetConfigArguments]) -> types.SetConfigResult:
        "Set a preference for pictures, until the runtime or the named session ends."
        return cast("types.SetConfigResult", self.call("set_config", **arguments))

    def get_session_state(self, **arguments: Unpack[types.GetSessionStateArguments]) -> types.GetSessionStateResult:
        "A session's capture_scope. For the rest, use get_session."
        return cast("types.GetSessionStateResult", self.call("get_session_state", **arguments))

    def set_agent_cursor_enabled(self, **arguments: Unpack[types.SetAgentCursorEnabledArguments]) -> types.SetAgentCursorEnabledResult:
        "Show or hide a drawn pointer at this session's native actions. It takes no input, and is in no screenshot."
        return cast("types.SetAgentCursorEnabledResult", self.call("set_agent_cursor_enabled", **arguments))

    def set_agent_cursor_motion(self, **arguments: Unpack[types.SetAgentCursorMotionArguments]) -> types.SetAgentCursorMotionResult:
        "Set how long the agent cursor stays after a move."
        return cast("types.SetAgentCursorMotionResult", self.call("set_agent_cursor_motion", **arguments))

    def set_agent_cursor_theme(self, **arguments: Unpack[types.SetAgentCursorThemeArguments]) -> types.SetAgentCursorThemeResult:
        "Choose the agent cursor's theme. There is one."
        return cast("types.SetAgentCursorThemeResult", self.call("set_agent_cursor_theme", **arguments))

    def get_agent_cursor_state(self, **arguments: Unpack[types.GetAgentCursorStateArguments]) -> types.GetAgentCursorStateResult:
        "Whether the agent cursor is on, and where."
        return cast("types.GetAgentCursorStateResult", self.call("get_agent_cursor_state", **arguments))

    def history_status(self, **arguments: Unpack[types.HistoryStatusArguments]) -> types.HistoryStatusResult:
        "Whether a history of actions is kept (--history), and its size."
        return cast("types.HistoryStatusResult", self.call("history_status", **arguments))

    def history_query(self, **arguments: Unpack[types.HistoryQueryArguments]) -> types.HistoryQueryResult:
        "The latest actions, oldest first: time, tool, app and outcome. Needs --history."
        return cast("types.HistoryQueryResult", self.call("history_query", **arguments))

    def screenshot(self, **arguments: Unpack[types.ScreenshotArguments]) -> types.ScreenshotResult:
        "A picture of a window, whose pixels are that window's x,y."
        return cast("types.ScreenshotResult", self.call("screenshot", **arguments))

    def move_mouse(self, **arguments: Unpack[types.MoveMouseArguments]) -> types.MoveMouseResult:
        "An older name of move_cursor. Without a window, it uses the real pointer on the desktop."
        return cast("types.MoveMouseResult", self.call("move_mouse", **arguments))

    def click_mouse(self, **arguments: Unpack[types.ClickMouseArguments]) -> types.ClickMouseResult:
        "An older name of click. Without a window, it uses the real pointer on the desktop."
        return cast("types.ClickMouseResult", self.call("click_mouse", **arguments))

    def drag_mouse(self, **arguments: Unpack[types.DragMouseArguments]) -> types.DragMouseResult:
        "An older name of drag. Without a window, it uses the real pointer on the desktop."
        return cast("types.DragMouseResult", self.call("drag_mouse", **arguments))

    def run_flow(self, **arguments: Unpack[types.RunFlowArguments]) -> types.RunFlowResult:
        "Take each row through a flow, at most once and with no model, in a browser of its own."
        return cast("types.RunFlowResult", self.call("run_flow", **arguments))

    def save_flow(self, **arguments: Unpack[types.SaveFlowArguments]) -> types.SaveFlowResult:
        "Write what this session has done as a flow, which run_flow repeats with no model."
        return cast("types.SaveFlowResult", self.call("save_flow", **arguments))

    def run_task(self, **arguments: Unpack[types.RunTaskArguments]) -> types.RunTaskResult:
        "Have Sidehand's own model do a task. Only expect can verify it."
        return cast("types.RunTaskResult", self.call("run_task", **arguments))
