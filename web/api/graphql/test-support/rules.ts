/** The least of the tests' users who gets anything: the one-DAG user, a Viewer, or only an Admin. */
export type Least = "limited" | "viewer" | "admin";

/** For each list of Query: who sees rows in it, the look-up of one row, and the relations of a row. */
export const lists: Record<string, [Least, lookUp?: string, relations?: string]> = {
  dags: [
    "limited",
    "dag",
    "approvals assetTriggers auditLog backfills holds importError lastRun lateRuns missedIntervals runs scheduleErrors sources taskEdges taskInstances tasks upcomingRuns version versions",
  ],
  dagVersions: ["limited", "dagVersion", "dag runs sources taskEdges tasks"],
  dagSources: ["limited", "dagSource", "version"],
  tasks: ["limited", "task", "dag downstreamEdges upstreamEdges version"],
  taskEdges: ["limited", "taskDependency", "downstreamTask upstreamTask version"],
  dagDependencies: ["viewer", "dagDependency"],
  importErrors: ["viewer", "importError", "dags"],
  dagRuns: [
    "limited",
    "dagRun",
    "approvals assetEvents assetTriggers backfill callbacks dag holds lateAlarms slaMisses taskInstances version xcoms",
  ],
  taskInstances: ["limited", "taskInstance", "approvals dag logs run tries whyWaiting worker xcoms"],
  taskInstanceCounts: ["limited"],
  taskTries: ["limited", "taskTry", "logs task taskInstance worker"],
  taskLogs: ["limited", "taskLog", "taskInstance try"],
  xcoms: ["limited", "xcom", "run taskInstance"],
  callbacks: ["limited", "callback", "logs run"],
  callbackLogs: ["limited", "callbackLog", "callback"],
  slaMisses: ["limited", "slaMiss", "run"],
  upcomingRuns: ["limited", "upcomingRun", "dag holds"],
  holds: ["limited", undefined, "dag run upcomingRun"],
  approvals: ["limited", "approval", "dag run taskInstance"],
  lateRuns: ["limited", "lateRun", "dag run"],
  calendars: ["limited", "calendar", "days"],
  calendarDays: ["limited", "calendarDay"],
  missedIntervals: ["limited", "missedInterval", "dag"],
  scheduleErrors: ["limited", "scheduleError", "dag"],
  backfills: ["limited", "backfill", "dag intervals runs"],
  backfillRuns: ["limited", "backfillRun", "backfill run"],
  assets: ["limited", "asset", "events"],
  assetEvents: ["limited", "assetEvent", "asset sourceRun triggers"],
  assetTriggers: ["viewer", "assetTrigger", "dag event run"],
  pools: ["viewer", "pool"],
  variables: ["admin", "variable"],
  connections: ["admin", "connection"],
  workers: ["viewer", "worker"],
  health: ["viewer"],
  storage: ["viewer", "tableSize"],
  auditLog: ["admin", "auditEntry", "dag"],
  users: ["limited", "user", "tokens"],
  tokens: ["limited", "token", "user"],
  roles: ["limited", "role", "permissions"],
  rolePermissions: ["limited", undefined, "grantee"],
  permissions: ["limited", "permission"],
  myPermissions: ["limited"],
};

type Outcome = "OK" | "FORBIDDEN" | "NOT_FOUND";

/** Arguments and a selection, and what comes of them. DAG stands for the DAG's id: first mine, then hidden. */
export type Rule = [call: string, viewer: Outcome, limitedInMine: Outcome, limitedInHidden: Outcome];

const run = `dagId: "DAG", runId: "DAG_run"`;
const task = `${run}, taskId: "DAG_first"`;
const desk = (taskId: string) => `dagId: "DAG_desk", runId: "DAG_open", taskId: "DAG_${taskId}"`;
const upcoming = `dagId: "DAG_desk", runId: "UPCOMING"`;
const anyone = (call: string): Rule => [call, "OK", "OK", "OK"];
const readers = (call: string): Rule => [call, "OK", "OK", "NOT_FOUND"];
const operators = (call: string): Rule => [call, "FORBIDDEN", "FORBIDDEN", "NOT_FOUND"];
const neither = (call: string): Rule => [call, "FORBIDDEN", "FORBIDDEN", "FORBIDDEN"];

export const otherQueries: Record<string, Rule> = {
  me: anyone("{ username }"),
  readDate: anyone(`(date: "2024-01-31")`),
  readLog: readers(`(${task}, tryNumber: 1) { line }`),
  whyWaiting: readers(`(${desk("then1")}) { reason }`),
  isBusinessDay: anyone(`(calendar: "office", day: "2024-01-01")`),
  addBusinessDays: anyone(`(calendar: "office", day: "2024-01-01", days: 1)`),
  taskStates: anyone(`(dagId: "DAG", runIds: ["DAG_run"]) { taskIds }`),
  taskEdgeList: anyone(`(dagId: "DAG", dagVersion: 1)`),
  runsPerDay: anyone(`(dagId: "DAG", from: "2024-01-01", to: "2024-12-31") { count }`),
};

