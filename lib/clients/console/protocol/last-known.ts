import { useState } from "react";

/** The value or, while it is undefined, the last defined one. A half-typed line must not blank the page. */
export function useLastKnown<T>(value: T | undefined): T | undefined {
  const [last, setLast] = useState(value);
  if (value !== undefined && value !== last) setLast(value);
  return value ?? last;
}
