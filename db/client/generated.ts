// Written by `npm run types` from the SQL in db/.
import type { Generated } from "kysely";

type Interval = Partial<
  Record<"years" | "months" | "days" | "hours" | "minutes" | "seconds" | "milliseconds", number>
>;

export interface Database {
  "millrace.approvals": {
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    map_index: number | null;
    try_number: number | null;
    state: string | null;
    role: string | null;
    subject: string | null;
    body: string | null;
    form: unknown;
    requested_at: Date | null;
    deadline: Date | null;
    decided_at: Date | null;
    decided_by: string | null;
    answers: unknown;
    comment: string | null;
    may_decide: boolean | null;
    on_reject: string | null;
    on_deadline: string | null;
    problem: string | null;
  };
  "millrace.asset_events": {
    event_id: string | null;
    uri: string | null;
    extra: unknown;
    emitted_at: Date | null;
    source_dag_id: string | null;
    source_run_id: string | null;
    source_task_id: string | null;
    source_map_index: number | null;
    asset_id: string | null;
  };
  "millrace.asset_triggers": {
    dag_id: string | null;
    run_id: string | null;
    event_id: string | null;
    uri: string | null;
    emitted_at: Date | null;
    asset_id: string | null;
  };
  "millrace.assets": {
    uri: string | null;
    producing_dags: string[] | null;
    consuming_dags: string[] | null;
    last_event_at: Date | null;
    asset_id: string | null;
  };
  "millrace.audit_log": {
    audit_id: string | null;
    logged_at: Date | null;
    username: string | null;
    database_login: string | null;
    door: string | null;
    action: string | null;
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    subject: string | null;
    details: unknown;
  };
  "millrace.backfill_runs": {
    backfill_id: number | null;
    dag_id: string | null;
    position: number | null;
    logical_date: Date | null;
    data_interval_start: Date | null;
    data_interval_end: Date | null;
    action: string | null;
    run_id: string | null;
    state: string | null;
  };
  "millrace.backfills": {
    backfill_id: number | null;
    dag_id: string | null;
    state: string | null;
    from_date: Date | null;
    to_date: Date | null;
    total: number | null;
    pending: number | null;
    queued: number | null;
    running: number | null;
    succeeded: number | null;
    failed: number | null;
    kept: number | null;
    max_active_runs: number | null;
    reprocess_behavior: string | null;
    run_backwards: boolean | null;
    dry_run: boolean | null;
    task_ids: string[] | null;
    conf: unknown;
    error: string | null;
    created_at: Date | null;
    ended_at: Date | null;
  };
  "millrace.calendar_days": {
    calendar: string | null;
    day: Date | null;
    name: string | null;
    is_business_day: boolean | null;
  };
  "millrace.calendars": {
    name: string | null;
    description: string | null;
    weekend: number[] | null;
    first_day: Date | null;
    covers_until: Date | null;
    holidays: number | null;
    dag_ids: string[] | null;
    changed_at: Date | null;
  };
  "millrace.callback_logs": {
    callback_id: string | null;
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    event: string | null;
    try_number: number | null;
    line_number: number | null;
    logged_at: Date | null;
    line: string | null;
  };
  "millrace.callbacks": {
    callback_id: string | null;
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    map_index: number | null;
    task_try_number: number | null;
    event: string | null;
    state: string | null;
    tries: number | null;
    error: string | null;
    queued_at: Date | null;
    ended_at: Date | null;
  };
  "millrace.connections": {
    conn_id: string | null;
    conn_type: string | null;
    description: string | null;
    host: string | null;
    port: number | null;
    schema: string | null;
    login: string | null;
    has_password: boolean | null;
    extra: string | null;
  };
  "millrace.dag_dependencies": {
    upstream_dag_id: string | null;
    downstream_dag_id: string | null;
    kind: string | null;
    task_id: string | null;
  };
  "millrace.dag_runs": {
    dag_id: string | null;
    run_id: string | null;
    run_type: string | null;
    state: string | null;
    logical_date: Date | null;
    data_interval_start: Date | null;
    data_interval_end: Date | null;
    conf: unknown;
    dag_version: number | null;
    start_date: Date | null;
    end_date: Date | null;
    queued_at: Date | null;
    duration: Interval | null;
    unfinished_tasks: number | null;
    backfill_id: number | null;
    error: string | null;
    note: string | null;
    run_number: string | null;
    triggered_by: string | null;
    triggering_user: string | null;
    expected_end: Date | null;
    concurrency_key: string | null;
  };
  "millrace.dag_sources": {
    dag_id: string | null;
    dag_version: number | null;
    is_current: boolean | null;
    filename: string | null;
    kind: string | null;
    source: string | null;
    bytes: number | null;
  };
  "millrace.dag_versions": {
    dag_id: string | null;
    dag_version: number | null;
    is_current: boolean | null;
    created_at: Date | null;
    filename: string | null;
    line: number | null;
    bundle_hash: string | null;
    schedule: string | null;
    timezone: string | null;
    params: unknown;
    task_groups: unknown;
  };
  "millrace.dags": {
    dag_id: string | null;
    is_paused: boolean | null;
    schedule: string | null;
    timezone: string | null;
    tags: string[] | null;
    next_run_at: Date | null;
    is_removed: boolean | null;
    dag_version: number | null;
    filename: string | null;
    has_import_error: boolean | null;
    owner: string | null;
    description: string | null;
    docs: unknown;
    params: unknown;
    start_date: Date | null;
    end_date: Date | null;
    catchup: string | null;
    max_active_runs: number | null;
    max_active_tasks: number | null;
    run_timeout: Interval | null;
    created_at: Date | null;
    changed_at: Date | null;
    next_logical_date: Date | null;
    next_data_interval_start: Date | null;
    next_data_interval_end: Date | null;
    asset_condition: unknown;
    has_task_limits: boolean | null;
    last_run_id: string | null;
    last_run_state: string | null;
    last_run_at: Date | null;
    overlap: string | null;
    concurrency_key: string | null;
    max_runs_per_key: number | null;
    late: unknown;
  };
  "millrace.health": {
    problem: string | null;
    subject: string | null;
    detail: string | null;
    remedy: string | null;
    dag_id: string | null;
    stops_work: boolean | null;
  };
  "millrace.holds": {
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    action: string | null;
    outcome: string | null;
    username: string | null;
    reason: string | null;
    placed_at: Date | null;
  };
  "millrace.import_errors": {
    filename: string | null;
    message: string | null;
    line: number | null;
    source_filename: string | null;
    stack_trace: string | null;
    reported_at: Date | null;
    import_error_id: string | null;
  };
  "millrace.late_runs": {
    dag_id: string | null;
    run_id: string | null;
    kind: string | null;
    deadline: Date | null;
    raised_at: Date | null;
    message: string | null;
    is_open: boolean | null;
    closed_at: Date | null;
    outcome: string | null;
    logical_date: Date | null;
    due_at: Date | null;
    has_run: boolean | null;
  };
  "millrace.missed_intervals": {
    dag_id: string | null;
    logical_date: Date | null;
    last_logical_date: Date | null;
    data_interval_start: Date | null;
    data_interval_end: Date | null;
    reason: string | null;
    passed_at: Date | null;
    skipped_by: string | null;
    skip_reason: string | null;
  };
  "millrace.my_permissions": {
    permission: string | null;
    dag_id: string | null;
  };
  "millrace.permissions": {
    permission: string | null;
    is_per_dag: boolean | null;
    description: string | null;
  };
  "millrace.pools": {
    name: string | null;
    slots: number | null;
    running_slots: number | null;
    queued_slots: number | null;
    open_slots: number | null;
    description: string | null;
    rate_starts: number | null;
    rate_period: Interval | null;
  };
  "millrace.role_permissions": {
    role: string | null;
    permission: string | null;
    dag_id: string | null;
    tag: string | null;
  };
  "millrace.roles": {
    role: string | null;
    is_built_in: boolean | null;
  };
  "millrace.schedule_errors": {
    dag_id: string | null;
    stage: string | null;
    message: string | null;
    failed_at: Date | null;
  };
  "millrace.sla_misses": {
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    deadline: Date | null;
  };
  "millrace.storage": {
    table_name: string | null;
    holds: string | null;
    size: string | null;
    bytes: string | null;
    live_rows: string | null;
    dead_rows: string | null;
    last_day_bytes: string | null;
    vacuumed_at: Date | null;
  };
  "millrace.task_edges": {
    dag_id: string | null;
    dag_version: number | null;
    is_current: boolean | null;
    upstream_task_id: string | null;
    downstream_task_id: string | null;
    label: string | null;
  };
  "millrace.task_instance_counts": {
    dag_id: string | null;
    task_id: string | null;
    state: string | null;
    count: string | null;
  };
  "millrace.task_instances": {
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    map_index: number | null;
    state: string | null;
    try_number: number | null;
    pool: string | null;
    start_date: Date | null;
    end_date: Date | null;
    error: string | null;
    duration: Interval | null;
    logical_date: Date | null;
    max_tries: number | null;
    operator: string | null;
    queue: string | null;
    pool_slots: number | null;
    priority_weight: number | null;
    worker_id: number | null;
    wakes_at: Date | null;
    note: string | null;
    dag_version: number | null;
    rendered_fields: unknown;
    run_number: string | null;
    run_state: string | null;
    run_end_date: Date | null;
    executor: string | null;
  };
  "millrace.task_logs": {
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    map_index: number | null;
    try_number: number | null;
    line_number: number | null;
    logged_at: Date | null;
    line: string | null;
  };
  "millrace.task_tries": {
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    map_index: number | null;
    state: string | null;
    try_number: number | null;
    pool: string | null;
    start_date: Date | null;
    end_date: Date | null;
    error: string | null;
    duration: Interval | null;
    dag_version: number | null;
    worker_id: number | null;
    hostname: string | null;
    rendered_fields: unknown;
    run_number: string | null;
    log_lines: number | null;
  };
  "millrace.tasks": {
    dag_id: string | null;
    dag_version: number | null;
    is_current: boolean | null;
    task_id: string | null;
    position: number | null;
    operator: string | null;
    group_id: string | null;
    trigger_rule: string | null;
    is_mapped: boolean | null;
    is_setup: boolean | null;
    is_teardown: boolean | null;
    queue: string | null;
    pool: string | null;
    pool_slots: number | null;
    priority_weight: number | null;
    max_active_tis_per_dag: number | null;
    max_active_tis_per_dagrun: number | null;
    retries: number | null;
    retry_delay: Interval | null;
    retry_exponential_backoff: boolean | null;
    max_retry_delay: Interval | null;
    execution_timeout: Interval | null;
    depends_on_past: boolean | null;
    wait_for_downstream: boolean | null;
    start_date: Date | null;
    end_date: Date | null;
    sla: Interval | null;
    outlets: string[] | null;
    owner: string | null;
    docs: unknown;
    executor: string | null;
    lost_worker_retries: number | null;
    other_limits: unknown;
  };
  "millrace.tokens": {
    token_id: number | null;
    username: string | null;
    kind: string | null;
    name: string | null;
    created_at: Date | null;
    expires_at: Date | null;
  };
  "millrace.upcoming_runs": {
    dag_id: string | null;
    run_at: Date | null;
    logical_date: Date | null;
    data_interval_start: Date | null;
    data_interval_end: Date | null;
    run_id: string | null;
    state: string | null;
    original_run_at: Date | null;
    changed_by: string | null;
    reason: string | null;
  };
  "millrace.users": {
    username: string | null;
    email: string | null;
    first_name: string | null;
    last_name: string | null;
    is_active: boolean | null;
    roles: string[] | null;
    has_password: boolean | null;
    database_login: string | null;
    sso_issuer: string | null;
    created_at: Date | null;
    is_me: boolean | null;
  };
  "millrace.variables": {
    key: string | null;
    value: string | null;
    description: string | null;
    is_secret: boolean | null;
  };
  "millrace.workers": {
    worker_id: number | null;
    role: string | null;
    state: string | null;
    hostname: string | null;
    pid: number | null;
    slots: number | null;
    queues: string[] | null;
    running_tasks: number | null;
    started_at: Date | null;
    last_heartbeat: Date | null;
    ended_at: Date | null;
    drain_requested_at: Date | null;
    is_fresh: boolean | null;
    executors: string[] | null;
  };
  "millrace.xcoms": {
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    map_index: number | null;
    key: string | null;
    value: unknown;
    logical_date: Date | null;
    run_number: string | null;
  };
  "millrace_engine.approval_requests": {
    run_key: string;
    task_key: number;
    map_index: number;
    try_number: number;
    state: Generated<string>;
    role: string;
    barred_user: string | null;
    subject: string;
    body: string | null;
    form: unknown;
    on_reject: string;
    on_deadline: string;
    requested_at: Date;
    deadline: Date | null;
    decided_at: Date | null;
    decided_by: string | null;
    answers: unknown;
    comment: string | null;
  };
  "millrace_engine.as_planned_runs": {
    dag_key: number | null;
    logical_date: Date | null;
    interval_end: Date | null;
    run_at: Date | null;
    planned: string | null;
  };
  "millrace_engine.asset_deliveries": {
    dag_key: number;
    uri: string;
    event_key: string;
  };
  "millrace_engine.asset_subscriptions": {
    uri: string;
    dag_key: number;
    during: string;
  };
  "millrace_engine.asset_updates": {
    event_key: Generated<string>;
    uri: string;
    extra: unknown;
    emitted_at: Date;
    dag_key: number | null;
    run_key: string | null;
    task_key: number | null;
    map_index: number | null;
    interval_start: Date | null;
    interval_end: Date | null;
  };
  "millrace_engine.attempts": {
    token: string;
    run_key: string;
    turn: string;
    rank: string;
    task_key: number;
    map_index: number;
    try_number: number;
    version_key: number;
    process_key: number;
    is_revoked: Generated<boolean>;
    lane: number[];
  };
  "millrace_engine.audit_events": {
    audit_key: Generated<string>;
    logged_at: Date;
    username: string | null;
    database_login: string;
    door: string;
    action: string;
    dag_id: string | null;
    run_id: string | null;
    task_id: string | null;
    subject: string | null;
    details: unknown;
  };
  "millrace_engine.backfill_items": {
    backfill_key: number;
    position: number;
    logical_date: Date;
    interval_end: Date;
    action: "create" | "rerun" | "already_exists" | "in_flight" | null;
    run_key: string | null;
  };
  "millrace_engine.backfill_orders": {
    backfill_key: Generated<number>;
    dag_key: number;
    version_key: number;
    stage: Generated<"planning" | "feeding" | "fed" | "dry_run" | "cancelled" | "failed">;
    from_date: Date;
    to_date: Date;
    max_active_runs: number;
    reprocess: "none" | "failed" | "completed";
    runs_backwards: boolean;
    is_dry_run: boolean;
    is_paused: Generated<boolean>;
    task_keys: number[] | null;
    conf: unknown;
    error: string | null;
    created_at: Date;
    stopped_at: Date | null;
  };
  "millrace_engine.bundle_files": {
    bundle_hash: string;
    role: "code" | "source" | "data";
    path: string;
    content_hash: string;
    is_executable: boolean;
  };
  "millrace_engine.bundles": {
    bundle_hash: string;
    filename: string;
    stored_at: Date;
  };
  "millrace_engine.calendar_days": {
    calendar_key: number;
    day: Date;
    name: string | null;
    is_business_day: boolean;
  };
  "millrace_engine.calendar_edits": {
    calendar: string;
    edit_key: Generated<string>;
    edited_at: Date;
    covered_until: Date | null;
  };
  "millrace_engine.calendars": {
    calendar_key: Generated<number>;
    name: string;
    description: string | null;
    weekend: Generated<number[]>;
    first_day: Date | null;
    covers_until: Date | null;
    changed_at: Date;
  };
  "millrace_engine.callback_log_chunks": {
    callback_key: string;
    try_number: number;
    first_line: number;
    logged_at: Date;
    ages: number[];
    lines: string;
  };
  "millrace_engine.callbacks": {
    callback_key: Generated<string>;
    run_key: string | null;
    task_key: number | null;
    map_index: number;
    try_number: number;
    version_key: number;
    event: string;
    subject_state: string | null;
    subject_error: string | null;
    saved_state: unknown;
    first_start_date: Date | null;
    state: Generated<"queued" | "success" | "failed">;
    tries: Generated<number>;
    error: string | null;
    queued_at: Date;
    ended_at: Date | null;
    alarm_key: string | null;
  };
  "millrace_engine.changed_runs": {
    dag_key: number | null;
    logical_date: Date | null;
    run_id: string | null;
    is_skipped: boolean | null;
    is_passed: boolean | null;
    username: string | null;
    reason: string | null;
    interval_end: Date | null;
    run_at: Date | null;
    original_run_at: Date | null;
  };
  "millrace_engine.cleaned_intervals": {
    dag_key: number;
    until: Date;
  };
  "millrace_engine.connections": {
    conn_id: string;
    conn_type: string;
    description: string | null;
    host: string | null;
    port: number | null;
    schema: string | null;
    login: string | null;
    sealed_password: string | null;
    sealed_extra: string | null;
    masked_extra: string | null;
  };
  "millrace_engine.consumed_events": {
    run_key: string;
    event_key: string;
  };
  "millrace_engine.contents": {
    content_hash: string;
    is_text: boolean;
    content: Buffer;
  };
  "millrace_engine.counted_runs": {
    run_number: string;
    dag_key: number;
    task_keys: number[];
    states: (
      | "none"
      | "queued"
      | "running"
      | "deferred"
      | "up_for_retry"
      | "restarting"
      | "success"
      | "failed"
      | "upstream_failed"
      | "skipped"
    )[];
    counts: number[];
    shortest: Interval | null;
    longest: Interval | null;
  };
  "millrace_engine.dag_requests": {
    request_key: Generated<string>;
    dag_key: number;
    fault: string | null;
    retry_at: Date | null;
  };
  "millrace_engine.dag_versions": {
    version_key: Generated<number>;
    dag_key: number;
    version_number: number;
    schedule: Generated<unknown>;
    run_timeout: Interval | null;
    alarms: unknown;
    callbacks: Generated<string[]>;
    depends_on_past: Generated<boolean>;
    has_dated_tasks: Generated<boolean>;
    has_slas: Generated<boolean>;
    created_at: Date;
    bundle_hash: string | null;
    graph_hash: string | null;
    line: number | null;
    max_active_tasks: number | null;
    owner: string | null;
    tags: Generated<string[]>;
    description: string | null;
    docs: Generated<unknown>;
    params: Generated<unknown>;
    task_groups: Generated<unknown>;
    param_rules: unknown;
  };
  "millrace_engine.dags": {
    dag_key: Generated<number>;
    dag_id: string;
    version_key: number | null;
    is_paused: Generated<boolean>;
    is_removed: Generated<boolean>;
    max_active_runs: Generated<number>;
    created_at: Date;
    filename: string | null;
    overlap: Generated<"queue" | "skip" | "replace">;
    key_path: string[] | null;
    max_runs_per_key: number | null;
  };
  "millrace_engine.drain_requests": {
    process_key: number;
    requested_at: Date;
  };
  "millrace_engine.edges": {
    version_key: number;
    upstream_key: number;
    downstream_key: number;
    is_direct: Generated<boolean>;
    is_required: Generated<boolean>;
    is_setup: Generated<boolean>;
    is_per_item: Generated<boolean>;
    label: string | null;
  };
  "millrace_engine.expected_runs": {
    dag_key: number | null;
    logical_date: Date | null;
    interval_end: Date | null;
    run_at: Date | null;
    run_id: string | null;
  };
  "millrace_engine.failed_logins": {
    username: string;
    address: string;
    failed_at: Date;
  };
  "millrace_engine.freed_keys": {
    dag_key: number;
    concurrency_key: string | null;
  };
  "millrace_engine.grants": {
    role_key: number;
    permission: string;
    dag_id: string | null;
    tag: string | null;
  };
  "millrace_engine.group_reviews": {
    run_key: string;
    due_at: Date;
  };
  "millrace_engine.group_tries": {
    run_key: string;
    group_id: string;
    map_index: number;
    retries_made: Generated<number>;
    is_failing: boolean;
    due_at: Date | null;
  };
  "millrace_engine.hold_changes": {
    dag_key: number;
    task_key: number;
    run_id: string | null;
  };
  "millrace_engine.holds": {
    hold_key: Generated<string>;
    dag_key: number;
    task_key: number;
    run_id: string | null;
    action: "hold" | "skip" | "pass";
    outcome:
      | "none"
      | "queued"
      | "running"
      | "deferred"
      | "up_for_retry"
      | "restarting"
      | "success"
      | "failed"
      | "upstream_failed"
      | "skipped"
      | null;
    username: string | null;
    reason: string | null;
    placed_at: Date;
  };
  "millrace_engine.import_errors": {
    filename: string;
    message: string;
    source: string | null;
    line: number | null;
    stack: string | null;
    reported_at: Date;
  };
  "millrace_engine.installation": {
    installation_id: string;
    is_only_row: Generated<boolean>;
  };
  "millrace_engine.installed_files": {
    name: string;
    kind: string;
    hash: string;
    revision: number;
  };
  "millrace_engine.instance_totals": {
    dag_key: number;
    task_key: number;
    state:
      | "none"
      | "queued"
      | "running"
      | "deferred"
      | "up_for_retry"
      | "restarting"
      | "success"
      | "failed"
      | "upstream_failed"
      | "skipped";
    count: string;
  };
  "millrace_engine.job_names": {
    name: string;
  };
  "millrace_engine.late_alarms": {
    alarm_key: Generated<string>;
    dag_key: number;
    run_key: string | null;
    run_id: string;
    logical_date: Date;
    interval_end: Date | null;
    due_at: Date;
    kind: "not_started" | "not_ended" | "slow";
    deadline: Date;
    raised_at: Date;
    message: string;
    closed_at: Date | null;
    outcome: "started" | "ended" | "dropped" | null;
  };
  "millrace_engine.late_progress": {
    checked_until: Date | null;
  };
  "millrace_engine.limits": {
    limit_key: Generated<number>;
    kind: "queue" | "pool" | "dag" | "group" | "task" | "task_in_run" | "key";
    name: string;
    capacity: number | null;
    is_defined: Generated<boolean>;
    description: string | null;
    rate_starts: number | null;
    rate_period: Interval | null;
  };
  "millrace_engine.log_chunks": {
    run_key: string;
    logged_at: Date;
    task_key: number;
    map_index: number;
    try_number: number;
    first_line: number;
    ages: number[];
    lines: string;
  };
  "millrace_engine.log_parts": {
    part_id: Generated<string>;
    run_key: string | null;
    task_key: number;
    map_index: number;
    try_number: number;
    first_line: number;
    last_line: number;
    url: string | null;
    conn_id: string | null;
    is_stored: Generated<boolean>;
    claimed_until: Generated<Date>;
    error: string | null;
  };
  "millrace_engine.mapped_items": {
    run_key: string;
    scope_key: number;
    map_index: number;
    item: unknown;
  };
  "millrace_engine.mapped_tasks": {
    run_key: string;
    task_key: number;
    unfinished: number;
    states: number;
  };
  "millrace_engine.metric_progress": {
    tallied_until: Date | null;
    sent_gauges: Generated<unknown>;
  };
  "millrace_engine.metric_totals": {
    name: string;
    dag_key: number;
    labels: unknown;
    count: string;
    sum: number;
  };
  "millrace_engine.notes": {
    run_key: string;
    task_key: number;
    map_index: number;
    note: string;
  };
  "millrace_engine.passed_over_runs": {
    dag_key: number;
    logical_date: Date;
    last_logical_date: Date;
    interval_end: Date;
    reason: "new" | "paused" | "rescheduled" | "outage" | "overlap" | "skipped";
    passed_at: Date;
  };
  "millrace_engine.past_tries": {
    run_key: string;
    task_key: number;
    map_index: number;
    try_number: number;
    version_key: number;
    state:
      | "none"
      | "queued"
      | "running"
      | "deferred"
      | "up_for_retry"
      | "restarting"
      | "success"
      | "failed"
      | "upstream_failed"
      | "skipped";
    process_key: number;
    start_date: Date;
    end_date: Date;
    error: string | null;
  };
  "millrace_engine.permissions": {
    permission: string;
    is_per_dag: boolean;
    description: string;
  };
  "millrace_engine.plan_alarms": {
    due_at: Date;
  };
  "millrace_engine.plan_changes": {
    dag_key: number;
    logical_date: Date;
    run_id: string;
    interval_end: Date;
    original_run_at: Date;
    moved_to: Date | null;
    is_skipped: boolean;
    is_passed: Generated<boolean>;
    is_done: Generated<boolean>;
    username: string | null;
    reason: string | null;
  };
  "millrace_engine.planned_runs": {
    dag_key: number;
    logical_date: Date;
    interval_end: Date;
    run_at: Date;
    previous_start: Date | null;
    last_logical_date: Date | null;
  };
  "millrace_engine.plans": {
    dag_key: number;
    version_key: number;
    schedule: unknown;
    catches_up: Generated<boolean>;
    is_active: boolean;
    revision: Generated<number>;
    resumed_at: Date;
    resume_reason: "new" | "paused" | "rescheduled" | "outage" | "overlap" | "skipped";
    covered_until: Date | null;
    passed_logical_date: Date | null;
    passed_until: Date | null;
    wanted_until: Date | null;
    calendar: Generated<string | null>;
    calendar_edit_key: Generated<string>;
    calendar_settled_until: Date | null;
    is_complete: Generated<boolean>;
    fire_at: Date | null;
    extend_at: Date | null;
  };
  "millrace_engine.processes": {
    process_key: Generated<number>;
    role: "worker" | "scheduler";
    state: Generated<"alive" | "stopped" | "lost">;
    hostname: string;
    pid: number;
    slots: number | null;
    queues: string[] | null;
    executors: string[] | null;
    job_pools: Generated<string[]>;
    epoch: Generated<number>;
    lease: Interval;
    started_at: Date;
    connected_since: Date;
    renewed_at: Date;
    ended_at: Date | null;
  };
  "millrace_engine.ready": {
    run_key: string;
    rank: string;
    turn: string;
    task_key: number;
    map_index: number;
    key_hash: number | null;
    is_wide: boolean;
    lane: number[];
  };
  "millrace_engine.recent_starts": {
    limit_key: number;
    starts: number;
    started_at: Date;
    total: string;
  };
  "millrace_engine.rendered_fields": {
    run_key: string;
    task_key: number;
    map_index: number;
    try_number: number;
    fields: unknown;
  };
  "millrace_engine.roles": {
    role_key: Generated<number>;
    name: string;
    is_built_in: Generated<boolean>;
  };
  "millrace_engine.runs": {
    run_key: Generated<string>;
    dag_key: number;
    version_key: number;
    backfill_key: number | null;
    unfinished: Generated<number>;
    run_type: "manual" | "scheduled" | "backfill" | "asset_triggered";
    state: Generated<"queued" | "running" | "success" | "failed">;
    gate: Generated<"open" | "overlap" | "key">;
    has_failing_group: Generated<boolean>;
    logical_date: Date;
    data_interval_start: Date | null;
    data_interval_end: Date | null;
    queued_at: Date;
    start_date: Date | null;
    end_date: Date | null;
    dag_id: string;
    run_id: string;
    conf: unknown;
    triggered_by: string | null;
    triggering_user: string | null;
    concurrency_key: string | null;
    error: string | null;
    state_name: Generated<string>;
    due_at: Date | null;
  };
  "millrace_engine.schedule_faults": {
    dag_key: number;
    stage: "timetable" | "manual_interval";
    message: string;
    failed_at: Date;
  };
  "millrace_engine.secret_key": {
    key_id: string;
  };
  "millrace_engine.seen_files": {
    host: string;
    folder: string;
    filename: string;
    reading: unknown;
    published_ids: string[];
    refused_ids: string[];
    seen_at: Date;
  };
  "millrace_engine.sla_misses": {
    run_key: string;
    task_key: number;
    deadline: Date;
  };
  "millrace_engine.task_instances": {
    run_key: string;
    task_key: number;
    map_index: Generated<number>;
    state: Generated<
      | "none"
      | "queued"
      | "running"
      | "deferred"
      | "up_for_retry"
      | "restarting"
      | "success"
      | "failed"
      | "upstream_failed"
      | "skipped"
    >;
    direct_pending: number;
    required_pending: number;
    upstream_states: Generated<number>;
    try_number: Generated<number>;
    cleared_tries: Generated<number>;
    lost_tries: Generated<number>;
    is_derived: Generated<boolean>;
    process_key: number | null;
    version_key: number | null;
    first_start_date: Date | null;
    start_date: Date | null;
    end_date: Date | null;
    error: string | null;
    passed_over: number[] | null;
    resume: unknown;
  };
  "millrace_engine.task_names": {
    task_key: Generated<number>;
    dag_key: number;
    task_id: string;
  };
  "millrace_engine.tasks": {
    version_key: number;
    task_key: number;
    position: number;
    operator: string;
    trigger_rule: Generated<
      | "all_success"
      | "all_failed"
      | "all_done"
      | "all_done_min_one_success"
      | "all_skipped"
      | "one_success"
      | "one_failed"
      | "one_done"
      | "none_failed"
      | "none_failed_min_one_success"
      | "none_skipped"
      | "always"
      | "all_done_setup_success"
    >;
    is_empty: Generated<boolean>;
    priority: Generated<number>;
    queue: Generated<string>;
    pool: Generated<string>;
    pool_slots: Generated<number>;
    lane: number[];
    is_wide: Generated<boolean>;
    key_path: string[] | null;
    retries: Generated<number>;
    lost_worker_retries: Generated<number>;
    retry_groups: Generated<string[]>;
    after_groups: Generated<string[]>;
    retry_delay: Generated<Interval>;
    retry_backoff: Generated<boolean>;
    max_retry_delay: Interval | null;
    execution_timeout: Interval | null;
    needs_fresh_runner: Generated<boolean>;
    pod: unknown;
    depends_on_past: Generated<boolean>;
    wait_for_downstream: Generated<boolean>;
    start_date: Date | null;
    end_date: Date | null;
    is_setup: Generated<boolean>;
    is_teardown: Generated<boolean>;
    may_wait: Generated<boolean>;
    decides_run: Generated<boolean>;
    scope_key: number | null;
    expansion: unknown;
    input_keys: Generated<number[]>;
    direct_count: Generated<number>;
    required_count: Generated<number>;
    callbacks: Generated<string[]>;
    sla: Interval | null;
    outlets: Generated<string[]>;
    triggers_dag_id: string | null;
    awaits_dag_id: string | null;
    max_active_tis_per_dag: number | null;
    max_active_tis_per_dagrun: number | null;
    other_limits: unknown;
    group_id: string | null;
    owner: string | null;
    docs: Generated<unknown>;
  };
  "millrace_engine.tokens": {
    token_key: Generated<number>;
    token_hash: Buffer;
    user_key: number;
    kind: "session" | "api";
    name: string | null;
    created_at: Date;
    expires_at: Date | null;
  };
  "millrace_engine.triggered_runs": {
    run_key: string;
    task_key: number;
    map_index: number;
    request_hash: string;
    triggered_run_key: string;
  };
  "millrace_engine.uncounted_runs": {
    run_number: string;
    dag_key: number;
  };
  "millrace_engine.user_roles": {
    user_key: number;
    role_key: number;
  };
  "millrace_engine.users": {
    user_key: Generated<number>;
    username: string;
    email: string | null;
    first_name: string | null;
    last_name: string | null;
    is_active: Generated<boolean>;
    password_hash: string | null;
    database_login: string | null;
    sso_issuer: string | null;
    sso_subject: string | null;
    created_at: Date;
  };
  "millrace_engine.variables": {
    key: string;
    value: string | null;
    description: string | null;
    sealed_value: string | null;
  };
  "millrace_engine.waits": {
    run_key: string;
    task_key: number;
    map_index: number;
    dag_key: number;
    kind: "retry" | "deferral" | "past";
    due_at: Date | null;
    watched_dag_id: string | null;
    watched_run_id: string | null;
    watched_logical_date: Date | null;
    watch: unknown;
    is_approval: Generated<boolean>;
  };
  "millrace_engine.xcoms": {
    run_key: string;
    task_key: number;
    map_index: number;
    key: string;
    value: unknown;
  };
}

