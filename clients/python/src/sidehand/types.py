# Generated from the OpenAPI document by `npm run python`. Do not edit.

from __future__ import annotations

from typing import Any, Literal, TypedDict

from typing_extensions import NotRequired


class Error(TypedDict):
    code: Literal[
        'invalid_arguments',
        'limit_exceeded',
        'operation_timeout',
        'operation_cancelled',
        'session_ended',
        'session_paused',
        'policy_denied',
        'path_not_allowed',
        'file_not_found',
        'tool_unsupported',
        'expectation_failed',
        'target_ambiguous',
        'target_mismatch',
        'target_not_found',
        'internal_error',
        'daemon_unavailable',
        'storage_unavailable',
        'model_failed',
        'still_running',
        'window_target_not_found',
        'ambiguous_window_target',
        'stale_element_token',
        'stale_capture',
        'background_unavailable',
        'foreground_changed',
        'element_action_unavailable',
        'input_incomplete',
        'browser_route_unavailable',
        'browser_requires_setup',
        'browser_consent_required',
        'browser_profile_in_use',
        'browser_binding_ambiguous',
        'browser_binding_stale',
        'browser_endpoint_owner_mismatch',
        'browser_tab_required',
        'browser_tab_not_found',
        'browser_tab_crashed',
        'browser_ref_stale',
        'browser_action_unavailable',
        'browser_target_covered',
        'browser_input_incomplete',
        'browser_dialog_open',
        'browser_navigation_failed',
        'browser_resubmit_required',
        'browser_download_failed',
        'browser_origin_outside_scope',
    ]
    message: str
    hint: str
    detail: NotRequired[dict[str, Any]]


class Outcome(TypedDict):
    status: Literal['ok', 'refused', 'failed']
    error: NotRequired[Error]
    refusal: NotRequired[Error]


class Profile(TypedDict):
    mode: NotRequired[Literal['isolated_new', 'isolated_named']]
    name: NotRequired[str]


class Viewport(TypedDict):
    width: int
    height: int


class Strategy(TypedDict):
    kind: Literal['existing_profile']


class BrowserPrepareArguments(TypedDict):
    url: NotRequired[str]
    allow_launch: NotRequired[bool]
    headless: NotRequired[bool]
    profile: NotRequired[Profile]
    permissions: NotRequired[list[str]]
    viewport: NotRequired[Viewport]
    locale: NotRequired[str]
    timezone: NotRequired[str]
    own_browser: NotRequired[bool]
    browser_group: NotRequired[str]
    pid: NotRequired[int]
    window_id: NotRequired[int]
    strategy: NotRequired[Strategy]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]
    delivery_mode: NotRequired[Literal['background', 'foreground']]


class Tab(TypedDict):
    tab_id: str
    title: str
    url: str
    active: bool


class Navigation(TypedDict):
    url: str
    title: str
    http_status: NotRequired[float]
    error: NotRequired[str]


class Dialog(TypedDict):
    dialog_id: str
    kind: Literal['alert', 'confirm', 'prompt', 'beforeunload', 'sign_in']
    message: str


class TabsOpenedItem(TypedDict):
    tab_id: str
    url: str


class Download(TypedDict):
    download_id: str
    name: str
    state: Literal['in_progress', 'completed', 'failed']
    path: NotRequired[str]


class ValidationItem(TypedDict):
    ref: str
    name: str
    message: str


class FailedRequest(TypedDict):
    request: str
    http_status: NotRequired[float]
    error: NotRequired[str]
    message: NotRequired[str]


class GoneItem(TypedDict):
    role: str
    name: str


class BrowserUiItem(TypedDict):
    kind: Literal['permission', 'sign_in', 'file_chooser', 'dialog']
    name: NotRequired[str]
    pid: float
    window_id: NotRequired[float]


class Box(TypedDict):
    x: float
    y: float
    width: float
    height: float


class Ref(TypedDict):
    ref: str
    role: str
    name: str
    value: str | None
    states: dict[str, bool | float | str]
    actions: list[Literal['click', 'type', 'select', 'upload', 'pointer', 'scroll']]
    frame: Literal['main', 'iframe', 'oopif']
    visibility: Literal[
        'in_viewport',
        'near_viewport',
        'offscreen',
        'page_occluded',
        'no_layout',
        'unknown',
    ]
    context: NotRequired[str]
    clue: NotRequired[str]
    box: NotRequired[Box]
    node: NotRequired[str]
    label: NotRequired[str]


class Changes(TypedDict):
    navigation: NotRequired[Navigation]
    dialog: NotRequired[Dialog]
    tabs_opened: NotRequired[list[TabsOpenedItem]]
    tabs_closed: NotRequired[list[str]]
    downloads: NotRequired[list[Download]]
    validation: NotRequired[list[ValidationItem]]
    failed_requests: NotRequired[list[FailedRequest]]
    gone: NotRequired[list[GoneItem]]
    more: NotRequired[bool]
    loading: NotRequired[bool]
    blocked_url: NotRequired[str]
    file_chooser: NotRequired[str]
    browser_ui: NotRequired[list[BrowserUiItem]]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]


class Page(TypedDict):
    url: str
    title: str


class Omitted(TypedDict):
    offscreen: float
    budget: float


class Snapshot(TypedDict):
    id: str
    format: Literal['semantic_v2', 'dom_refs_v1']
    complete: bool
    continuation: NotRequired[str]
    selected_nodes: float
    node_budget: float
    omitted: Omitted


class BrowserPrepareResult(Outcome):
    prepared_pid: NotRequired[float]
    target_id: NotRequired[str]
    window_id: NotRequired[float]
    tab_id: NotRequired[str]
    tabs: NotRequired[list[Tab]]
    changes: NotRequired[Changes]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]


class Scope(TypedDict):
    name: NotRequired[str]
    role: NotRequired[str]
    within: NotRequired[str | dict[str, str]]
    within_column: NotRequired[str]
    column: NotRequired[str]
    name_contains: NotRequired[str]
    nth: NotRequired[str | int]
    purpose: NotRequired[
        Literal[
            'any',
            'click',
            'fill',
            'upload',
            'read',
            'table',
            'scope',
            'container',
            'record',
            'told',
        ]
    ]
    wait_ms: NotRequired[float]


