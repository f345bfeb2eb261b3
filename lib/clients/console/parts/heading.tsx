import type { ReactNode } from "react";

type Props = {
  title: string;
  /** Shown beside the title, such as a status. */
  about?: ReactNode;
  children?: ReactNode;
};

export function Heading({ title, about, children }: Props): ReactNode {
  return (
    <div className="heading">
      <title>{`${title} · Consort`}</title>
      <div className="row">
        <h1>{title}</h1>
        {about}
      </div>
      {children && <div className="row">{children}</div>}
    </div>
  );
}
