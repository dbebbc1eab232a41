import "./actions.js";
import { $$ } from "./dom.js";
import { startLive } from "./live.js";

const address = new URL(location.href);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}
for (const link of $$("nav [aria-current]")) link.parentElement?.scrollTo({ left: link.offsetLeft - innerWidth / 3 });
startLive();
