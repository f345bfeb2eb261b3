import type { Platform } from "./platform.ts";

/** The plural of each kind, and the field of the log that says which one failed. */
const KINDS = {
  run: { plural: "runs", field: "runId" },
  park: { plural: "parks", field: "parkId" },
  request: { plural: "requests", field: "requestId" },
  backlog: { plural: "backlogs", field: "backlogId" },
  delivery: { plural: "deliveries", field: "deliveryId" },
  experiment: { plural: "experiments", field: "experiment" },
  file: { plural: "files", field: "fileId" },
  dataset: { plural: "datasets", field: "dataset" },
};

/** Reconciles each record while there is time. A failure doesn't stop the others, and is thrown at the end. */
export async function reconcileEach<T extends { id: string } | { name: string }>(
  { log }: Platform,
  kind: keyof typeof KINDS,
  records: AsyncIterable<T>,
  hasTime: () => boolean,
  reconcile: (record: T) => Promise<unknown>,
): Promise<void> {
  const { plural, field } = KINDS[kind];
  let failures = 0;
  for await (const record of records) {
    if (!hasTime()) break;
    await reconcile(record).catch((error: unknown) => {
      failures++;
      const id = "id" in record ? record.id : record.name;
      log.error(`Housekeeping failed for ${kind === "experiment" ? "an" : "a"} ${kind}`, {
        [field]: id,
        error: String(error),
      });
    });
  }
  if (failures > 0) throw new Error(`Housekeeping failed for ${failures} ${plural}`);
}
