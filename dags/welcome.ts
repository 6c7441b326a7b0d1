import { bash, dag, task } from "millrace";

dag("welcome", { schedule: "@once", description: "Runs once, at the first start", tags: ["example"] }, () => {
  const greeting = task("greet", () => "Welcome to Millrace")();
  bash("next_steps", {
    command: 'echo "$GREETING. Next, try: millrace dags trigger tutorial --wait"',
    env: { GREETING: greeting },
  });
});
