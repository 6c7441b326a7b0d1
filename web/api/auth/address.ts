import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

/**
 * Whom a login is throttled as. Each proxy appends to X-Forwarded-For the address that it heard from,
 * so only as many entries as there are proxies, counted from the right, are beyond a client's reach.
 */
export function clientAddress({ socket, headers }: IncomingMessage, trustedProxies: number): string {
  const forwarded = String(headers["x-forwarded-for"] ?? "").split(",");
  const claimed = trustedProxies > 0 ? withoutPort(forwarded.slice(-trustedProxies)[0]?.trim() ?? "") : "";
  const text = isIP(claimed) ? claimed : (socket.remoteAddress ?? "");
  if (!ipaddr.isValid(text)) return "unknown";
  const address = ipaddr.process(text);
  // One IPv6 subscriber has a whole /64 to choose addresses from.
  return address.kind() === "ipv4"
    ? address.toString()
    : `${ipaddr.IPv6.networkAddressFromCIDR(`${address.toString()}/64`).toString()}/64`;
}

/** Some load balancers write 192.0.2.1:50123 or [2001:db8::1]:50123. */
function withoutPort(entry: string): string {
  return entry.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
}
