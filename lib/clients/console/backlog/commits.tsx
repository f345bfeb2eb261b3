import type { ReactNode } from "react";
import { Link } from "react-router";
import { api, type Schemas, unwrap } from "../api.ts";
import { Badge, type Tone } from "../parts/badges.tsx";
import { Capped } from "../parts/capped.tsx";
import { Paged } from "../parts/paged.tsx";
import { When } from "../parts/quantities.tsx";
import { Empty } from "../parts/states.tsx";
import { Text } from "../parts/text.tsx";
import { StoryLink } from "./links.tsx";

type Commit = Schemas["Commit"];

const TONES: Record<Commit["changes"][number]["change"], Tone> = { added: "good", changed: "busy", deleted: "bad" };

function CommitCard({ commit }: { commit: Commit }): ReactNode {
  const { id, message, story, runId, changes, createdAt, createdBy, git } = commit;
  const [subject, ...body] = message.trim().split("\n");
  return (
    <li className="card stack tight">
      <strong>{subject}</strong>
      {body.length > 0 && <Text>{body.join("\n").trim()}</Text>}
      <div className="row muted caption">
        <code title={git?.commit ?? id}>{(git?.commit ?? id).slice(0, 7)}</code>
        {git && (
          <span>
            on <code>{git.branch}</code>, reported by the runner {git.runner}
          </span>
        )}
        <When at={createdAt} />
        {story ? <StoryLink storyKey={story} /> : <span>uploaded by {createdBy.name}</span>}
        {runId && <Link to={`/runs/${runId}`}>Run</Link>}
      </div>
      <Capped items={changes} step={10}>
        {(shown) =>
          shown.map(({ path, change }) => (
            <div key={path}>
              <Badge tone={TONES[change]}>{change}</Badge> <code>{path}</code>
            </div>
          ))
        }
      </Capped>
    </li>
  );
}

export function Commits({ name }: { name: string }): ReactNode {
  return (
    <Paged
      queryKey={["backlogs", name, "commits"]}
      read={(cursor) =>
        unwrap(api.GET("/v1/backlogs/{name}/commits", { params: { path: { name }, query: { cursor, limit: 25 } } }))
      }
      empty={<Empty title="No commits yet">A story is committed once it has passed its checks.</Empty>}
    >
      {(commits) => (
        <ol className="stack snug cards">
          {commits.map((commit) => (
            <CommitCard key={commit.id} commit={commit} />
          ))}
        </ol>
      )}
    </Paged>
  );
}
