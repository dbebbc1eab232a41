import { cpSync } from "node:fs";
import { join } from "node:path";
import { nodeFileTrace } from "@vercel/nft";

/** Copies only the files that a serverless host's tracer finds from `entry`. */
export async function deployTraced(folder, entry, destination) {
  const { fileList } = await nodeFileTrace([join(folder, entry)], { base: folder });
  for (const file of fileList) cpSync(join(folder, file), join(destination, file));
}
