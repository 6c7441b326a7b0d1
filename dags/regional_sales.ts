import { bash, chain, cross, dag, fail, group, label, param, task, zip } from "millrace";

const params = {
  regions: param({ default: ["east", "west"], type: "array", items: { type: "string" }, minItems: 1 }),
};

dag(
  "regional_sales",
  {
    description: "Maps over a param, and passes the results to a script",
    docMd: "Totals each region's sales. Trigger it with other **regions** in the conf.",
    owner: "sales",
    tags: ["example"],
    params,
    maxActiveTasks: 4,
    runTimeout: { hours: 1 },
    userDefinedMacros: { currency: "EUR" },
    userDefinedFilters: { thousands: (amount: number) => amount.toLocaleString("en") },
  },
  ({ context }) => {
    const regions = task("regions", () => context().params.regions)();

    const extract = task(
      "extract",
      (region: string) => {
        // No retry would mend this.
        if (region === "atlantis") fail("There is no such region.");
        return region.length * 1000;
      },
      { retries: 2, retryExponentialBackoff: true, maxActiveTisPerDag: 2 },
    );
    const addTax = task("add_tax", (amount: number) => amount * 1.25);
    const amounts = group.map("region", regions, (region) => addTax(extract(region)));

    const describe = task("describe", ([region, amount]: [string, number]) => `${region}: ${amount}`, {
      docYaml: "columns: [region, amount]",
    });
    const lines = describe.map(zip(regions, amounts));
    const total = task("total", (all: number[]) => all.reduce((sum, amount) => sum + amount, 0))(amounts);

    const report = bash("report", {
      command: "scripts/sales_report.sh",
      priorityWeight: 10,
      weightRule: "absolute",
    });
    chain([lines, total], label("totals"), report);
    bash
      .map("export", cross(regions, ["csv", "json"]), () => ({
        command: "echo {{ map_item[0] }}.{{ map_item[1] }}",
      }))
      .after(report);
  },
);