export const subscriptions: Record<string, Rule> = {
  runsChanged: anyone(`(dagId: "DAG") { runs { runId } }`),
  taskInstancesChanged: readers(`(${run}) { changed { taskId } }`),
  logTail: readers(`(${task}, tryNumber: 1) { line }`),
};

/** BACKFILL stands for the id of that DAG's backfill, and UPCOMING for one of its desk's upcoming runs. */
export const mutations: Record<string, Rule> = {
  triggerDag: [`(dagId: "DAG") { runId }`, "FORBIDDEN", "OK", "NOT_FOUND"],
  pauseDag: operators(`(dagId: "DAG") { dagId }`),
  unpauseDag: operators(`(dagId: "DAG") { dagId }`),
  deleteDag: operators(`(dagId: "DAG")`),
  cancelRun: operators(`(${run}) { runId }`),
  markRun: operators(`(${run}, state: "failed") { runId }`),
  deleteRun: operators(`(${run})`),
  setNote: operators(`(${run}, note: "x") { note }`),
  clearTasks: operators(`(${run}) { taskId }`),
  clearRange: operators(`(dagId: "DAG", fromDate: null, toDate: null) { taskId }`),
  markTask: operators(`(${task}, state: "failed") { taskId }`),
  holdTask: operators(`(${desk("then2")})`),
  skipTask: operators(`(${desk("then2")})`),
  releaseTask: operators(`(${desk("then1")})`),
  approve: operators(`(${desk("ask1")})`),
  reject: operators(`(${desk("ask1")})`),
  skipRun: operators(`(${upcoming}) { state }`),
  moveRun: operators(`(${upcoming}, runAt: "now") { state }`),
  restoreRun: operators(`(${upcoming}) { state }`),
  planAhead: operators(`(dagId: "DAG_desk", until: "2199-01-01")`),
  setXcom: operators(`(${task}, key: "k", value: 1)`),
  deleteXcom: operators(`(${task}, key: "return_value")`),
  backfill: operators(`(dagId: "DAG", fromDate: "2024-03-01", toDate: "2024-03-02") { state }`),
  pauseBackfill: operators("(backfillId: BACKFILL) { state }"),
  unpauseBackfill: operators("(backfillId: BACKFILL) { state }"),
  cancelBackfill: operators("(backfillId: BACKFILL) { state }"),
  emitAssetEvent: neither(`(uri: "s3://DAG/made") { uri }`),
  cleanHistory: neither(`(before: "2020-01-01") { kind }`),
  drainWorker: neither("(workerId: 1) { state }"),
  setPool: neither(`(name: "DAG_pool", slots: 1) { slots }`),
  setPoolRate: neither(`(name: "DAG_pool", starts: 1, per: 60) { rateStarts }`),
  setCalendar: neither(`(name: "spare", weekend: [7]) { name }`),
  deleteCalendar: neither(`(name: "spare")`),
  setCalendarDay: neither(`(calendar: "spare", day: "2024-05-01") { day }`),
  deleteCalendarDay: neither(`(calendar: "spare", day: "2024-01-01")`),
  importCalendar: neither(`(name: "spare", days: [{ day: "2024-05-01" }])`),
  importCalendarFile: neither(`(name: "spare", base64: "not a file!") { count }`),
  deletePool: neither(`(name: "DAG_pool")`),
  setVariable: neither(`(key: "DAG_variable", value: "x") { key }`),
  importVariables: neither(`(filename: "a.json", base64: "e30=") { key }`),
  describeVariable: neither(`(key: "DAG_variable", description: "x") { key }`),
  deleteVariable: neither(`(key: "DAG_variable")`),
  setConnection: neither(`(connId: "DAG_db", connType: "http", password: "x") { connId }`),
  deleteConnection: neither(`(connId: "DAG_db")`),
  createUser: neither(`(username: "new") { username }`),
  updateUser: neither(`(username: "limited", roles: ["Admin"]) { roles }`),
  deleteUser: neither(`(username: "admin")`),
  setPassword: neither(`(username: "admin", password: "a long new password")`),
  linkLogin: neither(`(username: "admin", databaseLogin: null) { username }`),
  grantRole: neither(`(username: "limited", role: "Admin") { roles }`),
  revokeRole: neither(`(username: "admin", role: "Admin") { roles }`),
  createRole: neither(`(role: "new") { role }`),
  deleteRole: neither(`(role: "DAG_team")`),
  grantPermission: neither(`(role: "mine_team", permission: "read_dags") { role }`),
  revokePermission: neither(`(role: "DAG_team", permission: "trigger_dags", dagId: "DAG") { role }`),
  createToken: neither(`(name: "x", username: "admin")`),
  revokeToken: ["(tokenId: 1)", "NOT_FOUND", "NOT_FOUND", "NOT_FOUND"],
  logOut: anyone(""),
};
