export { startProxy } from "../../scripts/chaos/proxy.ts";
