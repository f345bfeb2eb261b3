import { expect, test } from "vitest";
import { callerSpanOf, toolTraceHeaders } from "../../../lib/engine/trace/context.ts";
import { CALLER, TRACEPARENT } from "../../support/collector.ts";

const { traceId, spanId } = CALLER;

test.each([
  "",
  TRACEPARENT.toUpperCase(),
  `${TRACEPARENT}-more`,
  `${TRACEPARENT},${TRACEPARENT}`,
  `ff-${traceId}-${spanId}-01`,
  `00-${"0".repeat(32)}-${spanId}-01`,
  `00-${traceId}-${"0".repeat(16)}-01`,
  `00-${traceId}-${spanId}-1`,
  `01-${traceId}-${spanId}-01more`,
])("the traceparent %j is ignored, and its tracestate with it", (traceparent) => {
  expect(callerSpanOf({ traceparent, tracestate: "a=1" })).toBeUndefined();
});

test.each([
  [`00-${traceId}-${spanId}-00`, "a=1", { traceparent: expect.stringMatching(/^00-4bf9.*-00$/), tracestate: "a=1" }],
  [`cc-${traceId}-${spanId}-09-more`, "a=é", { traceparent: expect.stringMatching(/^00-4bf9.*-01$/) }],
  [TRACEPARENT, `a=${"1".repeat(511)}`, { traceparent: expect.stringMatching(/-01$/) }],
])(
  "%s goes on to a tool as version 00, with its sampled flag and a sound tracestate",
  (traceparent, tracestate, sent) => {
    const run = { id: "run_1", createdAt: "", callerSpan: callerSpanOf({ traceparent, tracestate }) };
    expect(toolTraceHeaders(run, "a", { reply: 1, index: 0 })).toEqual(sent);
  },
);
