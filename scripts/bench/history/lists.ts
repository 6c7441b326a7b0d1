/** What the lists ask about: a DAG that the user may see, its latest failed run, and a recent moment. */
export interface Subject {
  dagId: string;
  runId: string;
  since: string;
}

/** One question, as psql users, the console and Airflow's clients ask it. A door that has no such list is left out. */
export interface List {
  name: string;
  /** What follows `select * from`. */
  sql?: string;
  graphql?: string;
  rest?: string;
  /** Every other list must have rows, for either user. */
  mayBeEmpty?: boolean;
  isForAdmins?: boolean;
}

const paging = "pageInfo { hasNextPage hasPreviousPage startCursor endCursor }";
const runFields = "dagId runId runNumber runType state logicalDate startDate duration dagVersion note";
const instanceFields = "dagId runId runNumber taskId mapIndex state tryNumber startDate duration error note";

const is = (field: string, value: string): string => `${field}: { equalTo: "${value}" }`;

function dagLists(): List[] {
  const dags = (
    filter: string,
  ): string => `{ dags(first: 50, filter: { ${filter} }) { totalCount ${paging} nodes {
    dagId description isPaused isRemoved hasImportError tags owner schedule timezone nextRunAt
    runs(first: 14) { nodes { runId state queuedAt startDate duration } } } } }`;
  return [
    {
      name: "DAGs",
      sql: "dags order by dag_id limit 50",
      graphql: dags("isRemoved: { equalTo: false }"),
      rest: "/dags?limit=50",
    },
    {
      name: "DAGs whose last run failed",
      sql: "dags where last_run_state = 'failed' order by dag_id limit 50",
      graphql: dags(is("lastRunState", "failed")),
      rest: "/dags?last_dag_run_state=failed",
      mayBeEmpty: true,
    },
    {
      name: "pools",
      sql: "pools",
      graphql: "{ pools { nodes { name slots runningSlots queuedSlots } } }",
      rest: "/pools",
      isForAdmins: true,
    },
  ];
}

function runLists({ dagId, since }: Subject): List[] {
  const runs = (name: string, sql: string, graphql: string, rest?: string): List => ({
    name,
    sql: `dag_runs ${sql} limit 50`,
    graphql: `{ dagRuns(first: 50, ${graphql}) { ${paging} nodes { ${runFields} } } }`,
    rest,
  });
  const [all, ofDag] = ["/dags/~/dagRuns", `/dags/${dagId}/dagRuns`];
  const [whereDag, dag] = [`where dag_id = '${dagId}'`, is("dagId", dagId)];
  const latest = "order by logical_date desc";
  return [
    runs("runs, by number", "order by run_number desc", "orderBy: RUN_NUMBER_DESC", all),
    runs("runs, latest first", latest, "orderBy: LOGICAL_DATE_DESC", `${all}?order_by=-logical_date`),
    runs(
      "runs, by start",
      "order by start_date desc",
      "orderBy: START_DATE_DESC",
      `${all}?order_by=-start_date`,
    ),
    runs(
      "runs, longest first",
      "order by duration desc",
      "orderBy: DURATION_DESC",
      `${all}?order_by=-duration`,
    ),
    runs(
      "failed runs",
      `where state = 'failed' ${latest}`,
      `filter: { ${is("state", "failed")} }`,
      `${all}?state=failed&order_by=-logical_date`,
    ),
    {
      ...runs(
        "running runs",
        `where state = 'running' ${latest}`,
        `filter: { ${is("state", "running")} }`,
        `${all}?state=running`,
      ),
      mayBeEmpty: true,
    },
    runs(
      "manual runs",
      `where run_type = 'manual' ${latest}`,
      `filter: { ${is("runType", "manual")} }`,
      `${all}?run_type=manual&order_by=-logical_date`,
    ),
    runs(
      "recent runs",
      `where logical_date >= '${since}' ${latest}`,
      `filter: { logicalDate: { greaterThanOrEqualTo: "${since}" } }`,
      `${all}?logical_date_gte=${since}`,
    ),
    runs(
      "runs, searched by id",
      `where run_id ilike '%${since.slice(0, 10)}%' ${latest}`,
      `filter: { runId: { includesInsensitive: "${since.slice(0, 10)}" } }`,
      `${all}?run_id_pattern=${since.slice(0, 10)}`,
    ),
    runs("a DAG's runs", `${whereDag} ${latest}`, `filter: { ${dag} }`, `${ofDag}?order_by=-logical_date`),
    runs(
      "a DAG's runs, by start",
      `${whereDag} order by start_date desc`,
      `filter: { ${dag} }, orderBy: START_DATE_DESC`,
      `${ofDag}?order_by=-start_date`,
    ),
    runs(
      "a DAG's failed runs",
      `${whereDag} and state = 'failed' ${latest}`,
      `filter: { ${dag}, ${is("state", "failed")} }`,
      `${ofDag}?state=failed`,
    ),
    { name: "a DAG's runs, by run_after", rest: `${ofDag}?order_by=-run_after` },
    {
      name: "a DAG's runs in each state",
      sql: `(select state, count(*) from dag_runs ${whereDag} group by state) counted`,
      rest: `/dagStats?dag_ids=${dagId}`,
    },
  ];
}

