import { BlockList, isIP } from "node:net";
import { unescape as unescapeUrl } from "node:querystring";

/** `origin` has no credentials, so an error may name it. */
export type HttpProxy = { origin: string; headers: Record<string, string> };

/** The proxy failed or is misconfigured, so the request never reached its server. Never holds credentials. */
export class ProxyError extends Error {
  constructor(
    readonly code: "PROXY_INVALID" | "PROXY_AUTHENTICATION" | "PROXY_FAILED",
    message: string,
  ) {
    super(message);
  }
}

/** Never proxied: the proxy would take these addresses to mean its own machine. */
const LOOPBACK = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0", "::"];

/** The proxy that the environment names for this URL, if any. A lower-case variable wins over the upper-case one. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): HttpProxy | undefined {
  const lowerCase = url.protocol === "https:" ? "https_proxy" : "http_proxy";
  const variable = env[lowerCase]?.trim() ? lowerCase : lowerCase.toUpperCase();
  const value = env[variable]?.trim();
  if (!value) return undefined;
  const exempt = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  return [...LOOPBACK, ...exempt].some((entry) => matchesNoProxy(entry, url)) ? undefined : parseProxy(variable, value);
}

function parseProxy(variable: string, value: string): HttpProxy {
  const url = URL.parse(value.includes("://") ? value : `http://${value}`);
  // An unescaped / or # in a password would make the user parse as the host, and the password as a port and path.
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname + url.search + url.hash !== "/") {
    const example = "such as http://proxy.example.com:3128, with any password percent-encoded";
    throw new ProxyError("PROXY_INVALID", `${variable} must be an http or https URL, ${example}`);
  }
  if (url.username === "" && url.password === "") return { origin: url.origin, headers: {} };
  const credentials = Buffer.from(unescapeUrl(`${url.username}:${url.password}`)).toString("base64");
  return { origin: url.origin, headers: { "proxy-authorization": `Basic ${credentials}` } };
}

/** An entry is `*`, a CIDR range, or an address or a domain (with its subdomains) that may have a port. */
function matchesNoProxy(entry: string, url: URL): boolean {
  if (entry === "*") return true;
  const [, name = entry, port] = isIP(entry) ? [] : (/^(.+):(\d+)$/.exec(entry) ?? []);
  if (port !== undefined && Number(port) !== portOf(url)) return false;
  const host = bareHost(url.hostname);
  if (isIP(host)) return isInRange(host, bareHost(name));
  const domain = bareHost(name).replace(/^\*?\./, "");
  return domain !== "" && (host === domain || host.endsWith(`.${domain}`));
}

function isInRange(address: string, range: string): boolean {
  const [, network = "", bits] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  const allBits = isIP(network) === 6 ? 128 : 32;
  if (!isIP(network) || Number(bits) > allBits) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits ?? allBits), familyOf(network));
  return list.check(address, familyOf(address));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}

/** Without the brackets of an IPv6 address, or the last dot of a fully qualified name. */
function bareHost(host: string): string {
  return host.replace(/^\[|\]$|\.$/g, "");
}

function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}
