import { bash, dag, task } from "millrace";

// "@once" runs as soon as Millrace sees this file. Try "@daily" or "0 6 * * 1-5" next.
dag("hello", { schedule: "@once" }, () => {
  const pickName = task("pick_name", () => "world");
  const greet = task("greet", (name: string) => {
    console.log(`Hello, ${name}!`);
  });

  // Passing one task's output to another makes the second wait for the first.
  const greeting = greet(pickName());
  bash("print_date", { command: 'echo "This run is for {{ ds }}"' }).after(greeting);
});
