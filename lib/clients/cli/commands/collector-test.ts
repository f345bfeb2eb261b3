import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { styled } from "../text/text.ts";

export async function testCollector(cli: Cli, name: string): Promise<void> {
  const result = await cli
    .connect()
    .request((client) => client.POST("/v1/connections/{name}/test-trace", { params: { path: { name } } }));
  const { problem, traceId } = result;
  cli.result(
    result,
    problem
      ? [
          [styled("red", "FAILED "), ` ${problem.message}`],
          ["  ", styled("cyan", "→ "), problem.advice],
        ]
      : [[styled("green", "passed "), ` ${name} took one span. Look for the trace ${traceId}`]],
  );
  if (problem) cli.exitCode = EXIT.failed;
}
