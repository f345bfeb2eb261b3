import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { allPages, api, unwrap } from "../api.ts";
import { Action } from "../parts/action.tsx";
import { useAddress } from "../parts/address.ts";
import { FormDialog } from "../parts/dialog.tsx";
import { Heading } from "../parts/heading.tsx";
import { Paged } from "../parts/paged.tsx";
import { When } from "../parts/quantities.tsx";
import { Empty } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";

/** Stores nothing: a thread begins with its first message. */
function NewThread({ suggested, onClose }: { suggested: string; onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const [name, setName] = useState(suggested);
  const [protocol, setProtocol] = useState("");
  const { data, error } = useQuery({
    queryKey: ["threads", "protocols"],
    queryFn: () => allPages((cursor) => unwrap(api.GET("/v1/protocols", { params: { query: { cursor } } }))),
  });
  const published = data?.filter(({ live }) => live !== null);
  return (
    <FormDialog
      title="New thread"
      action="Open the thread"
      state={{ isPending: false, error }}
      onSubmit={() => navigate(`/threads/${name}?protocol=${protocol}`)}
      onClose={onClose}
    >
      <label className="field">
        Protocol
        <select required value={protocol} onChange={({ target }) => setProtocol(target.value)}>
          <option value="">Choose…</option>
          {published?.map((each) => (
            <option key={each.name}>{each.name}</option>
          ))}
        </select>
      </label>
      {published?.length === 0 && <p className="notice plain">No protocol has a live revision. Publish one first.</p>}
      <label className="field">
        Name
        <input
          required
          pattern="[A-Za-z0-9][\w.\-]{0,63}"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <small className="muted">Letters, digits, _, . and -. A name that is in use opens that thread.</small>
      </label>
    </FormDialog>
  );
}

export default function ThreadListPage(): ReactNode {
  const address = useAddress();
  const suggested = address.get("new");
  return (
    <>
      <Heading title="Threads">
        <Action
          needs={["read", "run"]}
          className="primary"
          onClick={() => address.change({ new: `chat-${Date.now().toString(36)}` })}
        >
          New thread
        </Action>
      </Heading>
      {suggested && <NewThread suggested={suggested} onClose={() => address.change({ new: undefined })} />}
      <Paged
        queryKey={["threads", "list"]}
        read={(cursor) => unwrap(api.GET("/v1/threads", { params: { query: { cursor } } }))}
        empty={
          <Empty title="No threads yet">
            A thread is a conversation with a protocol. Start one here, or use <code>consort chat FILE</code>.
          </Empty>
        }
      >
        {(threads) => (
          <Table
            label="Threads"
            rows={threads}
            keyOf={({ name }) => name}
            columns={{
              Name: ({ name }) => <Link to={`/threads/${name}`}>{name}</Link>,
              Answered: ({ length }) => length,
              "Under way": ({ queue }) => queue.length,
              "Last message": ({ updatedAt }) => <When at={updatedAt} />,
            }}
          />
        )}
      </Paged>
    </>
  );
}