export interface Functions {
  add_business_days: {
    args: {
      calendar: string | null;
      day: string | null;
      days: number | null;
    };
    returns: Date;
  };
  answer_question: {
    args: {
      name: string | null;
      question: string | null;
      token?: string | null;
      run_key?: string | null;
      task_key?: number | null;
      map_index?: number | null;
    };
    returns: string;
  };
  approval_obstacle: {
    args: {
      role: string | null;
      barred_user: string | null;
    };
    returns: {
      detail: string | null;
      remedy: string | null;
    }[];
  };
  approval_refusal: {
    args: {
      role: string | null;
      barred_user: string | null;
    };
    returns: string;
  };
  approve: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      answers?: string | null;
      comment?: string | null;
      map_index?: number | null;
      try_number?: number | null;
    };
    returns: unknown;
  };
  as_shown: {
    args: {
      document: string | null;
    };
    returns: unknown;
  };
  backfill: {
    args: {
      dag_id: string | null;
      from_date: string | null;
      to_date: string | null;
      dry_run?: boolean | null;
      max_active_runs?: number | null;
      run_backwards?: boolean | null;
      reprocess_behavior?: string | null;
      task_ids?: string[] | null;
      conf?: string | null;
    };
    returns: number;
  };
  backfill_to_plan: {
    args: {
      backfill_key: number | null;
    };
    returns: {
      version_key: number | null;
      schedule: unknown;
      from_date: Date | null;
      to_date: Date | null;
      asked_at: Date | null;
    }[];
  };
  begin_callback: {
    args: {
      callback_key: string | null;
    };
    returns: {
      try_number: number | null;
      run_key: string | null;
      task_key: number | null;
      map_index: number | null;
      version_key: number | null;
      brief: string | null;
    }[];
  };
  calendar_year: {
    args: {
      name: string | null;
      year: number | null;
    };
    returns: {
      first_day: number | null;
      last_day: number | null;
      days: number[] | null;
    }[];
  };
  caller_grants: {
    args: Record<string, never>;
    returns: {
      permission: string | null;
      dag_id: string | null;
      tag: string | null;
    }[];
  };
  caller_key: { args: Record<string, never>; returns: number };
  cancel_backfill: {
    args: {
      backfill_id: number | null;
    };
    returns: unknown;
  };
  cancel_run: {
    args: {
      dag_id: string | null;
      run_id: string | null;
    };
    returns: unknown;
  };
  catch_up: {
    args: {
      dag_key: number | null;
    };
    returns: unknown;
  };
  check_lateness: { args: Record<string, never>; returns: string[] };
  check_slas: {
    args: {
      payload: string | null;
    };
    returns: unknown;
  };
  claim_log_parts: {
    args: {
      base_url: string | null;
      conn_id: string | null;
      after_seconds: number | null;
      batch_size: number | null;
    };
    returns: {
      part: unknown;
      is_discarded: boolean | null;
    }[];
  };
  claim_plans: {
    args: {
      is_custom: boolean | null;
      most: number | null;
    };
    returns: {
      dag_key: number | null;
      version_key: number | null;
      revision: number | null;
      schedule: unknown;
      now_at: Date | null;
      planned_through: Date | null;
      settled_until: Date | null;
      upcoming: number | null;
      wanted_until: Date | null;
      planned_end: Date | null;
      calendar_settled_until: Date | null;
    }[];
  };
  clean_history: {
    args: {
      before: Date | string | null;
      dag_ids?: string[] | null;
      dry_run?: boolean | null;
      kinds?: string[] | null;
      batch_size?: number | null;
    };
    returns: {
      kind: string | null;
      total: string | null;
      has_more: boolean | null;
    }[];
  };
  clear_range: {
    args: {
      dag_id: string | null;
      from_date: string | null;
      to_date: string | null;
      task_ids?: string[] | null;
      downstream?: boolean | null;
      upstream?: boolean | null;
      only_failed?: boolean | null;
      only_running?: boolean | null;
      use_latest_version?: boolean | null;
      dry_run?: boolean | null;
    };
    returns: {
      run_id: string | null;
      task_id: string | null;
      map_index: number | null;
      state: string | null;
    }[];
  };
  clear_tasks: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_ids?: string[] | null;
      downstream?: boolean | null;
      map_indexes?: number[] | null;
      upstream?: boolean | null;
      only_failed?: boolean | null;
      only_running?: boolean | null;
      use_latest_version?: boolean | null;
      dry_run?: boolean | null;
    };
    returns: {
      run_id: string | null;
      task_id: string | null;
      map_index: number | null;
      state: string | null;
    }[];
  };
  count_instances: {
    args: {
      batch_size?: number | null;
    };
    returns: boolean;
  };
  create_role: {
    args: {
      role: string | null;
    };
    returns: unknown;
  };
  create_token: {
    args: {
      name: string | null;
      expires_at?: Date | string | null;
      username?: string | null;
    };
    returns: string;
  };
  create_user: {
    args: {
      username: string | null;
      password?: string | null;
      roles?: string[] | null;
      email?: string | null;
      first_name?: string | null;
      last_name?: string | null;
    };
    returns: unknown;
  };
  dag_changed: {
    args: {
      dag_key: number | null;
    };
    returns: unknown;
  };
  delete_calendar: {
    args: {
      name: string | null;
    };
    returns: unknown;
  };
  delete_calendar_day: {
    args: {
      calendar: string | null;
      day: string | null;
    };
    returns: unknown;
  };
  delete_connection: {
    args: {
      conn_id: string | null;
    };
    returns: unknown;
  };
  delete_dag: {
    args: {
      dag_id: string | null;
    };
    returns: unknown;
  };
  delete_pool: {
    args: {
      name: string | null;
    };
    returns: unknown;
  };
  delete_role: {
    args: {
      role: string | null;
    };
    returns: unknown;
  };
  delete_run: {
    args: {
      dag_id: string | null;
      run_id: string | null;
    };
    returns: unknown;
  };
  delete_user: {
    args: {
      username: string | null;
    };
    returns: unknown;
  };
  delete_variable: {
    args: {
      key: string | null;
    };
    returns: unknown;
  };
  delete_xcom: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      key: string | null;
      map_index?: number | null;
    };
    returns: unknown;
  };
  describe_variable: {
    args: {
      key: string | null;
      description: string | null;
    };
    returns: unknown;
  };
  drain_worker: {
    args: {
      worker_id: number | null;
    };
    returns: unknown;
  };
  drop_unused_bundles: { args: Record<string, never>; returns: unknown };
  emit_asset_event: {
    args: {
      uri: string | null;
      extra?: string | null;
    };
    returns: string;
  };
  end_callback: {
    args: {
      callback_key: string | null;
      try_number: number | null;
      error: string | null;
      log: string | null;
    };
    returns: unknown;
  };
  end_process: {
    args: {
      process_key: number | null;
      state: "alive" | "stopped" | "lost" | null;
    };
    returns: unknown;
  };
  exchange: {
    args: {
      worker_key: number | null;
      epoch: number | null;
      progress: string | null;
      results: string | null;
      run_keys: string[] | null;
      may_wait: boolean | null;
      free_slots: number | null;
      lane_cursor: number[] | null;
      texts?: Buffer | null;
    };
    returns: {
      claims: unknown;
      briefs: string | null;
      busy_runs: string[] | null;
      revoked: string[] | null;
      next_cursor: number[] | null;
      call_again: boolean | null;
      made_way: boolean | null;
      wake_in_ms: number | null;
    };
  };
  expire_history: {
    args: {
      days: number | null;
      after_dag_key: number | null;
    };
    returns: number;
  };
  feed_backfill: {
    args: {
      backfill_key: number | null;
    };
    returns: unknown;
  };
  files_to_reload: {
    args: {
      host: string | null;
      folder: string | null;
    };
    returns: string[];
  };
  find_problems: {
    args: Record<string, never>;
    returns: {
      problem: string | null;
      subject: string | null;
      detail: string | null;
      remedy: string | null;
      dag_id: string | null;
      stops_work: boolean | null;
    }[];
  };
  fire_plans: { args: Record<string, never>; returns: number };
  grant_permission: {
    args: {
      role: string | null;
      permission: string | null;
      dag_id?: string | null;
      tag?: string | null;
    };
    returns: unknown;
  };
  grant_role: {
    args: {
      username: string | null;
      role: string | null;
    };
    returns: unknown;
  };
  granted_assets: {
    args: Record<string, never>;
    returns: {
      result: string;
    }[];
  };
  granted_dags: {
    args: {
      permission: string | null;
    };
    returns: {
      dag_key: number | null;
      dag_id: string | null;
    }[];
  };
  granted_files: {
    args: Record<string, never>;
    returns: {
      result: string;
    }[];
  };
  granted_keys: {
    args: {
      kind: string | null;
    };
    returns: {
      result: number;
    }[];
  };
  heartbeats: {
    args: Record<string, never>;
    returns: {
      role: "worker" | "scheduler" | null;
      last_heartbeat: Date | null;
      is_fresh: boolean | null;
    }[];
  };
  hold_task: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      reason?: string | null;
    };
    returns: unknown;
  };
  import_calendar: {
    args: {
      name: string | null;
      days: string | null;
      replace?: boolean | null;
      first_day?: string | null;
      covers_until?: string | null;
    };
    returns: number;
  };
  is_business_day: {
    args: {
      calendar: string | null;
      day: string | null;
    };
    returns: boolean;
  };
  is_fresh: {
    args: {
      process: string | null;
    };
    returns: boolean;
  };
  link_login: {
    args: {
      username: string | null;
      database_login: string | null;
    };
    returns: unknown;
  };
  log_in: {
    args: {
      username: string | null;
      password: string | null;
      address: string | null;
    };
    returns: {
      token: string | null;
      expires_at: Date | null;
      retry_after_seconds: number | null;
    };
  };
  log_in_by_sso: {
    args: {
      issuer: string | null;
      subject: string | null;
      username: string | null;
      email: string | null;
      first_name: string | null;
      last_name: string | null;
      roles: string[] | null;
    };
    returns: {
      token: string | null;
      expires_at: Date | null;
    };
  };
  log_out: { args: Record<string, never>; returns: unknown };
  log_volume: {
    args: Record<string, never>;
    returns: {
      stored_bytes: string | null;
      last_day_bytes: string | null;
    };
  };
  mark_run: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      state: string | null;
    };
    returns: unknown;
  };
  mark_task: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      state: string | null;
      map_indexes?: number[] | null;
      downstream?: boolean | null;
      upstream?: boolean | null;
      dry_run?: boolean | null;
    };
    returns: {
      run_id: string | null;
      task_id: string | null;
      map_index: number | null;
      state: string | null;
    }[];
  };
  may: {
    args: {
      permission: string | null;
    };
    returns: boolean;
  };
  member_role: { args: Record<string, never>; returns: string };
  move_run: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      run_at: string | null;
      reason?: string | null;
    };
    returns: unknown;
  };
  old_seals_in_run: {
    args: {
      run_key: string | null;
    };
    returns: string[];
  };
  open_to_members: { args: Record<string, never>; returns: unknown };
  param_fault: {
    args: {
      param: string | null;
      value: string | null;
    };
    returns: string;
  };
  pause_backfill: {
    args: {
      backfill_id: number | null;
    };
    returns: unknown;
  };
  pause_dag: {
    args: {
      dag_id: string | null;
    };
    returns: unknown;
  };
  pending_approval: {
    args: {
      run_key: string | null;
      task_key: number | null;
      map_index: number | null;
    };
    returns: {
      role: string | null;
      subject: string | null;
      deadline: Date | null;
    }[];
  };
  plan_ahead: {
    args: {
      dag_id: string | null;
      until: string | null;
    };
    returns: boolean;
  };
  planned_run_id: {
    args: {
      plan: string | null;
      planned: string | null;
    };
    returns: string;
  };
  publish_dag: {
    args: {
      filename: string | null;
      bundle_hash: string | null;
      graph_hash: string | null;
      graph: string | null;
      pause_new_dags: boolean | null;
    };
    returns: boolean;
  };
  publish_files: {
    args: {
      host: string | null;
      folder: string | null;
      changes: string | null;
      pause_new_dags: boolean | null;
    };
    returns: unknown;
  };
  read_date: {
    args: {
      date: string | null;
      timezone?: string | null;
    };
    returns: Date;
  };
  read_log: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      try_number: number | null;
      map_index?: number | null;
      after_line?: number | null;
      max_lines?: number | null;
    };
    returns: {
      line_number: number | null;
      logged_at: Date | null;
      line: string | null;
      archive: unknown;
    }[];
  };
  read_log_part: {
    args: {
      part_id: string | null;
    };
    returns: unknown;
  };
  read_metrics: {
    args: Record<string, never>;
    returns: {
      name: string | null;
      kind: string | null;
      help: string | null;
      labels: unknown;
      value: number | null;
      seconds: number | null;
    }[];
  };
  recall_folder: {
    args: {
      host: string | null;
      folder: string | null;
      gone_folders: string[] | null;
    };
    returns: {
      filename: string | null;
      reading: unknown;
    }[];
  };
  reconcile_worker: {
    args: {
      worker_key: number | null;
    };
    returns: {
      epoch: number | null;
      held: unknown;
    };
  };
  register_process: {
    args: {
      role: "worker" | "scheduler" | null;
      hostname: string | null;
      pid: number | null;
      lease_seconds: number | null;
      slots?: number | null;
      queues?: string[] | null;
      executors?: string[] | null;
    };
    returns: number;
  };
  reject: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      comment?: string | null;
      map_index?: number | null;
      try_number?: number | null;
    };
    returns: unknown;
  };
  release_task: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
    };
    returns: unknown;
  };
  renew_lease: {
    args: {
      process_key: number | null;
      was_cut_off: boolean | null;
      job_pools: string[] | null;
    };
    returns: {
      is_alive: boolean | null;
      sweep_in_ms: number | null;
      must_drain: boolean | null;
    };
  };
  replan_calendar: {
    args: {
      name: string | null;
    };
    returns: unknown;
  };
  request_dags: {
    args: {
      dag_keys: number[] | null;
    };
    returns: unknown;
  };
  restore_run: {
    args: {
      dag_id: string | null;
      run_id: string | null;
    };
    returns: unknown;
  };
  reveal: {
    args: {
      kind: string | null;
      name?: string | null;
    };
    returns: {
      result: unknown;
    }[];
  };
  review_plan: {
    args: {
      dag_key: number | null;
      until?: Date | string | null;
    };
    returns: unknown;
  };
  revoke_permission: {
    args: {
      role: string | null;
      permission: string | null;
      dag_id?: string | null;
      tag?: string | null;
    };
    returns: unknown;
  };
  revoke_role: {
    args: {
      username: string | null;
      role: string | null;
    };
    returns: unknown;
  };
  revoke_token: {
    args: {
      token_id: number | null;
    };
    returns: unknown;
  };
  runs_by_task_duration: {
    args: {
      dag_id: string | null;
      instances: string | null;
      longest_first?: boolean | null;
    };
    returns: {
      result: string;
    }[];
  };
  runs_with_old_seals: { args: Record<string, never>; returns: string[] };
  sealing_brief: {
    args: {
      kind: string | null;
      name: string | null;
    };
    returns: unknown;
  };
  secret_key_id: {
    args: {
      proposed?: string | null;
    };
    returns: string;
  };
  secret_patterns: { args: Record<string, never>; returns: unknown };
  set_calendar: {
    args: {
      name: string | null;
      weekend?: number[] | null;
      description?: string | null;
      covers_until?: string | null;
      must_exist?: boolean | null;
      first_day?: string | null;
    };
    returns: unknown;
  };
  set_calendar_day: {
    args: {
      calendar: string | null;
      day: string | null;
      name?: string | null;
      is_business_day?: boolean | null;
    };
    returns: unknown;
  };
  set_connection: {
    args: {
      conn_id: string | null;
      conn_type?: string | null;
      host?: string | null;
      port?: number | null;
      schema?: string | null;
      login?: string | null;
      password?: string | null;
      extra?: string | null;
      description?: string | null;
      must_exist?: boolean | null;
    };
    returns: unknown;
  };
  set_note: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      note: string | null;
      task_id?: string | null;
      map_index?: number | null;
    };
    returns: unknown;
  };
  set_password: {
    args: {
      username: string | null;
      password: string | null;
      current_password?: string | null;
    };
    returns: unknown;
  };
  set_plan_alarm: {
    args: {
      patience: string | null;
      rung?: Date | string | null;
    };
    returns: unknown;
  };
  set_pool: {
    args: {
      name: string | null;
      slots: number | null;
      description?: string | null;
      must_exist?: boolean | null;
    };
    returns: unknown;
  };
  set_pool_rate: {
    args: {
      name: string | null;
      starts: number | null;
      per?: string | null;
    };
    returns: unknown;
  };
  set_sealed_connection: {
    args: {
      conn_id: string | null;
      changes: string | null;
      must_exist?: boolean | null;
    };
    returns: unknown;
  };
  set_sealed_variable: {
    args: {
      key: string | null;
      sealed_value: string | null;
      description?: string | null;
      must_exist?: boolean | null;
    };
    returns: unknown;
  };
  set_variable: {
    args: {
      key: string | null;
      value: string | null;
      description?: string | null;
      must_exist?: boolean | null;
    };
    returns: unknown;
  };
  set_xcom: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      key: string | null;
      value: string | null;
      map_index?: number | null;
      must_exist?: boolean | null;
    };
    returns: unknown;
  };
  settle_log_part: {
    args: {
      part_id: string | null;
      url: string | null;
      was_discarded: boolean | null;
      error: string | null;
    };
    returns: unknown;
  };
  skip_run: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      reason?: string | null;
    };
    returns: unknown;
  };
  skip_task: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      reason?: string | null;
      outcome?: string | null;
    };
    returns: unknown;
  };
  store_backfill: {
    args: {
      backfill_key: number | null;
      intervals: string | null;
      error: string | null;
    };
    returns: unknown;
  };
  store_bundle: {
    args: {
      bundle_hash: string | null;
      filename: string | null;
      files: string | null;
      content_hashes: string[] | null;
      contents: Buffer[] | null;
      are_text: boolean[] | null;
    };
    returns: unknown;
  };
  store_intervals: {
    args: {
      dag_key: number | null;
      intervals: string | null;
      error: string | null;
    };
    returns: unknown;
  };
  store_plans: {
    args: {
      answers: string | null;
    };
    returns: number[];
  };
  stored_connection: {
    args: {
      conn_id: string | null;
    };
    returns: unknown;
  };
  swap_sealed_entries: {
    args: {
      swaps: string | null;
    };
    returns: unknown;
  };
  swap_seals_in_run: {
    args: {
      run_key: string | null;
      swaps: string | null;
    };
    returns: unknown;
  };
  sweep_leases: {
    args: {
      sweeper_key: number | null;
    };
    returns: unknown;
  };
  switch_secret_key: {
    args: {
      key_id: string | null;
    };
    returns: {
      place: string | null;
      sealed: string | null;
    }[];
  };
  tally_metrics: {
    args: {
      with_gauges: boolean | null;
    };
    returns: {
      name: string | null;
      kind: string | null;
      dotted_names: string[] | null;
      labels: unknown;
      count: number | null;
      samples: number[] | null;
    }[];
  };
  time_out_run: {
    args: {
      payload: string | null;
    };
    returns: unknown;
  };
  trigger_dag: {
    args: {
      dag_id: string | null;
      conf?: string | null;
      run_id?: string | null;
      logical_date?: Date | string | null;
      data_interval_start?: Date | string | null;
      data_interval_end?: Date | string | null;
    };
    returns: string;
  };
  try_job_again: {
    args: {
      name: string | null;
      payload: string | null;
    };
    returns: unknown;
  };
  unlock_jobs: {
    args: {
      job_pools: string[] | null;
    };
    returns: unknown;
  };
  unpause_backfill: {
    args: {
      backfill_id: number | null;
    };
    returns: unknown;
  };
  unpause_dag: {
    args: {
      dag_id: string | null;
    };
    returns: unknown;
  };
  unresolved_runs: {
    args: {
      dag_key: number | null;
    };
    returns: {
      version_key: number | null;
      schedule: unknown;
      run_keys: string[] | null;
      logical_dates: Date[] | null;
    }[];
  };
  upcoming_run: {
    args: {
      dag_key: number | null;
      run_id: string | null;
    };
    returns: {
      run_at: Date | null;
      is_skipped: boolean | null;
    }[];
  };
  update_user: {
    args: {
      username: string | null;
      roles?: string[] | null;
      is_active?: boolean | null;
      email?: string | null;
      first_name?: string | null;
      last_name?: string | null;
    };
    returns: unknown;
  };
  usual_duration: {
    args: {
      dag_key: number | null;
      logical_date: Date | string | null;
      run_key: string | null;
      fewest: number | null;
    };
    returns: Interval;
  };
  wake_tasks: {
    args: {
      payload: string | null;
    };
    returns: unknown;
  };
  wake_watchers: {
    args: {
      payload: string | null;
    };
    returns: unknown;
  };
  why_waiting: {
    args: {
      dag_id: string | null;
      run_id: string | null;
      task_id: string | null;
      map_index?: number | null;
    };
    returns: {
      map_index: number | null;
      reason: string | null;
      message: string | null;
      details: unknown;
      until: Date | null;
    }[];
  };
  withdraw_approval: { args: Record<string, never>; returns: string };
}

