import { number, sum } from "../format.js";
import { Card } from "./basics.js";

const bars = 60;
const height = 100;

export interface Bucket {
  at: number;
  completed: number;
  failed: number;
}

/** Minutes in which nothing ended are not stored, and the database's clock may be ahead of this one. */
export function bucketsOf(minutes: { at: Date; completed: number; failed: number }[], period: number): Bucket[] {
  const width = period / bars;
  const last = Math.floor(Math.max(Date.now(), minutes.at(-1)?.at.getTime() ?? 0) / width);
  const buckets = Array.from({ length: bars }, (_, i) => ({
    at: (last - bars + 1 + i) * width,
    completed: 0,
    failed: 0,
  }));
  for (const { at, completed, failed } of minutes) {
    const bucket = buckets[Math.floor(at.getTime() / width) - last + bars - 1];
    if (!bucket) continue;
    bucket.completed += completed;
    bucket.failed += failed;
  }
  return buckets;
}

/** The top of the axis: a round number whose half is whole. */
function ceilingOf(peak: number): number {
  const scale = 10 ** Math.floor(Math.log10(Math.max(1, peak)));
  return [1, 2, 3, 4, 6, 8, 10].map((step) => step * scale).find((top) => top >= peak && top % 2 === 0) as number;
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });
const clock = (at: number) => new Date(at).toISOString().slice(11, 16);

interface ChartProps {
  title: string;
  series: "completed" | "failed";
  buckets: Bucket[];
  summary: string;
}

export function Chart({ title, series, buckets, summary }: ChartProps) {
  const values = buckets.map((bucket) => bucket[series]);
  const peak = Math.max(...values);
  const top = ceilingOf(peak);
  return (
    <Card
      title={title}
      aside={
        <>
          <strong>{number(sum(values))}</strong> {summary}
        </>
      }
    >
      <div class={`chart ${series}`}>
        <div class="y" aria-hidden="true">
          {[top, top / 2, 0].map((tick) => (
            <span>{compact.format(tick)}</span>
          ))}
        </div>
        <svg
          viewBox={`0 0 ${bars * 10} ${height}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={`${title}: at most ${number(peak)} in one bar`}
        >
          <path d={[0, height / 2, height].map((y) => `M0 ${y}H${bars * 10}`).join("")} />
          {buckets.map(({ at, [series]: value }, i) => {
            const tall = value && Math.max(1, Math.round((value / top) * height * 10) / 10);
            return (
              <g>
                <title>{`${clock(at)} UTC: ${number(value)} ${series}`}</title>
                <rect class="slot" x={i * 10} width={10} height={height} />
                <rect x={i * 10 + 1.25} y={height - tall} width={7.5} height={tall} />
              </g>
            );
          })}
        </svg>
        <div class="x" aria-hidden="true">
          {buckets
            .filter((_, i) => i % 15 === 0)
            .map(({ at }) => (
              <span>{clock(at)}</span>
            ))}
          <span>UTC</span>
        </div>
      </div>
    </Card>
  );
}
