/** A backend that is ready for requests. */
export type Endpoint = {
  /** `own` runs inside this command; `shared` is another process that holds the data folder. */
  kind: "remote" | "own" | "shared";
  url: string;
  apiKey: string;
  release?(): Promise<void>;
};

/** Finds a command's backend: a deployment, or whichever process now holds the data folder. */
export type Connector = { reach(): Promise<Endpoint> };