export const functionShapes: Record<keyof Functions, [schema: string, shape: "value" | "row" | "rows"]> = {
  add_business_days: ["millrace", "value"],
  answer_question: ["millrace_engine", "value"],
  approval_obstacle: ["millrace_engine", "rows"],
  approval_refusal: ["millrace_engine", "value"],
  approve: ["millrace", "value"],
  as_shown: ["millrace_engine", "value"],
  backfill: ["millrace", "value"],
  backfill_to_plan: ["millrace_engine", "rows"],
  begin_callback: ["millrace_engine", "rows"],
  calendar_year: ["millrace_engine", "rows"],
  caller_grants: ["millrace_engine", "rows"],
  caller_key: ["millrace_engine", "value"],
  cancel_backfill: ["millrace", "value"],
  cancel_run: ["millrace", "value"],
  catch_up: ["millrace_engine", "value"],
  check_lateness: ["millrace_engine", "value"],
  check_slas: ["millrace_engine", "value"],
  claim_log_parts: ["millrace_engine", "rows"],
  claim_plans: ["millrace_engine", "rows"],
  clean_history: ["millrace", "rows"],
  clear_range: ["millrace", "rows"],
  clear_tasks: ["millrace", "rows"],
  count_instances: ["millrace_engine", "value"],
  create_role: ["millrace", "value"],
  create_token: ["millrace", "value"],
  create_user: ["millrace", "value"],
  dag_changed: ["millrace_engine", "value"],
  delete_calendar: ["millrace", "value"],
  delete_calendar_day: ["millrace", "value"],
  delete_connection: ["millrace", "value"],
  delete_dag: ["millrace", "value"],
  delete_pool: ["millrace", "value"],
  delete_role: ["millrace", "value"],
  delete_run: ["millrace", "value"],
  delete_user: ["millrace", "value"],
  delete_variable: ["millrace", "value"],
  delete_xcom: ["millrace", "value"],
  describe_variable: ["millrace", "value"],
  drain_worker: ["millrace", "value"],
  drop_unused_bundles: ["millrace_engine", "value"],
  emit_asset_event: ["millrace", "value"],
  end_callback: ["millrace_engine", "value"],
  end_process: ["millrace_engine", "value"],
  exchange: ["millrace_engine", "row"],
  expire_history: ["millrace_engine", "value"],
  feed_backfill: ["millrace_engine", "value"],
  files_to_reload: ["millrace_engine", "value"],
  find_problems: ["millrace_engine", "rows"],
  fire_plans: ["millrace_engine", "value"],
  grant_permission: ["millrace", "value"],
  grant_role: ["millrace", "value"],
  granted_assets: ["millrace_engine", "rows"],
  granted_dags: ["millrace_engine", "rows"],
  granted_files: ["millrace_engine", "rows"],
  granted_keys: ["millrace_engine", "rows"],
  heartbeats: ["millrace_engine", "rows"],
  hold_task: ["millrace", "value"],
  import_calendar: ["millrace", "value"],
  is_business_day: ["millrace", "value"],
  is_fresh: ["millrace_engine", "value"],
  link_login: ["millrace", "value"],
  log_in: ["millrace_engine", "row"],
  log_in_by_sso: ["millrace_engine", "row"],
  log_out: ["millrace", "value"],
  log_volume: ["millrace_engine", "row"],
  mark_run: ["millrace", "value"],
  mark_task: ["millrace", "rows"],
  may: ["millrace_engine", "value"],
  member_role: ["millrace_engine", "value"],
  move_run: ["millrace", "value"],
  old_seals_in_run: ["millrace_engine", "value"],
  open_to_members: ["millrace_engine", "value"],
  param_fault: ["millrace_engine", "value"],
  pause_backfill: ["millrace", "value"],
  pause_dag: ["millrace", "value"],
  pending_approval: ["millrace_engine", "rows"],
  plan_ahead: ["millrace", "value"],
  planned_run_id: ["millrace_engine", "value"],
  publish_dag: ["millrace_engine", "value"],
  publish_files: ["millrace_engine", "value"],
  read_date: ["millrace", "value"],
  read_log: ["millrace", "rows"],
  read_log_part: ["millrace_engine", "value"],
  read_metrics: ["millrace", "rows"],
  recall_folder: ["millrace_engine", "rows"],
  reconcile_worker: ["millrace_engine", "row"],
  register_process: ["millrace_engine", "value"],
  reject: ["millrace", "value"],
  release_task: ["millrace", "value"],
  renew_lease: ["millrace_engine", "row"],
  replan_calendar: ["millrace_engine", "value"],
  request_dags: ["millrace_engine", "value"],
  restore_run: ["millrace", "value"],
  reveal: ["millrace_engine", "rows"],
  review_plan: ["millrace_engine", "value"],
  revoke_permission: ["millrace", "value"],
  revoke_role: ["millrace", "value"],
  revoke_token: ["millrace", "value"],
  runs_by_task_duration: ["millrace", "rows"],
  runs_with_old_seals: ["millrace_engine", "value"],
  sealing_brief: ["millrace", "value"],
  secret_key_id: ["millrace_engine", "value"],
  secret_patterns: ["millrace_engine", "value"],
  set_calendar: ["millrace", "value"],
  set_calendar_day: ["millrace", "value"],
  set_connection: ["millrace", "value"],
  set_note: ["millrace", "value"],
  set_password: ["millrace", "value"],
  set_plan_alarm: ["millrace_engine", "value"],
  set_pool: ["millrace", "value"],
  set_pool_rate: ["millrace", "value"],
  set_sealed_connection: ["millrace", "value"],
  set_sealed_variable: ["millrace", "value"],
  set_variable: ["millrace", "value"],
  set_xcom: ["millrace", "value"],
  settle_log_part: ["millrace_engine", "value"],
  skip_run: ["millrace", "value"],
  skip_task: ["millrace", "value"],
  store_backfill: ["millrace_engine", "value"],
  store_bundle: ["millrace_engine", "value"],
  store_intervals: ["millrace_engine", "value"],
  store_plans: ["millrace_engine", "value"],
  stored_connection: ["millrace_engine", "value"],
  swap_sealed_entries: ["millrace_engine", "value"],
  swap_seals_in_run: ["millrace_engine", "value"],
  sweep_leases: ["millrace_engine", "value"],
  switch_secret_key: ["millrace_engine", "rows"],
  tally_metrics: ["millrace_engine", "rows"],
  time_out_run: ["millrace_engine", "value"],
  trigger_dag: ["millrace", "value"],
  try_job_again: ["millrace_engine", "value"],
  unlock_jobs: ["millrace_engine", "value"],
  unpause_backfill: ["millrace", "value"],
  unpause_dag: ["millrace", "value"],
  unresolved_runs: ["millrace_engine", "rows"],
  upcoming_run: ["millrace_engine", "rows"],
  update_user: ["millrace", "value"],
  usual_duration: ["millrace_engine", "value"],
  wake_tasks: ["millrace_engine", "value"],
  wake_watchers: ["millrace_engine", "value"],
  why_waiting: ["millrace", "rows"],
  withdraw_approval: ["millrace_engine", "value"],
};
