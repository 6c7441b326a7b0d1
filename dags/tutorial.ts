import { bash, dag } from "millrace";

const loop = `
{% for i in range(5) %}
  echo "{{ ds }}"
  echo "{{ macros.ds_add(ds, 7) }}"
  echo "{{ params.my_param }}"
{% endfor %}
`;

dag(
  "tutorial",
  {
    description: "Three shell commands: one first, then two side by side",
    schedule: "@daily",
    startDate: "2021-01-01",
    params: { my_param: "Parameter I passed in" },
    defaults: { retries: 1, retryDelay: { minutes: 5 } },
    tags: ["example"],
  },
  () => {
    bash("print_date", { command: "date" }).before(
      bash("sleep", { command: "sleep 5", retries: 3 }),
      bash("templated", { command: loop }),
    );
  },
);
