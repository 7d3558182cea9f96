// Every span of time that the engine waits or judges by, in milliseconds. It imports nothing, so page code can use it.

// Loading

/** A navigation that was asked for starts within this time, or never. */
export const NAVIGATION_START_MS = 500;
/** How long a call waits for a document that has arrived to be parsed. */
export const DOCUMENT_PARSE_MS = 10_000;
/** How long into a load a snapshot waits for that. */
export const SNAPSHOT_PARSE_MS = 2_000;
/** For frames, popups and requests, any of which a server may hold open for ever. */
export const SIDE_LOAD_MS = 1_500;
/** What a call keeps back from its deadline, in order to say what it saw. */
export const REPORT_MS = 400;

// Tabs and frames

/** How long a frame gets to respond before a call goes on without it. */
export const FRAME_RESPONSE_MS = 1_500;
/** A tab that is silent for this long while another shows a dialog shares that tab's process. */
export const SHARED_PROCESS_MS = 500;
/** A page that takes longer than this to say whether it may be left is frozen. */
export const UNLOAD_MS = 1_000;
/** A script that keeps a tab from going to another page for this long is ended. */
export const FROZEN_MS = 3_000;
/** This long before a call's deadline its page is pinged, so that a timeout can say whether the page is to blame. */
export const LAST_PING_MS = 1_000;
/** A tab with no call for this long is tidied: its validation bubble is hidden. */
export const TAB_IDLE_MS = 4_000;
/** A hand-over awaits `until` in rounds, so that other calls get their turn at the tab. After "Done" it gets one more. */
export const HAND_OVER_ROUND_MS = 2_000;
/** How long to wait for an animation frame that a throttled page may never draw. */
export const THROTTLED_PAGE_MS = 400;
export const THROTTLED_FRAME_MS = 100;
/** A call that lasts this long may be waiting for a window that has stopped drawing. */
export const FRAME_CHECK_MS = 200;

// Evidence and settling

/** A timer this short only puts work off until the next moment, and is always waited for. */
export const CALLBACK_MS = 50;
/** Debounced checks of a value come within this time. A longer timer is for something else, such as hiding a message. */
export const DEBOUNCE_MS = 500;
/** Timers and frames that an action set off are waited for if they fall due this soon after its input. */
export const FOLLOW_MS = 1_000;
/** How long work that an action put off is still known for its own. */
export const PENDING_TASK_MS = 60_000;
/** How long a page that shows no reaction gets to show one that could not be followed. */
export const PATIENCE_MS = 120;
/** How long a page that keeps changing gets to come to rest. */
export const LONGEST_SETTLE_MS = 700;
export const SHORT_ANIMATION_MS = 600;
/** How long a node that changed by itself is remembered for it. */
export const RESTLESS_MS = 2_500;
/** How long an action waits for the document that it led to to be parsed. */
export const ACTION_PARSE_MS = 5_000;
/** How long an action waits for an outcome that is on its way. Its writes get the whole deadline. */
export const OUTCOME_MS = 5_000;
/** The time for a body that may never end, such as a stream's, and for a page to hear of an answer that has come. */
export const RESPONSE_BODY_MS = 150;
/** The body of an answer that has not ended this soon after its headers is read as it comes. */
export const BODY_END_MS = 20;
/** How long the rest of a body that is known to be unfinished is waited for. */
export const SLOW_BODY_MS = 10_000;
/** A request that looks like a long poll is one once it has been held for this long; on weaker signs, for that long. */
export const LONG_POLL_MS = 1_000;
export const LONG_POLL_ROUND_MS = 9_000;

// Locating and expecting

/** Values, styles and cross-site frames change with no mutation to hear of. */
export const RECHECK_MS = 100;
/** How long an expectation waits on the rows that are drawn before it scrolls through the others. */
export const SWEEP_AFTER_MS = 700;
/** How long a search waits for a document to be parsed, as the rest of it may hold a second match. */
export const SEARCH_PARSE_MS = 2_000;
/** Forms enable their button a moment after their last field is filled. */
export const ENABLE_MS = 1_500;

// Aiming and the pointer

/** A cover may be a spinner or a menu on its way out. */
export const OBSTACLE_MS = 600;
/** How long an element in an endless animation gets to come to rest, and the time kept for pressing one that moves on. */
export const MOTION_MS = 2_000;
/** An element whose style changed this recently may be about to move. */
export const RECENT_STYLE_MS = 120;
/** After a scroll, the browser takes a few frames to learn which process is under a point. */
export const AIMING_MS = 1_500;
/** A dropped item may glide to its place before its list takes it. */
export const DROP_MS = 900;

