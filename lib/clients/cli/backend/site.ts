/** A backend that answers now. */
export type Endpoint = {
  /** `own` runs inside this command; `shared` is another process that holds the data folder. */
  kind: "remote" | "own" | "shared";
  url: string;
  apiKey: string;
  release?(): Promise<void>;
};

/** Where a command's backend is: a deployment, or a data folder, whose holder may change. */
export type Site = { reach(): Promise<Endpoint> };
