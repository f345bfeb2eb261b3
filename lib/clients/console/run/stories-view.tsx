import type { ReactNode } from "react";
import { Link } from "react-router";
import { own } from "../../../base/json.ts";
import { isActive, type Run, type Schemas } from "../api.ts";
import { NodeOutput } from "../inspector/output-pane.tsx";
import { useAddress } from "../parts/address.ts";
import { Badge, Status } from "../parts/badges.tsx";
import { Capped } from "../parts/capped.tsx";
import { cost } from "../parts/quantities.tsx";
import { Empty } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";
import { Text } from "../parts/text.tsx";
import { Chosen, useChosenNode } from "./chosen.tsx";
import { Jobs } from "./jobs.tsx";

type Outcome = Schemas["StoryOutcome"];

export function StoriesView({ run }: { run: Run }): ReactNode {
  const [chosen] = useChosenNode(run);
  const { left = [] } = run;
  return (
    <div className="run-split">
      <div className="stack run-stories">
        <StoryTable run={run} chosen={chosen} />
        {left.length > 0 && (
          <>
            <h2>Stories left</h2>
            <Capped items={left}>
              {(rows) => (
                <Table
                  label="Stories left"
                  rows={rows}
                  keyOf={({ key }) => key}
                  columns={{ Story: ({ key }) => key, Why: ({ reason }) => reason }}
                />
              )}
            </Capped>
          </>
        )}
        <Jobs run={run} />
      </div>
      {chosen && (
        <Chosen run={run} node={chosen} label={chosen}>
          <NodeOutput key={chosen} run={run} node={chosen} />
        </Chosen>
      )}
    </div>
  );
}

function StoryTable({ run, chosen }: { run: Run; chosen: string | undefined }): ReactNode {
  const address = useAddress();
  const { stories = [], nodes } = run;
  // An escalated story may have resumed while its run is active.
  const ended = stories.filter(({ outcome }) => outcome !== "escalated" || !isActive(run));
  const outcomes = new Map(ended.map((story) => [story.key, story]));
  const keys = [...new Set([...outcomes.keys(), ...Object.keys(nodes)])];
  if (keys.length === 0) return <Empty title={isActive(run) ? "No story has begun yet" : "It took no story"} />;

  function nameOf(key: string): ReactNode {
    if (!Object.hasOwn(nodes, key)) return key;
    return (
      <Link replace to={address.with({ node: key })} aria-current={key === chosen}>
        {key}
      </Link>
    );
  }

  return (
    <Capped items={keys}>
      {(rows) => (
        <Table
          label="Stories"
          rows={rows}
          keyOf={(key) => key}
          columns={{
            Story: nameOf,
            Outcome: (key) => <Status of={outcomes.get(key)?.outcome ?? own(nodes, key)?.status ?? "pending"} />,
            Detail: (key) => <Detail story={outcomes.get(key)} />,
            Cost: (key) => {
              const usage = own(nodes, key)?.usage;
              return usage && cost(usage.costUsd);
            },
          }}
        />
      )}
    </Capped>
  );
}

function Detail({ story }: { story: Outcome | undefined }): ReactNode {
  if (!story?.commit) return story?.reason && <Text>{story.reason}</Text>;
  return (
    <>
      commit <code title={story.commit}>{story.commit.slice(0, 8)}</code>{" "}
      {story.unchecked && <Badge tone="warn">unchecked</Badge>}
    </>
  );
}
