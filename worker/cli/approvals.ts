import { type Command, Option } from "commander";
import { findDag, findRun } from "./database/lookups.ts";
import { withSession } from "./database/session.ts";
import { mapIndexOption, runArgument } from "./input/arguments.ts";
import { jsonText } from "./input/json.ts";
import { integerFrom, oneOf } from "./input/values.ts";
import { type OutputOptions, outputOption, printDetails, printRows, withFilled } from "./terminal/output.ts";
import { say } from "./terminal/streams.ts";

const STATES = ["pending", "approved", "rejected", "expired", "withdrawn"];

interface ListOptions extends OutputOptions {
  state: string;
  all?: boolean;
  mine?: boolean;
}

interface RequestOptions {
  mapIndex: number;
  tryNumber?: number;
}

interface DecisionOptions extends RequestOptions {
  answers?: string;
  comment?: string;
}

function list(dagId: string | undefined, options: ListOptions): Promise<void> {
  return withSession(async (session) => {
    if (dagId !== undefined) await findDag(session, dagId);
    const requests = await session.rows(
      `select * from millrace.approvals
       where ($1::text is null or dag_id = $1) and ($2::text is null or state = $2) and (not $3 or may_decide)
       order by requested_at, dag_id, task_id, map_index`,
      dagId,
      options.all ? null : options.state,
      options.mine === true,
    );
    const brief = ["dag_id", "task_id", "run_id", "map_index", "state", "role", "subject"];
    await printRows(requests, options, withFilled(requests, brief, ["deadline", "decided_by", "problem"]));
  });
}

function show(
  dagId: string,
  taskId: string,
  idOrDate: string,
  options: RequestOptions & OutputOptions,
): Promise<void> {
  return withSession(async (session) => {
    const request = await session.one(
      `The task '${taskId}' has made no such request in this run. See \`millrace approvals list --all\`; a mapped task needs --map-index.`,
      `select * from millrace.approvals
       where (dag_id, run_id, task_id, map_index) = ($1, $2, $3, $4) and ($5::integer is null or try_number = $5)
       order by try_number desc limit 1`,
      dagId,
      await findRun(session, dagId, idOrDate),
      taskId,
      options.mapIndex,
      options.tryNumber,
    );
    await printDetails(request, options);
  });
}

type Decide = (dagId: string, taskId: string, idOrDate: string, options: DecisionOptions) => Promise<void>;

function decide(verb: "approve" | "reject"): Decide {
  return (dagId, taskId, idOrDate, options) =>
    withSession(async (session) => {
      const runId = await findRun(session, dagId, idOrDate);
      await session.call(verb, {
        dag_id: dagId,
        run_id: runId,
        task_id: taskId,
        map_index: options.mapIndex,
        try_number: options.tryNumber,
        comment: options.comment,
        answers: options.answers,
      });
      say(`Task ${taskId} ${verb === "approve" ? "approved" : "rejected"} in ${runId}`);
    });
}

export function registerApprovals(program: Command): void {
  const approvals = program.command("approvals").description("See and decide what approval tasks ask");
  const requestCommand = (name: string, description: string): Command =>
    approvals
      .command(`${name} <dag_id> <task_id>`)
      .description(description)
      .addArgument(runArgument())
      .addOption(mapIndexOption())
      .option("--try-number <number>", "only the request of this try (default: the latest)", integerFrom(1));

  approvals
    .command("list [dag_id]")
    .description("List the requests that wait for a decision, the oldest first")
    .option("--state <state>", `one of ${STATES.join(", ")}`, oneOf(...STATES), "pending")
    .addOption(new Option("--all", "in any state").conflicts("state"))
    .option("--mine", "only those that you may decide")
    .addOption(outputOption())
    .action(list);

  requestCommand("show", "Show a request with its form, and what came of it")
    .addOption(outputOption())
    .action(show);

  requestCommand("approve", "Approve a request, and have the run go on")
    .option("--answers <json>", "a JSON object with the answers to its form", jsonText)
    .option("--comment <text>", "kept with the decision")
    .action(decide("approve"));

  requestCommand("reject", "Reject a request, which fails or skips its task")
    .option("--comment <text>", "kept with the decision")
    .action(decide("reject"));
}
