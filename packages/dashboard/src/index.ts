export { createDashboard, type Dashboard } from "./create-dashboard.js";
export type { Authorize, DashboardOptions } from "./options.js";
export { type DashboardServer, type ServeDashboardOptions, serveDashboard } from "./serve-dashboard.js";