class GetBrowserStateArguments(TypedDict):
    query: NotRequired[str]
    scope_ref: NotRequired[str]
    scope: NotRequired[str | Scope]
    locate: NotRequired[list[str | Scope]]
    changed_since: NotRequired[float]
    continuation: NotRequired[str]
    max_nodes: NotRequired[int]
    include_screenshot: NotRequired[bool]
    screenshot_of: NotRequired[Literal['viewport', 'full_page', 'scope']]
    include_boxes: NotRequired[bool]
    snapshot_format: NotRequired[Literal['semantic_v2', 'dom_refs_v1']]
    pid: NotRequired[int]
    window_id: NotRequired[int]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class FoundItem(TypedDict):
    ref: str
    role: str
    name: str
    value: str | None
    states: dict[str, bool | float | str]
    actions: list[Literal['click', 'type', 'select', 'upload', 'pointer', 'scroll']]
    frame: Literal['main', 'iframe', 'oopif']
    visibility: Literal[
        'in_viewport',
        'near_viewport',
        'offscreen',
        'page_occluded',
        'no_layout',
        'unknown',
    ]
    context: NotRequired[str]
    clue: NotRequired[str]
    box: NotRequired[Box]
    node: NotRequired[str]
    label: NotRequired[str]
    argument: str


class Origin(TypedDict):
    x: float
    y: float


class Screenshot(TypedDict):
    width: float
    height: float
    viewport_css_width: float
    viewport_css_height: float
    pixel_to_css_scale_x: float
    pixel_to_css_scale_y: float
    origin: NotRequired[Origin]
    shows_secret: NotRequired[bool]


class Image(TypedDict):
    mime_type: Literal['image/png', 'image/jpeg']
    data: str


