import { Fragment, type ReactNode } from "react";
import { useCan } from "@/data/session.ts";
import { TextLink } from "@/ui/link.tsx";
import { useStateName } from "@/ui/messages.ts";
import { paths, type RunIds } from "@/ui/paths.ts";
import { stateOf } from "@/ui/state.tsx";
import { Time } from "@/ui/time.tsx";
import { nameOf } from "../actions/operations.ts";
import { useFormatRate } from "../pools/rate.ts";
import { useT } from "./messages.ts";
import type { Holder, Reason } from "./query.ts";

const mostNamed = 3;

/** A message's tag that makes a link, if the user has somewhere to go. */
function linkTo(href: string | false): (words: ReactNode) => ReactNode {
  return function link(words) {
    return href ? (
      <TextLink href={href} underline="always">
        {words}
      </TextLink>
    ) : (
      words
    );
  };
}

function Some({ items, total = items.length }: { items: ReactNode[]; total?: number }): ReactNode {
  const t = useT();
  const named = items.slice(0, mostNamed);
  return (
    <>
      {named.map((item, place) => (
        <Fragment key={place}>
          {place > 0 && ", "}
          {item}
        </Fragment>
      ))}
      {total > named.length && ` ${t("more", { count: total - named.length })}`}
    </>
  );
}

function holderLink({
  dag_id: dagId,
  run_id: runId,
  task_id: taskId,
  map_index: mapIndex,
}: Holder): ReactNode {
  const ids = { dagId, runId, taskId, mapIndex };
  return linkTo(paths.task(ids))(`${dagId} › ${nameOf(ids)}`);
}

/** A reason in the user's language, with links to what is in the way. One that isn't known here is as the server words it. */
export function Sentence({ run, of }: { run: RunIds; of: Reason }): ReactNode {
  const t = useT();
  const can = useCan();
  const stateName = useStateName();
  const formatRate = useFormatRate();
  const { reason, details, until } = of;
  const { dagId, runId } = run;
  const { pool, group_id: group = "", needs = 1, dag_id: dag = dagId } = details;
  const size = String(details.limit ?? "none");
  const key = details.key ?? "";
  const deadline = String(until !== null);
  const time = (): ReactNode => <Time value={until} />;
  const runLink = (id = ""): ReactNode => linkTo(paths.run({ dagId: dag, runId: id }))(id);
  const runs = (): ReactNode => (
    <Some items={(details.run_ids ?? [details.run_id]).map((id) => runLink(id))} />
  );
  const withState = (link: ReactNode, state?: string | null): ReactNode => (
    <>
      {link}
      {state && ` (${stateName(stateOf(state))})`}
    </>
  );
  const limit = (): ReactNode =>
    t.rich("limit", {
      kind: pool ? "pool" : group ? "group_limit" : "key" in details ? "key_limit" : reason,
      name: pool ?? (group || key),
      link: linkTo(can("read_pools") && `${paths.pools}?search=${encodeURIComponent(pool ?? "")}`),
    });
  const holders = (all: Holder[] = []): ReactNode =>
    all.length > 0 ? <Some items={all.map(holderLink)} /> : t("otherDags");

  switch (reason) {
    case "upstream": {
      const { count = 0, tasks = [], trigger_rule: rule = "" } = details;
      const items = tasks.map(({ task_id: taskId, state }) =>
        withState(linkTo(paths.task({ dagId, runId, taskId, mapIndex: -1 }))(taskId), state),
      );
      return t.rich(reason, { count, rule, list: () => <Some items={items} total={count} /> });
    }
    case "earlier_run":
      return t.rich(reason, { list: () => withState(runLink(details.run_id), details.state) });
    case "group_retry":
      return until ? t.rich("groupDelayed", { group, time }) : t("groupFailing", { group });
    case "held":
    case "to_be_skipped": {
      const { username, reason: text, outcome } = details;
      const who = {
        every: String(details.is_every_run),
        user: username ? "some" : "none",
        name: username ?? "",
      };
      const words = reason === "held" ? t(reason, who) : t(reason, { ...who, outcome: outcome ?? "" });
      return text ? `${words} ${t("remark", { text })}` : words;
    }
    case "pool":
    case "dag_limit":
    case "group_limit":
    case "task_limit":
    case "task_in_run_limit":
    case "key_limit":
      return t.rich("full", { needs, size, limit, list: () => holders(details.holders) });
    case "reserved":
      return t.rich(reason, { limit, list: () => holders(details.kept_for && [details.kept_for]) });
    case "missing_pool":
      return t.rich(reason, { limit });
    case "pool_too_small":
      return t.rich(reason, { needs, size, limit });
    case "rate": {
      const rate = details.starts ? formatRate(details.starts, details.per_seconds ?? 0) : "none";
      return pool ? t.rich("poolRate", { rate, limit, time }) : t.rich("taskRate", { rate, time });
    }
    case "paused":
      return t.rich(reason, { dag, link: linkTo(paths.dag(dag)) });
    case "backfill_paused":
      return t.rich(reason, { link: linkTo(`${paths.dag(dagId)}?tab=backfills`) });
    case "catching_up":
      return t.rich(reason, { time: () => <Time value={details.logical_date ?? null} /> });
    case "replacing":
      return t.rich(reason, { list: runs });
    case "run_key_limit":
      return t.rich(reason, { size, key, list: runs });
    case "max_active_runs":
      return t.rich(reason, { size, list: runs });
    case "approval":
      return t.rich(reason, { role: details.role ?? "", deadline, time });
    case "retry":
      return t.rich(reason, { n: details.try_number ?? 0, time });
    case "other_dag":
      return t.rich(reason, {
        dag,
        deadline,
        time,
        tasks: details.task_ids ? "some" : "none",
        names: details.task_ids?.join(", ") ?? "",
        link: linkTo(can("read_dags", dag) && paths.dag(dag)),
        list: () => details.run_id ?? <Time value={details.logical_date ?? null} />,
      });
    case "planned":
    case "next_check":
      return t.rich(reason, { time });
    case "no_worker":
    case "workers_busy": {
      const { queue: name, executor = "local" } = details;
      if (!name) return t("no_worker");
      return t.rich(reason === "no_worker" ? "unserved" : reason, {
        queue: executor === "local" ? name : `${name} (${executor})`,
        link: linkTo(can("read_system") && paths.workers),
      });
    }
    case "killing":
    case "run_skipped":
    case "no_interval":
    case "no_scheduler":
    case "next_in_line":
      return t(reason);
    default:
      return of.message;
  }
}
