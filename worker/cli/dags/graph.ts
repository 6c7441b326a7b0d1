import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { findDag } from "../database/lookups.ts";
import { type Session, withSession } from "../database/session.ts";
import { printText, say } from "../terminal/streams.ts";

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

async function toDot(session: Session, dagId: string): Promise<string> {
  await findDag(session, dagId);
  const tasks = await session.column(
    "select task_id from millrace.tasks where dag_id = $1 and is_current order by position",
    dagId,
  );
  const edges = await session.rows<{ tail: string; head: string; label: string | null }>(
    `select upstream_task_id as tail, downstream_task_id as head, label from millrace.task_edges
     where dag_id = $1 and is_current order by 1, 2`,
    dagId,
  );
  const statements = [
    `graph [label=${quoted(dagId)} labelloc=t rankdir=LR]`,
    "node [shape=rectangle style=rounded]",
    ...tasks.map(quoted),
    ...edges.map(
      ({ tail, head, label }) =>
        `${quoted(tail)} -> ${quoted(head)}${label ? ` [label=${quoted(label)}]` : ""}`,
    ),
  ];
  return [`digraph ${quoted(dagId)} {`, ...statements.map((line) => `\t${line}`), "}"].join("\n");
}

function saveGraph(dot: string, file: string): void {
  const format = path.extname(file).slice(1).toLowerCase();
  if (["", "dot", "gv"].includes(format)) return writeFileSync(file, `${dot}\n`);
  const drawn = spawnSync("dot", [`-T${format}`, `-o${path.resolve(file)}`], {
    input: dot,
    encoding: "utf8",
  });
  if (drawn.pid === 0)
    throw new Error(`A .${format} file needs Graphviz's \`dot\`. Install it, or save a .dot file.`);
  if (drawn.status !== 0) throw new Error(`Graphviz could not write ${file}: ${drawn.stderr.trim()}`);
}

export function addGraphCommand(dags: Command): void {
  dags
    .command("show <dag_id>")
    .description("Print a DAG's tasks and dependencies in Graphviz's DOT")
    .option("-s, --save <file>", "write a .dot file, or through Graphviz an image such as .png or .svg")
    .action(async (dagId: string, { save }: { save?: string }) => {
      const dot = await withSession((session) => toDot(session, dagId));
      if (save === undefined) return printText(dot);
      saveGraph(dot, save);
      say(`File ${save} saved`);
    });
}