class GetBrowserStateResult(Outcome):
    mode: NotRequired[Literal['bind', 'snapshot']]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    window_id: NotRequired[float]
    binding_quality: NotRequired[Literal['exact', 'heuristic']]
    mutation_allowed: NotRequired[bool]
    tabs: NotRequired[list[Tab]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    found: NotRequired[list[FoundItem]]
    truncated: NotRequired[bool]
    changes: NotRequired[Changes]
    screenshot: NotRequired[Screenshot]
    image: NotRequired[Image]


class AnyItem(TypedDict):
    text: NotRequired[str]
    text_is: NotRequired[str]
    url_contains: NotRequired[str]
    title_contains: NotRequired[str]
    name: NotRequired[str]
    role: NotRequired[str]
    within: NotRequired[str | dict[str, str]]
    within_column: NotRequired[str]
    column: NotRequired[str]
    name_contains: NotRequired[str]
    nth: NotRequired[str | int]
    ref: NotRequired[str]
    value: NotRequired[str]
    state: NotRequired[
        Literal[
            'checked',
            'unchecked',
            'enabled',
            'disabled',
            'visible',
            'hidden',
            'expanded',
            'collapsed',
            'selected',
            'pressed',
            'focused',
            'required',
            'readonly',
            'editable',
            'valid',
            'invalid',
        ]
    ]
    absent: NotRequired[bool]


class ExpectItem(TypedDict):
    text: NotRequired[str]
    text_is: NotRequired[str]
    url_contains: NotRequired[str]
    title_contains: NotRequired[str]
    name: NotRequired[str]
    role: NotRequired[str]
    within: NotRequired[str | dict[str, str]]
    within_column: NotRequired[str]
    column: NotRequired[str]
    name_contains: NotRequired[str]
    nth: NotRequired[str | int]
    ref: NotRequired[str]
    value: NotRequired[str]
    state: NotRequired[
        Literal[
            'checked',
            'unchecked',
            'enabled',
            'disabled',
            'visible',
            'hidden',
            'expanded',
            'collapsed',
            'selected',
            'pressed',
            'focused',
            'required',
            'readonly',
            'editable',
            'valid',
            'invalid',
        ]
    ]
    absent: NotRequired[bool]
    any: NotRequired[list[AnyItem]]


class AsLeft(TypedDict):
    by_person: NotRequired[bool]
    fields: NotRequired[list[str]]


class BrowserNavigateArguments(TypedDict):
    url: NotRequired[str]
    history: NotRequired[Literal['back', 'forward', 'reload']]
    resubmit: NotRequired[bool]
    no_cache: NotRequired[bool]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class Delivery(TypedDict):
    mode: Literal['background', 'foreground']


class ExpectItem1(TypedDict):
    status: Literal['satisfied', 'unsatisfied', 'unknown', 'not_evaluated']
    held_before: NotRequired[bool]
    observed: NotRequired[str]


class BrowserNavigateResult(Outcome):
    url: NotRequired[str]
    http_status: NotRequired[float]
    retry_after_ms: NotRequired[float]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class BrowserTabsArguments(TypedDict):
    action: Literal['list', 'open', 'close', 'select']
    url: NotRequired[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class BrowserTabsResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]
    tabs: NotRequired[list[Tab]]
    tab_id: NotRequired[str]


class BrowserClickArguments(TypedDict):
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    x: NotRequired[float]
    y: NotRequired[float]
    modifiers: NotRequired[list[str]]
    input_route: NotRequired[Literal['trusted', 'dom_event']]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class BrowserClickResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class BrowserTypeArguments(TypedDict):
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    text: NotRequired[str]
    secret: NotRequired[str]
    replace: NotRequired[bool]
    at: NotRequired[Literal['start', 'end']]
    instead_of: NotRequired[str]
    mode: NotRequired[Literal['insert_text', 'keystrokes']]
    submit: NotRequired[bool]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class BrowserTypeResult(Outcome):
    value: NotRequired[str]
    reformatted: NotRequired[bool]
    delivered_count: NotRequired[float]
    validation: NotRequired[str]
    submit_ignored: NotRequired[bool]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class Meaning(TypedDict):
    numbers: NotRequired[list[str]]
    currency: NotRequired[str]
    amongCurrencies: NotRequired[bool]
    unit: NotRequired[str]
    moments: NotRequired[
        list[dict[Literal['year', 'month', 'day', 'hour', 'minute', 'second'], float]]
    ]
    answer: NotRequired[bool]
    verbatim: bool


class Field(TypedDict):
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    value: NotRequired[str]
    values: NotRequired[list[str]]
    secret: NotRequired[str]
    meaning: NotRequired[Meaning]


class BrowserFillArguments(TypedDict):
    fields: list[Field]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class Field1(TypedDict):
    ref: NotRequired[str]
    name: NotRequired[str]
    kind: NotRequired[
        Literal[
            'text',
            'boxes',
            'editor',
            'terminal',
            'value',
            'toggle',
            'group',
            'select',
            'choice',
            'slider',
            'date',
            'segments',
            'number',
            'phone',
            'tags',
            'transfer',
            'cell',
        ]
    ]
    status: Literal['ok', 'refused', 'failed']
    effect: Literal[
        'confirmed', 'unverifiable', 'suspected_noop', 'partial', 'unknown', 'refused'
    ]
    value: NotRequired[str]
    reformatted: NotRequired[bool]
    delivered_count: NotRequired[float]
    validation: NotRequired[str]
    free_text: NotRequired[bool]
    restored: NotRequired[bool]
    error: NotRequired[Error]


class BrowserFillResult(Outcome):
    fields: NotRequired[list[Field1]]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class BrowserPressArguments(TypedDict):
    key: str
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    count: NotRequired[int]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class BrowserPasteArguments(TypedDict):
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    text: str
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class BrowserPasteResult(Outcome):
    taken: NotRequired[bool]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class BrowserPointerArguments(TypedDict):
    action: Literal[
        'hover', 'right_click', 'double_click', 'scroll', 'drag', 'select_text'
    ]
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    x: NotRequired[float]
    y: NotRequired[float]
    destination_ref: NotRequired[str]
    destination: NotRequired[str | Scope]
    to_x: NotRequired[float]
    to_y: NotRequired[float]
    delta_x: NotRequired[float]
    delta_y: NotRequired[float]
    place: NotRequired[Literal['before', 'after', 'on']]
    path: NotRequired[list[Origin]]
    hold_ms: NotRequired[int]
    text: NotRequired[str]
    input_route: NotRequired[Literal['trusted', 'dom_event']]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class BrowserPointerResult(Outcome):
    scrolled: NotRequired[Origin]
    at_end: NotRequired[bool]
    order: NotRequired[list[str]]
    selected: NotRequired[str]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class BrowserDialogArguments(TypedDict):
    action: Literal['inspect', 'accept', 'dismiss']
    dialog_id: NotRequired[str]
    prompt_text: NotRequired[str]
    username: NotRequired[str]
    username_secret: NotRequired[str]
    secret: NotRequired[str]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class BrowserDialogResult(Outcome):
    present: NotRequired[bool]
    dialog_id: NotRequired[str]
    kind: NotRequired[Literal['alert', 'confirm', 'prompt', 'beforeunload', 'sign_in']]
    message: NotRequired[str]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class BrowserSetInputFilesArguments(TypedDict):
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    files: list[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    include_snapshot: NotRequired[bool]
    new_page_outline: NotRequired[bool]
    session: NotRequired[str]


class File(TypedDict):
    name: str
    size: float


class BrowserSetInputFilesResult(Outcome):
    file_count: NotRequired[float]
    files: NotRequired[list[File]]
    not_accepted: NotRequired[list[str]]
    left_out: NotRequired[list[str]]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class BrowserDownloadArguments(TypedDict):
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    url: NotRequired[str]
    download_id: NotRequired[str]
    destination_root: NotRequired[str]
    name: NotRequired[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    expect: NotRequired[list[ExpectItem]]
    as_left: NotRequired[AsLeft]
    session: NotRequired[str]


class BrowserDownloadResult(Outcome):
    download_id: NotRequired[str]
    bytes: NotRequired[float]
    path: NotRequired[str]
    name: NotRequired[str]
    sha256: NotRequired[str]
    mime_type: NotRequired[str]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]


class BrowserSaveArguments(TypedDict):
    format: Literal['pdf', 'png', 'html']
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    full_page: NotRequired[bool]
    destination_root: NotRequired[str]
    name: NotRequired[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class BrowserSaveResult(Outcome):
    download_id: NotRequired[str]
    bytes: NotRequired[float]
    path: NotRequired[str]
    name: NotRequired[str]
    sha256: NotRequired[str]
    mime_type: NotRequired[str]
    found: NotRequired[list[FoundItem]]
    changes: NotRequired[Changes]


class BrowserReadArguments(TypedDict):
    scope_ref: NotRequired[str]
    scope: NotRequired[str | Scope]
    format: NotRequired[Literal['text', 'markdown', 'table', 'records', 'messages']]
    fields: NotRequired[list[str]]
    file: NotRequired[str]
    encoding: NotRequired[str]
    continuation: NotRequired[str]
    pages: NotRequired[str]
    next: NotRequired[str | Scope]
    out_file: NotRequired[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class Field2(TypedDict):
    name: str
    value: NotRequired[str]
    values: NotRequired[list[str]]
    block: NotRequired[str]
    input_type: NotRequired[str]
    candidates: NotRequired[list[str]]
    page: NotRequired[float]
    pages: NotRequired[list[float]]


class BrowserReadResult(Outcome):
    text: NotRequired[str]
    columns: NotRequired[list[str]]
    rows: NotRequired[list[list[str]]]
    fields: NotRequired[list[Field2]]
    language: NotRequired[str]
    continuation: NotRequired[str]
    complete: NotRequired[bool]
    missing: NotRequired[str]
    more_pages: NotRequired[bool]
    path: NotRequired[str]
    bytes: NotRequired[float]
    sha256: NotRequired[str]
    redacted: NotRequired[str]
    row_count: NotRequired[float]
    found: NotRequired[list[FoundItem]]
    changes: NotRequired[Changes]


class BrowserVerifyArguments(TypedDict):
    expect: list[ExpectItem]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class BrowserVerifyResult(Outcome):
    expect: NotRequired[list[ExpectItem1]]
    changes: NotRequired[Changes]


class BrowserLogsArguments(TypedDict):
    kind: NotRequired[Literal['console', 'network']]
    query: NotRequired[str]
    continuation: NotRequired[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class Entry(TypedDict):
    level: NotRequired[str]
    text: NotRequired[str]
    source: NotRequired[str]
    method: NotRequired[str]
    url: NotRequired[str]
    type: NotRequired[str]
    http_status: NotRequired[float]
    error: NotRequired[str]
    ms: NotRequired[float]
    time: str


class BrowserLogsResult(Outcome):
    entries: NotRequired[list[Entry]]
    continuation: NotRequired[str]
    dropped: NotRequired[float]


class BrowserSettleArguments(TypedDict):
    timers_ms: NotRequired[float]
    if_busy: NotRequired[bool]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class BrowserSettleResult(Outcome):
    changes: NotRequired[Changes]


class BrowserWritesArguments(TypedDict):
    since: NotRequired[float]
    wait_ms: NotRequired[float]
    at_least: NotRequired[int]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class Write(TypedDict):
    method: str
    url: str
    fingerprint: str
    outcome: Literal['accepted', 'refused', 'unanswered']
    open: NotRequired[bool]
    cause: Literal['action', 'person', 'page', 'unknown']
    carries_input: NotRequired[bool]
    http_status: NotRequired[float]
    redirected: NotRequired[bool]
    refused_by: NotRequired[Literal['http', 'network', 'sign_in', 'body']]
    error: NotRequired[str]
    nothing_stored: NotRequired[bool]
    message: NotRequired[str]
    retry_after_ms: NotRequired[float]


class BrowserWritesResult(Outcome):
    mark: NotRequired[float]
    writes: NotRequired[list[Write]]
    failed_reads: NotRequired[list[Write]]
    from_cache: NotRequired[bool]
    socket_sent: NotRequired[bool]


class BrowserChangedFieldsArguments(TypedDict):
    refs: list[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class Field3(TypedDict):
    ref: str
    state: Literal['same', 'changed', 'gone']
    value: NotRequired[str]
    filled: NotRequired[str]


class BrowserChangedFieldsResult(Outcome):
    fields: NotRequired[list[Field3]]
    changes: NotRequired[Changes]


class BrowserFindLinesArguments(TypedDict):
    columns: list[str]
    scope_ref: NotRequired[str]
    scope: NotRequired[str | Scope]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class Line(TypedDict):
    free: bool
    refs: list[str]


class BrowserFindLinesResult(Outcome):
    lines: NotRequired[list[Line]]
    unknown: NotRequired[list[str]]
    found: NotRequired[list[FoundItem]]
    changes: NotRequired[Changes]


class Cell(TypedDict):
    column: str
    text: str


class BrowserFindRecordArguments(TypedDict):
    cells: list[Cell]
    scope_ref: NotRequired[str]
    scope: NotRequired[str | Scope]
    next: NotRequired[str | Scope]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class BrowserFindRecordResult(Outcome):
    shown: NotRequired[bool]
    url: NotRequired[str]
    found: NotRequired[list[FoundItem]]
    changes: NotRequired[Changes]


class BrowserHandOverArguments(TypedDict):
    message: str
    until: NotRequired[list[ExpectItem]]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class BrowserHandOverResult(Outcome):
    url: NotRequired[str]
    ended_by: NotRequired[Literal['until', 'person']]
    expect: NotRequired[list[ExpectItem1]]
    changes: NotRequired[Changes]


class BrowserShareSignInArguments(TypedDict):
    action: Literal['copy', 'apply', 'forget']
    sign_in_id: NotRequired[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class BrowserShareSignInResult(Outcome):
    sign_in_id: NotRequired[str]


class ClipboardWriteArguments(TypedDict):
    text: NotRequired[str]
    html: NotRequired[str]
    image_path: NotRequired[str]
    file_path: NotRequired[str]
    ref: NotRequired[str]
    find: NotRequired[str | Scope]
    tab_id: NotRequired[str]
    clipboard: NotRequired[Literal['system', 'browser']]
    target_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class ClipboardWriteResult(Outcome):
    clipboard: NotRequired[Literal['system', 'browser']]
    types: NotRequired[list[str]]
    characters: NotRequired[float]
    preview: NotRequired[str]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]


class ClipboardReadArguments(TypedDict):
    include_text: NotRequired[bool]
    image_out_file: NotRequired[str]
    clipboard: NotRequired[Literal['system', 'browser']]
    target_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class ClipboardReadResult(Outcome):
    clipboard: NotRequired[Literal['system', 'browser']]
    types: NotRequired[list[str]]
    text: NotRequired[str]
    truncated: NotRequired[bool]
    files: NotRequired[list[str]]
    path: NotRequired[str]
    sha256: NotRequired[str]


class ClipboardClearArguments(TypedDict):
    clipboard: NotRequired[Literal['system', 'browser']]
    target_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class ClipboardClearResult(Outcome):
    clipboard: NotRequired[Literal['system', 'browser']]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]


class Step(TypedDict):
    tool: str
    arguments: NotRequired[dict[str, Any]]


class BatchArguments(TypedDict):
    steps: list[Step]
    session: NotRequired[str]


class Step1(TypedDict):
    tool: str
    result: Any


class BatchResult(Outcome):
    steps: NotRequired[list[Step1]]
    changes: NotRequired[Changes]
    completed: NotRequired[float]
    total: NotRequired[float]


class Effects(TypedDict):
    glow: NotRequired[bool | Literal['on', 'off', 'default']]
    magnet: NotRequired[bool | Literal['on', 'off', 'default']]
    ripple: NotRequired[bool | Literal['on', 'off', 'default']]
    squish: NotRequired[bool | Literal['on', 'off', 'default']]
    trail: NotRequired[bool | Literal['on', 'off', 'default']]


class CursorMotion(TypedDict):
    arc_flow: NotRequired[float]
    arc_size: NotRequired[float]
    dwell_after_click_ms: NotRequired[float]
    end_handle: NotRequired[float]
    glide_duration_ms: NotRequired[float]
    spring: NotRequired[float]
    start_handle: NotRequired[float]
    turn_radius: NotRequired[float]
    style: NotRequired[
        Literal[
            'signature_arc',
            'spring_settle',
            'magnetic',
            'comet_swoop',
            'adaptive',
            'classic',
        ]
    ]
    timing: NotRequired[
        Literal['native', 'fitts', 'fixed', 'relaxed', 'steady', 'calm', 'deliberate']
    ]
    effects: NotRequired[Effects]
    idle_hide_ms: NotRequired[float]


class CursorTheme(TypedDict):
    theme_id: str
    reduced_motion: NotRequired[Literal['auto', 'on', 'off']]


class StartSessionArguments(TypedDict):
    desktop: NotRequired[Literal['shared', 'private']]
    session: NotRequired[str]
    capture_scope: NotRequired[Literal['auto', 'window', 'desktop']]
    cursor_motion: NotRequired[CursorMotion]
    cursor_theme: NotRequired[CursorTheme]


class StartSessionResult(Outcome):
    session: NotRequired[str]
    started: NotRequired[bool]
    desktop: NotRequired[Literal['private']]
    idle_timeout_ms: NotRequired[float]


class EndSessionArguments(TypedDict):
    session: NotRequired[str]


class EndSessionResult(Outcome):
    session: NotRequired[str]
    ended: NotRequired[bool]


class GetSessionResult(Outcome):
    session: NotRequired[str]
    started_at: NotRequired[str]
    last_used_at: NotRequired[str]
    idle_timeout_ms: NotRequired[float]


class ListSessionsArguments(TypedDict):
    session: NotRequired[str]
    limit: NotRequired[float]
    cursor: NotRequired[str]


class Session(TypedDict):
    session: str
    started_at: str
    last_used_at: str
    idle_timeout_ms: NotRequired[float]


class ListSessionsResult(Outcome):
    sessions: NotRequired[list[Session]]


class ListWindowsArguments(TypedDict):
    pid: NotRequired[float]
    app_name: NotRequired[str]
    on_screen_only: NotRequired[bool]
    session: NotRequired[str]
    app: NotRequired[str]


class Window(TypedDict):
    pid: float
    window_id: float
    app_name: str
    title: str
    bounds: Box
    z_index: float | None
    is_on_screen: bool
    state: NotRequired[Literal['minimized', 'maximized', 'normal']]
    owner_window_id: NotRequired[float]


class ListWindowsResult(Outcome):
    windows: NotRequired[list[Window]]


class ListAppsArguments(TypedDict):
    pid: NotRequired[float]
    app_name: NotRequired[str]
    on_screen_only: NotRequired[bool]
    session: NotRequired[str]


class App(TypedDict):
    name: str
    running: bool
    pid: float | None
    window_count: float


class ListAppsResult(Outcome):
    apps: NotRequired[list[App]]
    windows: NotRequired[list[Window]]


class LaunchAppArguments(TypedDict):
    name: NotRequired[str]
    path: NotRequired[str]
    aumid: NotRequired[str]
    bundle_id: NotRequired[str]
    urls: NotRequired[list[str]]
    args: NotRequired[list[str]]
    additional_arguments: NotRequired[list[str]]
    creates_new_application_instance: NotRequired[bool]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]
    launch_path: NotRequired[str]


class Element(TypedDict):
    element_token: str
    element_index: float
    role: str
    label: str
    value: str | None
    enabled: bool
    frame: Box | None
    focused: NotRequired[bool]
    checked: NotRequired[bool]
    selected: NotRequired[bool]
    expanded: NotRequired[bool]


class Changes22(TypedDict):
    windows_opened: NotRequired[list[Window]]
    windows_closed: NotRequired[list[float]]
    title: NotRequired[str]
    tree_markdown: NotRequired[str]
    elements: NotRequired[list[Element]]
    more: NotRequired[float]
    removed: NotRequired[float]


class LaunchAppResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    focus_restored: NotRequired[bool]
    changes: NotRequired[Changes22]
    pid: NotRequired[float | None]
    windows: NotRequired[list[Window]]
    reused: NotRequired[bool]


class KillAppArguments(TypedDict):
    pid: float
    session: NotRequired[str]


class KillAppResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    focus_restored: NotRequired[bool]
    changes: NotRequired[Changes22]


class GetWindowStateArguments(TypedDict):
    pid: float
    window_id: NotRequired[float]
    query: NotRequired[str]
    include_screenshot: NotRequired[bool]
    screenshot_out_file: NotRequired[str]
    max_elements: NotRequired[float]
    max_depth: NotRequired[float]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]
    capture_mode: NotRequired[Literal['ax', 'vision', 'som', 'screenshot']]
    include_accessibility_tree: NotRequired[bool]
    max_image_dimension: NotRequired[float]
    max_dimension: NotRequired[float]
    display_only: NotRequired[bool]
    since: NotRequired[str]
    tree_format: NotRequired[Literal['markdown', 'elements', 'both']]
    full_output: NotRequired[bool]
    verbose: NotRequired[bool]


class Screenshot1(TypedDict):
    width: float
    height: float
    scale: float
    path: NotRequired[str]
    sha256: NotRequired[str]


class GetWindowStateResult(Outcome):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    app_name: NotRequired[str]
    title: NotRequired[str]
    bounds: NotRequired[Box]
    z_index: NotRequired[float | None]
    is_on_screen: NotRequired[bool]
    state: NotRequired[Literal['minimized', 'maximized', 'normal']]
    owner_window_id: NotRequired[float]
    snapshot_id: NotRequired[str]
    tree_markdown: NotRequired[str]
    elements: NotRequired[list[Element]]
    complete: NotRequired[bool]
    total_element_count: NotRequired[float]
    note: NotRequired[str]
    capture_id: NotRequired[str]
    screenshot: NotRequired[Screenshot1]
    image: NotRequired[Image]


class Selector(TypedDict):
    role: NotRequired[str]
    label_contains: NotRequired[str]


class Element3(TypedDict):
    selector: Selector
    exists: NotRequired[bool]
    enabled: NotRequired[bool]
    selected: NotRequired[bool]
    value_equals: NotRequired[str]


class Bounds(TypedDict):
    x: NotRequired[float]
    y: NotRequired[float]
    width: NotRequired[float]
    height: NotRequired[float]
    tolerance_px: NotRequired[float]


class Window3(TypedDict):
    exists: NotRequired[bool]
    bounds: NotRequired[Bounds]


class ExpectItem25(TypedDict):
    element: NotRequired[Element3]
    window: NotRequired[Window3]


class VerifyStateArguments(TypedDict):
    pid: float
    window_id: float
    expect: list[ExpectItem25]
    stable_samples: NotRequired[float]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]
    include_screenshot: NotRequired[bool]


class ExpectItem26(TypedDict):
    status: Literal['satisfied', 'unsatisfied', 'unknown']
    observed: str


class VerifyStateResult(Outcome):
    expect: NotRequired[list[ExpectItem26]]


class Target(TypedDict):
    kind: Literal['window', 'desktop']
    pid: NotRequired[float]
    window_id: NotRequired[float]
    display_id: NotRequired[str]


class ClickArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    button: NotRequired[Literal['left', 'middle', 'right']]
    modifier: NotRequired[list[str]]
    count: NotRequired[float]
    session: NotRequired[str]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    target: NotRequired[Target]


class DoubleClickArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    modifier: NotRequired[list[str]]
    session: NotRequired[str]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    target: NotRequired[Target]


class DragArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    from_x: float
    from_y: float
    to_x: float
    to_y: float
    capture_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    button: NotRequired[Literal['left', 'middle', 'right']]
    modifier: NotRequired[list[str]]
    session: NotRequired[str]
    duration_ms: NotRequired[float]
    steps: NotRequired[float]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    target: NotRequired[Target]


class ScrollArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    direction: Literal['up', 'down', 'left', 'right']
    amount: NotRequired[float]
    session: NotRequired[str]
    by: NotRequired[Literal['line', 'page']]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    target: NotRequired[Target]


class MoveCursorArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    session: NotRequired[str]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    target: NotRequired[Target]


class TypeTextArguments(TypedDict):
    text: str
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    target: NotRequired[Target]


class TypeTextResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    focus_restored: NotRequired[bool]
    changes: NotRequired[Changes22]
    value: NotRequired[str]
    delivered_count: NotRequired[float]


class SetValueArguments(TypedDict):
    value: str | float
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    mode: NotRequired[Literal['keystrokes', 'leave']]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class PressKeyArguments(TypedDict):
    key: str
    modifiers: NotRequired[list[str]]
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    force: NotRequired[bool]
    session: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    target: NotRequired[Target]


class HotkeyArguments(TypedDict):
    keys: list[str]
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    force: NotRequired[bool]
    session: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    target: NotRequired[Target]


class InvokeMenuArguments(TypedDict):
    path: list[str]
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    session: NotRequired[str]


class SetWindowFrameArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    x: NotRequired[float]
    y: NotRequired[float]
    width: NotRequired[float]
    height: NotRequired[float]
    session: NotRequired[str]


class SetWindowFrameResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    focus_restored: NotRequired[bool]
    changes: NotRequired[Changes22]
    bounds: NotRequired[Box]


class BringToFrontArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    session: NotRequired[str]


class BringToFrontResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    focus_restored: NotRequired[bool]
    changes: NotRequired[Changes22]
    window_id: NotRequired[float]


class MinimizeWindowResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    focus_restored: NotRequired[bool]
    changes: NotRequired[Changes22]
    window: NotRequired[Window]


class CloseWindowResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    focus_restored: NotRequired[bool]
    changes: NotRequired[Changes22]
    closed: NotRequired[bool]


class GetDesktopStateArguments(TypedDict):
    screenshot_out_file: NotRequired[str]
    session: NotRequired[str]
    max_image_dimension: NotRequired[float]


class GetDesktopStateResult(Outcome):
    capture_id: NotRequired[str]
    screenshot: NotRequired[Screenshot1]
    image: NotRequired[Image]
    windows: NotRequired[list[Window]]


class ZoomArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    x1: float
    y1: float
    x2: float
    y2: float
    capture_id: NotRequired[str]
    screenshot_out_file: NotRequired[str]
    session: NotRequired[str]


class ZoomResult(Outcome):
    capture_id: NotRequired[str]
    screenshot: NotRequired[Screenshot1]
    image: NotRequired[Image]


class GetScreenSizeResult(Outcome):
    x: NotRequired[float]
    y: NotRequired[float]
    width: NotRequired[float]
    height: NotRequired[float]


class Display(TypedDict):
    bounds: Box
    primary: bool


class ListDisplaysResult(Outcome):
    displays: NotRequired[list[Display]]


class GetCursorPositionResult(Outcome):
    x: NotRequired[float]
    y: NotRequired[float]


class OpenAppArguments(TypedDict):
    name: str
    args: NotRequired[list[str]]
    window: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class OpenAppResult(Outcome):
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    focus_restored: NotRequired[bool]
    changes: NotRequired[Changes22]
    pid: NotRequired[float]
    launched: NotRequired[bool]
    other_windows: NotRequired[list[float]]


GetAppStateArguments = TypedDict(
    'GetAppStateArguments',
    {
        'pid': float,
        'except': NotRequired[list[float]],
        'read': NotRequired[Literal['all', 'unblocked', 'brief', 'none']],
        'timeout_ms': NotRequired[float],
        'session': NotRequired[str],
    },
)


class Control(TypedDict):
    id: NotRequired[str]
    role: str
    name: str
    label: NotRequired[str]
    value: NotRequired[str]
    states: list[str]
    within: list[str]
    parent: NotRequired[float]
    row: NotRequired[float]
    column: NotRequired[str]
    group: NotRequired[float]


class Window8(TypedDict):
    window_id: float
    pid: float
    title: str
    is_dialog: bool
    blocked: bool
    complete: bool
    note: NotRequired[str]
    controls: list[Control]


class GetAppStateResult(Outcome):
    windows: NotRequired[list[Window8]]


class StartRecordingArguments(TypedDict):
    output_dir: str
    record_video: NotRequired[bool]
    session: NotRequired[str]
    include_accessibility_tree: NotRequired[bool]
    state_timeout_ms: NotRequired[float]


class StartRecordingResult(Outcome):
    recording: NotRequired[bool]
    output_dir: NotRequired[str]
    turn_count: NotRequired[float]
    video_path: NotRequired[str]
    video_error: NotRequired[str]
    last_error: NotRequired[str]


class ReplayTrajectoryArguments(TypedDict):
    dir: str
    tab_id: NotRequired[str]
    delay_ms: NotRequired[float]
    stop_on_error: NotRequired[bool]
    session: NotRequired[str]


class Turn(TypedDict):
    turn: float
    tool: str
    status: Literal['ok', 'skipped', 'failed']
    error: NotRequired[Error]


class ReplayTrajectoryResult(Outcome):
    turns: NotRequired[list[Turn]]
    succeeded: NotRequired[float]
    failed: NotRequired[float]
    skipped: NotRequired[float]


class BrowserSelectArguments(TypedDict):
    ref: str
    label: NotRequired[str]
    value: NotRequired[str]
    target_id: NotRequired[str]
    tab_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    session: NotRequired[str]


class BrowserSelectResult(Outcome):
    fields: NotRequired[list[Field1]]
    effect: NotRequired[
        Literal[
            'confirmed',
            'unverifiable',
            'suspected_noop',
            'partial',
            'unknown',
            'refused',
        ]
    ]
    evidence: NotRequired[
        list[
            Literal[
                'value_read_back',
                'state_changed',
                'expect_held',
                'navigated',
                'dialog_opened',
                'tab_opened',
                'download_started',
                'file_received',
                'request_succeeded',
                'content_changed',
            ]
        ]
    ]
    doubts: NotRequired[list[str]]
    route: NotRequired[
        Literal[
            'trusted_input',
            'dom',
            'accessibility',
            'synthetic_events',
            'global_input',
            'system_api',
        ]
    ]
    delivery: NotRequired[Delivery]
    found: NotRequired[list[FoundItem]]
    page: NotRequired[Page]
    snapshot: NotRequired[Snapshot]
    outline: NotRequired[str]
    refs: NotRequired[list[Ref]]
    content_refs: NotRequired[list[Ref]]
    changes: NotRequired[Changes]
    expect: NotRequired[list[ExpectItem1]]
    focus_restored: NotRequired[bool]
    label: NotRequired[str]
    value: NotRequired[str]
    changed: NotRequired[bool]


class Step2(TypedDict):
    tool: NotRequired[str]
    args: NotRequired[dict[str, Any]]
    wait_for: NotRequired[dict[str, Any]]
    expect: NotRequired[list[dict[str, Any]] | dict[str, Any]]


class RunStepsArguments(TypedDict):
    steps: list[Step2]
    pid: NotRequired[float]
    window_id: NotRequired[float]
    app: NotRequired[str]
    window: NotRequired[str]
    delay_ms: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    foreground_fallback: NotRequired[bool]
    observe: NotRequired[dict[str, Any]]
    session: NotRequired[str]


class Step3(TypedDict):
    index: float
    tool: str
    ok: bool
    message: str
    phase: NotRequired[str]


class Observation(TypedDict):
    ok: bool
    tool: str
    state: NotRequired[dict[str, Any]]
    error: NotRequired[str]


class RunStepsResult(Outcome):
    ok: NotRequired[bool]
    steps: NotRequired[list[Step3]]
    executed: NotRequired[float]
    total: NotRequired[float]
    failed_step: NotRequired[float | None]
    observation: NotRequired[Observation]
    image: NotRequired[Image]


class GetGuideArguments(TypedDict):
    topic: NotRequired[str]
    session: NotRequired[str]


class Topic(TypedDict):
    name: str
    summary: str


class GetGuideResult(Outcome):
    topics: NotRequired[list[Topic]]
    topic: NotRequired[str]
    text: NotRequired[str]


class MouseButtonDownArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    x: float
    y: float
    button: NotRequired[Literal['left', 'middle', 'right']]
    session: NotRequired[str]


class MouseDragArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    x: float
    y: float
    duration_ms: NotRequired[float]
    steps: NotRequired[float]
    session: NotRequired[str]


class MouseButtonUpArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    coordinate_frame: NotRequired[Literal['window', 'desktop']]
    from_zoom: NotRequired[bool]
    cursor_id: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    session: NotRequired[str]


class Process(TypedDict):
    pid: float
    name: str


class GetAccessibilityTreeResult(Outcome):
    windows: NotRequired[list[Window]]
    processes: NotRequired[list[Process]]


class CheckPermissionsArguments(TypedDict):
    prompt: NotRequired[bool]
    session: NotRequired[str]


class CheckPermissionsResult(Outcome):
    accessibility: NotRequired[bool]
    screen_recording: NotRequired[bool]
    hints: NotRequired[list[str]]


class HealthReportArguments(TypedDict):
    include: NotRequired[list[str]]
    skip: NotRequired[list[str]]
    session: NotRequired[str]


class Check(TypedDict):
    name: str
    status: Literal['pass', 'fail', 'skip']
    message: str
    hint: NotRequired[str]


class HealthReportResult(Outcome):
    overall: NotRequired[Literal['ok', 'degraded']]
    checks: NotRequired[list[Check]]


class GetConfigResult(Outcome):
    capture_mode: NotRequired[str]
    max_image_dimension: NotRequired[float]


SetConfigArguments = TypedDict(
    'SetConfigArguments',
    {
        'capture_mode': NotRequired[Literal['ax', 'vision', 'som', 'screenshot']],
        'max_image_dimension': NotRequired[float],
        'experimental_pip': NotRequired[bool],
        'experimental_pip_geometry': NotRequired[str],
        'cursor.badges': NotRequired[Literal['minimal', 'verbose', 'off', 'default']],
        'cursor.motion': NotRequired[Literal['default']],
        'cursor.motion.style': NotRequired[
            Literal[
                'signature_arc',
                'spring_settle',
                'magnetic',
                'comet_swoop',
                'adaptive',
                'classic',
            ]
        ],
        'cursor.motion.timing': NotRequired[
            Literal[
                'native', 'fitts', 'fixed', 'relaxed', 'steady', 'calm', 'deliberate'
            ]
        ],
        'cursor.motion.effects.glow': NotRequired[
            bool | Literal['on', 'off', 'default']
        ],
        'cursor.motion.effects.magnet': NotRequired[
            bool | Literal['on', 'off', 'default']
        ],
        'cursor.motion.effects.ripple': NotRequired[
            bool | Literal['on', 'off', 'default']
        ],
        'cursor.motion.effects.squish': NotRequired[
            bool | Literal['on', 'off', 'default']
        ],
        'cursor.motion.effects.trail': NotRequired[
            bool | Literal['on', 'off', 'default']
        ],
        'key': NotRequired[str],
        'value': NotRequired[str | float | bool],
        'session': NotRequired[str],
    },
)


class GetSessionStateResult(Outcome):
    session: NotRequired[str]
    capture_scope: NotRequired[Literal['auto', 'window', 'desktop']]


class SetAgentCursorEnabledArguments(TypedDict):
    enabled: bool
    session: NotRequired[str]


class Theme(TypedDict):
    id: str


class VisualState(TypedDict):
    phase: str


class SetAgentCursorEnabledResult(Outcome):
    session: NotRequired[str]
    enabled: NotRequired[bool]
    position: NotRequired[Origin | None]
    motion: NotRequired[CursorMotion]
    theme: NotRequired[Theme]
    visual_state: NotRequired[VisualState]


class SetAgentCursorMotionArguments(TypedDict):
    arc_flow: NotRequired[float]
    arc_size: NotRequired[float]
    dwell_after_click_ms: NotRequired[float]
    end_handle: NotRequired[float]
    glide_duration_ms: NotRequired[float]
    spring: NotRequired[float]
    start_handle: NotRequired[float]
    turn_radius: NotRequired[float]
    style: NotRequired[
        Literal[
            'signature_arc',
            'spring_settle',
            'magnetic',
            'comet_swoop',
            'adaptive',
            'classic',
        ]
    ]
    timing: NotRequired[
        Literal['native', 'fitts', 'fixed', 'relaxed', 'steady', 'calm', 'deliberate']
    ]
    effects: NotRequired[Effects]
    idle_hide_ms: NotRequired[float]
    session: NotRequired[str]


class SetAgentCursorThemeArguments(TypedDict):
    theme_id: str
    reduced_motion: NotRequired[Literal['auto', 'on', 'off']]
    session: NotRequired[str]


class HistoryStatusResult(Outcome):
    enabled: NotRequired[bool]
    health: NotRequired[str]
    retention_days: NotRequired[float]
    bytes_used: NotRequired[float]


class HistoryQueryArguments(TypedDict):
    limit: NotRequired[float]
    session_id: NotRequired[str]
    since_sequence: NotRequired[float]
    until_sequence: NotRequired[float]
    session: NotRequired[str]


class Event(TypedDict):
    sequence: float
    time: str
    session_id: str
    tool: str
    app: NotRequired[str]
    outcome: str


class HistoryQueryResult(Outcome):
    events: NotRequired[list[Event]]
    metadata_only: NotRequired[bool]


class ScreenshotArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    screenshot_out_file: NotRequired[str]
    max_image_dimension: NotRequired[float]
    format: NotRequired[Literal['png']]
    session: NotRequired[str]


class MoveMouseArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    session: NotRequired[str]


class ClickMouseArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    element_token: NotRequired[str]
    element_index: NotRequired[float]
    snapshot_id: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    capture_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    button: NotRequired[Literal['left', 'middle', 'right']]
    modifier: NotRequired[list[str]]
    count: NotRequired[float]
    session: NotRequired[str]


class DragMouseArguments(TypedDict):
    pid: NotRequired[float]
    window_id: NotRequired[float]
    delivery_mode: NotRequired[Literal['background', 'foreground']]
    from_x: float
    from_y: float
    to_x: float
    to_y: float
    capture_id: NotRequired[str]
    scope: NotRequired[Literal['window', 'desktop']]
    button: NotRequired[Literal['left', 'middle', 'right']]
    modifier: NotRequired[list[str]]
    session: NotRequired[str]


class RunFlowArguments(TypedDict):
    flow: NotRequired[str]
    rows: NotRequired[str]
    inputs: NotRequired[dict[str, str | float | bool]]
    out: NotRequired[str]
    resume: NotRequired[bool]
    dry_run: NotRequired[bool]
    run_id: NotRequired[str]
    timeout_ms: NotRequired[float]
    workers: NotRequired[int]
    own_browser: NotRequired[bool]
    accept_changed_flow: NotRequired[bool]
    check_only: NotRequired[bool]
    report_only: NotRequired[bool]
    retry: NotRequired[list[str]]
    mark_done: NotRequired[list[str]]
    encoding: NotRequired[str]
    sheet: NotRequired[str]
    hidden_rows: NotRequired[Literal['skip', 'include']]
    numbers: NotRequired[Literal['shown', 'exact']]
    locale: NotRequired[str]
    date_order: NotRequired[Literal['dmy', 'mdy', 'ymd']]
    decimal: NotRequired[Literal['point', 'comma']]
    session: NotRequired[str]


class Counts(TypedDict):
    done: float
    failed: float
    mismatch: float
    unknown: float
    incomplete: float
    pending: float


class Problem(TypedDict):
    row: float
    place: str
    status: str
    check: NotRequired[str]
    error: str


class HandOver(TypedDict):
    message: str
    url: str


class RunFlowResult(Outcome):
    run_id: NotRequired[str]
    state: NotRequired[Literal['running', 'finished']]
    counts: NotRequired[Counts]
    passed: NotRequired[float]
    problems: NotRequired[list[Problem]]
    check: NotRequired[str]
    read: NotRequired[dict[str, str]]
    files: NotRequired[list[str]]
    not_read_back: NotRequired[float]
    not_compared: NotRequired[list[str]]
    marked_done: NotRequired[float]
    saved_files: NotRequired[float]
    skipped_steps: NotRequired[float]
    warnings: NotRequired[list[str]]
    hand_over: NotRequired[HandOver]
    out: NotRequired[str]
    results: NotRequired[str]
    retry: NotRequired[str]
    report: NotRequired[str]


class SaveFlowArguments(TypedDict):
    out: str
    inputs: NotRequired[dict[str, str | float | bool]]
    answers: NotRequired[dict[str, str | float]]
    session: NotRequired[str]


class Question(TypedDict):
    id: str
    text: str
    open: bool


class SaveFlowResult(Outcome):
    path: NotRequired[str]
    yaml: NotRequired[str]
    columns: NotRequired[list[str]]
    secrets: NotRequired[list[str]]
    doubts: NotRequired[list[str]]
    questions: NotRequired[list[Question]]


class RunTaskArguments(TypedDict):
    task: str
    url: NotRequired[str]
    expect: NotRequired[str]
    max_steps: NotRequired[int]
    save: NotRequired[str]
    session: NotRequired[str]


class Tokens(TypedDict):
    input: float
    cached: float
    output: float


class Saved(TypedDict):
    path: str
    yaml: str
    columns: list[str]
    secrets: list[str]
    doubts: list[str]
    questions: list[Question]


class RunTaskResult(Outcome):
    verified: NotRequired[bool]
    answer: NotRequired[str]
    steps: NotRequired[list[str]]
    tokens: NotRequired[Tokens]
    saved: NotRequired[Saved]
