// The copy that was compiled for the Node that runs the benchmark, which the workspace's may not be.
export { default as Database } from "better-sqlite3";
