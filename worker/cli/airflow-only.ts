/** Airflow's commands that people type by habit, and what to do here. */
const ADVICE: Record<string, string> = {
  "db init": "Run `millrace db migrate`.",
  "db upgrade": "Run `millrace db migrate`.",
  "db reset":
    "To start empty, stop Millrace and delete the home folder (.millrace), or on your own server make a new database. " +
    "`millrace db clean` deletes only history.",
  "dags report":
    "`millrace dags list` shows each DAG's file, and `millrace dags list-import-errors` those that failed.",
  "dags backfill": "Run `millrace backfill create --dag-id DAG --from-date A --to-date B`.",
  "tasks run": "`millrace tasks test` tries a task, and `millrace tasks clear` has it run again.",
  celery: "Run `millrace worker`, which needs no broker.",
  triggerer: "`millrace scheduler` does its work.",
  "dag-processor": "`millrace scheduler` does its work.",
};

export function adviceForAirflowCommand(args: string[]): string | undefined {
  const typed = `${args.join(" ")} `;
  const [name, advice] = Object.entries(ADVICE).find(([command]) => typed.startsWith(`${command} `)) ?? [];
  return name && `Millrace has no \`${name}\`. ${advice}`;
}
