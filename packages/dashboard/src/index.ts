export { type Authorize, createDashboard, type Dashboard, type DashboardOptions } from "./create-dashboard.js";
export { type DashboardServer, type ServeDashboardOptions, serveDashboard } from "./serve-dashboard.js";
