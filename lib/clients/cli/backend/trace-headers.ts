/** The span that this command runs under, from the variables that OpenTelemetry names. The backend checks the values. */
export function traceHeadersFrom(env: NodeJS.ProcessEnv): Record<string, string> {
  const given = Object.entries({ traceparent: env.TRACEPARENT ?? "", tracestate: env.TRACESTATE ?? "" });
  // A value that no header can hold must not fail the command.
  return Object.fromEntries(given.filter(([, value]) => /^[\x20-\x7e]{1,512}$/.test(value)));
}