// Controls

/** How long suggestions get to follow typing or opening. */
export const SUGGESTION_MS = 1_200;
/** The same, while the page is seen to be fetching them. */
export const SUGGESTION_FETCH_MS = 5_000;
/** How long a calendar gets to show another month after one of its arrows is pressed. */
export const CALENDAR_TURN_MS = 600;
/** What a default deadline adds for each key that is sent by itself. */
export const KEY_MS = 20;
/** A key that was pressed is released within this time, unless the call has ended. */
export const KEY_RELEASE_MS = 2_000;
/** How long a field may take to be enabled, or to get its options, after the choice that it depends on. */
export const DEPENDENT_FIELD_MS = 1_500;

// Reading

/** How long a virtual list gets to draw rows where it has left room for them, and to load those that it has asked for. */
export const ROWS_DRAW_MS = 500;
export const ROWS_LOAD_MS = 3_000;
/** A page is settled once it has not changed for this long, or has changed for that long with nothing on its way. */
export const QUIET_MS = 200;
export const LONGEST_CHURN_MS = 2_000;
/** A list that reads the same twice, this far apart, is drawn. */
export const LIST_STEADY_MS = 25;
/** How long an idle page gets to bring more of a list: after a scroll to its end, and after a click for the next page. */
export const LIST_END_MS = 1_500;
export const NEXT_PAGE_MS = 3_000;
/** The same, for a page that shows that it is loading. */
export const SLOW_PAGE_MS = 20_000;
/** The default deadline of a read that goes through pages. */
export const PAGED_READ_MS = 120_000;

// Files

/** A page that a click led to may start the download by itself, after a moment. */
export const DOWNLOAD_AFTER_NAVIGATION_MS = 6_000;
/** How often a click that has started no download is looked at for a file that it shows instead. */
export const SHOWN_FILE_MS = 250;
/** A page may open its chooser from a timer, or after a request. */
export const FILE_CHOOSER_MS = 1_000;
/** How long the browser keeps the copies that a page's File System Access picker was answered with. */
export const PICKED_FILES_MS = 24 * 3_600_000;
/** How long the copy of a page gets to load its pictures and fonts, and to become a PDF. */
export const PRINT_LOAD_MS = 5_000;
export const PRINT_MS = 60_000;

// Launching

/** How long a browser gets to save a named profile before it is killed. */
export const BROWSER_EXIT_MS = 5_000;
/** A browser that sessions share is ended for all of them once its own process has been silent for this long. */
export const BROWSER_HUNG_MS = 15_000;
export const TASKKILL_MS = 5_000;

// A browser on the desktop

export const FIRST_WINDOW_MS = 3_000;
export const WINDOW_RESIZE_MS = 1_000;
/** How long a page gets to say where its window is. */
export const WINDOW_QUERY_MS = 1_000;
/** How long a page gets to say what it has asked the person for. */
export const PROMPT_QUERY_MS = 500;
/** A chooser may be another process's, which has to start first. */
export const NATIVE_CHOOSER_MS = 5_000;

// A person's own browser

export const ENDPOINT_PROBE_MS = 2_000;
/** How long a call with no timeout of its own waits for the person to choose Allow, before its clock runs. */
export const ALLOW_MS = 120_000;
export const HOLDER_RESPONSE_MS = 10_000;
/** A list of the selected tabs serves the input of this long. */
export const TAB_SELECTION_FRESH_MS = 100;
/** A popup this soon after our input is taken to be its doing. */
export const POPUP_AFTER_INPUT_MS = 10_000;
/** From a popup's announcement until it is selected, and until its window has stopped asking for the focus. */
export const POPUP_SHOWN_MS = 1_000;
export const POPUP_WINDOW_MS = 3_000;

// A remote browser

/** A machine that drops off the network closes no socket, so it is asked for a sign of life. */
export const HEARTBEAT_MS = 15_000;
export const HEARTBEAT_SILENCE_MS = 30_000;
export const REMOTE_CLOSE_MS = 2_000;
export const GRID_COMMAND_MS = 10_000;
export const GRID_LINGER_MS = 20_000;

// A person's demonstration

/** How long after a change the page's text and fields are read. */
export const DEMONSTRATION_TEXT_MS = 100;
/** How often, at most, the tables and values of a page that keeps changing are read. */
export const DEMONSTRATION_VIEW_MS = 400;
/** After this, the page is taken to have answered a gesture. */
export const DEMONSTRATION_REST_MS = 500;
/** A request that starts later than this after a gesture is the page's own. */
export const DEMONSTRATION_ANSWER_MS = 3_000;
