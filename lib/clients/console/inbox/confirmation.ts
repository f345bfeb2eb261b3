import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { api, queries, type Schemas, unwrap } from "../api.ts";

export type Park = Schemas["Park"];
export type FormProps = { park: Park; onConfirmed(park: Park): void };

export function useConfirmation({
  park: { id },
  onConfirmed,
}: FormProps): UseMutationResult<Park, Error, Schemas["Confirmation"]> {
  return useMutation({
    mutationFn: (body) => unwrap(api.POST("/v1/parks/{id}/confirm", { params: { path: { id } }, body })),
    // The mutation stays pending until the inbox has been refetched.
    async onSuccess(park): Promise<void> {
      if (park.state === "confirmed") onConfirmed(park);
      await queries.invalidateQueries({ queryKey: ["parks"] });
    },
  });
}
