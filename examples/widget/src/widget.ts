import type { ApolloClient } from "@apollo/client";
import { defer, first, repeat, switchMap } from "rxjs";
import { CheckInDocument, type CheckInMutation, MakeUpDocument, UserChangedDocument, WidgetDocument } from "./generated";
import { type Actions, element, view } from "./view";

const RESUBSCRIBE_MS = 5000;

function describe({ rewards, userErrors }: CheckInMutation["checkIn"]): string {
  return [...userErrors.map(({ message }) => message), ...rewards.map(({ amount, item }) => `+${amount} ${item}`)].join(" ");
}

/** Draws the token's user into root and keeps it current. Returns a function that stops it. */
export function mountWidget(root: HTMLElement, client: ApolloClient): () => void {
  const body = element("div");
  const status = element("p", { role: "status" });
  root.replaceChildren(body, status);

  const report = (outcome: Promise<CheckInMutation["checkIn"] | undefined>) =>
    outcome.then(
      (payload) => (status.textContent = payload ? describe(payload) : ""),
      (error: Error) => (status.textContent = error.message),
    );
  const actions: Actions = {
    checkIn: () => report(client.mutate({ mutation: CheckInDocument }).then(({ data }) => data?.checkIn)),
    makeUp: (date) => report(client.mutate({ mutation: MakeUpDocument, variables: { date } }).then(({ data }) => data?.makeUp)),
  };

  const widget = client.watchQuery({ query: WidgetDocument });
  const drawing = widget.subscribe((result) => {
    if (result.error) status.textContent = result.error.message;
    if (result.dataState === "complete") body.replaceChildren(...view(result.data, actions));
  });

  // A subscription ends with its token, so it is started again.
  const updates = defer(() => client.subscribe({ query: UserChangedDocument })).pipe(repeat({ delay: RESUBSCRIBE_MS }));

  // The query goes first, so that its answer cannot overwrite a newer update. When a month begins,
  // the update holds a Month with a new ID; writing the query points the widget at it.
  const following = widget
    .pipe(
      first(({ loading }) => !loading),
      switchMap(() => updates),
    )
    .subscribe(({ data }) => {
      if (data) client.writeQuery({ query: WidgetDocument, data: { streak: data.userChanged.streak, month: data.userChanged.month } });
    });

  return () => {
    drawing.unsubscribe();
    following.unsubscribe();
  };
}
