import { bash, chain, dag } from "millrace";

// The pool is in pools.json. It has one slot, so the middle tasks take turns.
dag(
  "hello_pool",
  {
    description: "A diamond whose middle tasks share a pool",
    schedule: "0 16 * * *",
    startDate: "2021-01-01",
    tags: ["example"],
  },
  () => {
    const middle = ["left", "right"].map((side) =>
      bash(side, { command: `echo "Hello from the ${side}"`, pool: "hello_pool" }),
    );
    chain(bash("start", { command: "echo start" }), middle, bash("end", { command: "echo end" }));
  },
);
