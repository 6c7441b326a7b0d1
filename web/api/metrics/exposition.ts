// Prometheus's text format, version 0.0.4.

export interface Metric {
  name: string;
  kind: "counter" | "gauge" | "timer";
  help: string;
  labels: Record<string, string>;
  value: number;
  seconds: number | null;
}

const KINDS = {
  counter: { suffix: "_total", type: "counter" },
  gauge: { suffix: "", type: "gauge" },
  timer: { suffix: "_seconds", type: "summary" },
};

function labelsOf({ labels }: Metric): string {
  const pairs = Object.entries(labels).map(
    ([name, value]) => `${name}="${value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`,
  );
  return pairs.length > 0 ? `{${pairs.join(",")}}` : "";
}

/** The rows of one metric must be together. */
export function exposition(metrics: Metric[]): string {
  const lines = metrics.flatMap((metric, index) => {
    const { suffix, type } = KINDS[metric.kind];
    const name = `airflow_${metric.name.replaceAll(".", "_")}${suffix}`;
    const labels = labelsOf(metric);
    return [
      ...(metrics[index - 1]?.name === metric.name
        ? []
        : [`# HELP ${name} ${metric.help}`, `# TYPE ${name} ${type}`]),
      ...(metric.kind === "timer"
        ? [`${name}_count${labels} ${metric.value}`, `${name}_sum${labels} ${metric.seconds}`]
        : [`${name}${labels} ${metric.value}`]),
    ];
  });
  return lines.map((line) => `${line}\n`).join("");
}
