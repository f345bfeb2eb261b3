import type { ReactNode } from "react";
import { Link } from "react-router";
import { useAddress } from "./address.ts";

type Props = {
  label: string;
  /** The query parameter that holds the choice. */
  name: string;
  /** Each view's label, by its value. */
  views: Record<string, string>;
  current: string;
};

export function Views({ label, name, views, current }: Props): ReactNode {
  const address = useAddress();
  return (
    <nav aria-label={label} className="views">
      {Object.entries(views).map(([value, text]) => (
        <Link key={value} to={address.with({ [name]: value })} aria-current={value === current}>
          {text}
        </Link>
      ))}
    </nav>
  );
}
