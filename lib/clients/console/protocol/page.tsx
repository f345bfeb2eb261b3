import type { ReactNode } from "react";
import { useParams } from "react-router";
import { Heading } from "../parts/heading.tsx";
import { Loaded } from "../parts/states.tsx";
import { useStored } from "./queries.ts";
import { Workbench } from "./workbench.tsx";

export default function ProtocolPage(): ReactNode {
  const { name = "" } = useParams();
  const stored = useStored(name);
  return (
    <>
      {!stored.data && <Heading title={name} />}
      <Loaded query={stored}>{(data) => <Workbench stored={data} />}</Loaded>
    </>
  );
}
