import { useMutation as useTrackedMutation, type UseMutationResult } from "@tanstack/react-query";
import type { TadaDocumentNode } from "gql.tada";
import { request } from "./request.ts";

/**
 * Like useMutation, for what takes several requests. A failure is shown with its hint, and every query on the page
 * is refreshed before it counts as done: see features/shell/providers.tsx.
 */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  return useTrackedMutation({ mutationFn: act });
}

/** Call `mutate(variables)`, or `mutateAsync` to wait for the outcome. */
export function useMutation<Result, Variables>(
  document: TadaDocumentNode<Result, Variables>,
): UseMutationResult<Result, Error, Variables> {
  return useAction((variables: Variables) => request(document, variables));
}