function instanceLists({ dagId, runId, since }: Subject): List[] {
  const instances = (name: string, sql: string, graphql: string, rest: string): List => ({
    name,
    sql: `task_instances ${sql} limit 100`,
    graphql: `{ taskInstances(first: 100, ${graphql}) { ${paging} nodes { ${instanceFields} } } }`,
    rest: `${rest}&limit=100`,
  });
  const [all, ofDag] = ["/dags/~/dagRuns/~/taskInstances", `/dags/${dagId}/dagRuns/~/taskInstances`];
  const [whereDag, dag] = [`where dag_id = '${dagId}'`, is("dagId", dagId)];
  const [latest, latestFirst] = ["order by run_number desc", "orderBy: RUN_NUMBER_DESC"];
  return [
    instances("task instances", latest, latestFirst, `${all}?offset=0`),
    instances(
      "failed task instances",
      `where state = 'failed' ${latest}`,
      `filter: { ${is("state", "failed")} }, ${latestFirst}`,
      `${all}?state=failed`,
    ),
    {
      ...instances(
        "queued task instances",
        `where state = 'queued' and run_state = 'running' ${latest}`,
        `filter: { ${is("state", "queued")}, runState: { in: ["queued", "running"] } }, ${latestFirst}`,
        `${all}?state=queued`,
      ),
      mayBeEmpty: true,
    },
    instances(
      "recent task instances",
      `where logical_date >= '${since}' order by start_date desc`,
      `filter: { logicalDate: { greaterThanOrEqualTo: "${since}" } }, orderBy: START_DATE_DESC`,
      `${all}?start_date_gte=${since}&order_by=-start_date`,
    ),
    instances(
      "a DAG's task instances",
      `${whereDag} ${latest}`,
      `filter: { ${dag} }, ${latestFirst}`,
      `${ofDag}?order_by=-logical_date`,
    ),
    instances(
      "a DAG's task instances, longest first",
      `${whereDag} order by duration desc`,
      `filter: { ${dag} }, orderBy: DURATION_DESC`,
      `${ofDag}?order_by=-duration`,
    ),
    instances(
      "one task's instances",
      `${whereDag} and task_id = 'task_1' ${latest}`,
      `filter: { ${dag}, ${is("taskId", "task_1")} }, ${latestFirst}`,
      `${ofDag}?task_id=task_1&order_by=-logical_date`,
    ),
    instances(
      "a run's task instances",
      `${whereDag} and run_id = '${runId}' order by task_id`,
      `filter: { ${dag}, ${is("runId", runId)} }`,
      `/dags/${dagId}/dagRuns/${encodeURIComponent(runId)}/taskInstances?offset=0`,
    ),
  ];
}

function recordLists({ dagId, runId }: Subject): List[] {
  const ofRun = `where dag_id = '${dagId}' and run_id = '${runId}'`;
  const inRun = `filter: { ${is("dagId", dagId)}, ${is("runId", runId)} }`;
  const tasks = `/dags/${dagId}/dagRuns/${encodeURIComponent(runId)}/taskInstances`;
  return [
    {
      name: "a run's tries",
      sql: `task_tries ${ofRun}`,
      graphql: `{ taskTries(first: 1000, ${inRun}) { nodes { taskId mapIndex tryNumber state startDate endDate } } }`,
      rest: `${tasks}/task_0/tries`,
    },
    {
      name: "a run's XComs",
      sql: `xcoms ${ofRun}`,
      graphql: `{ xcoms(${inRun}) { nodes { key value } } }`,
      rest: `${tasks}/~/xcomEntries`,
    },
    {
      name: "a log",
      sql: `read_log('${dagId}', '${runId}', 'task_0', 1)`,
      graphql: `{ readLog(dagId: "${dagId}", runId: "${runId}", taskId: "task_0", tryNumber: 1) { line } }`,
      rest: `${tasks}/task_0/logs/1`,
    },
    {
      name: "the audit log",
      sql: "audit_log order by audit_id desc limit 50",
      graphql: `{ auditLog(first: 50) { ${paging} nodes { auditId loggedAt username door action dagId runId details } } }`,
      rest: "/eventLogs?order_by=-when",
      isForAdmins: true,
    },
    {
      name: "health",
      sql: "health",
      graphql: "{ health { totalCount nodes { problem subject detail } } }",
      mayBeEmpty: true,
    },
  ];
}

function consoleLists({ dagId, since }: Subject): List[] {
  const failures = `{ dagRuns(first: 8, orderBy: END_DATE_DESC, filter: { ${is("state", "failed")}, endDate: { greaterThan: "${since}" } }) {
    totalCount nodes { dagId runId endDate error
      dag { runs(first: 1, filter: { state: { in: ["success", "failed"] } }) { nodes { state } } }
      taskInstances(first: 1, orderBy: END_DATE_ASC, filter: { ${is("state", "failed")} }) { totalCount nodes { taskId error } } } } }`;
  const trend = `{ dagRuns(first: 100, filter: { ${is("dagId", dagId)} }) { nodes { runId logicalDate
    taskInstances(first: 1, orderBy: DURATION_DESC, filter: { ${is("taskId", "task_1")} }) { nodes { state duration } } } } }`;
  const [from, to] = [-365, 0].map((days) => new Date(Date.now() + days * 86_400_000).toISOString());
  return [
    { name: "the home page's failures", graphql: failures },
    { name: "a task's trend", graphql: trend },
    {
      name: "a DAG's year of runs",
      graphql: `{ runsPerDay(dagId: "${dagId}", from: "${from}", to: "${to}") { __typename } }`,
    },
  ];
}

export function listsAbout(subject: Subject): List[] {
  return [dagLists, runLists, instanceLists, recordLists, consoleLists].flatMap((lists) => lists(subject));
}
