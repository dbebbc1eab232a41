export interface Metric {
  name: string;
  type: "counter" | "gauge";
  help: string;
  samples: [labels: Record<string, string>, value: number][];
}

export const contentType = "text/plain; version=0.0.4; charset=utf-8";

export const gauge = (name: string, help: string, samples: Metric["samples"] | number): Metric => ({
  name,
  type: "gauge",
  help,
  samples: typeof samples === "number" ? [[{}, samples]] : samples,
});

const quoted = (value: string) => `"${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

function labelText(labels: Record<string, string>): string {
  const pairs = Object.entries(labels).map(([name, value]) => `${name}=${quoted(value)}`);
  return pairs.length ? `{${pairs.join(",")}}` : "";
}

/** In Prometheus's text format. */
export const exposition = (metrics: Metric[]): string[] =>
  metrics.flatMap(({ name, type, help, samples }) => [
    `# HELP strandwork_${name} ${help}`,
    `# TYPE strandwork_${name} ${type}`,
    ...samples.map(([labels, value]) => `strandwork_${name}${labelText(labels)} ${value}`),
  ]);
