// What the command line and the dashboard share. It is no part of the public API.
export { parsePayload } from "./support/typed-json.js";
