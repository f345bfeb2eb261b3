import { createContext, type ReactNode, use, useState } from "react";
import { useLocation } from "react-router";
import { FormDialog } from "./dialog.tsx";
import { useWrite } from "./write.ts";

type Question = {
  title: string;
  body: ReactNode;
  /** The label of the button that goes ahead. */
  action: string;
  /** If it rejects, the dialog stays open and shows why. */
  act(): unknown;
  /** The name that `act` gives to `sendOnce`. */
  write?: string;
};

const Ask = createContext<(question: Question) => void>(() => {
  throw new Error("useAsk needs <Questions> above it");
});

/** Asks before something final or costly. The question and its act stay as they were asked, whatever a poll brings. */
export function useAsk(): (question: Question) => void {
  return use(Ask);
}

function QuestionDialog({ question, onClose }: { question: Question; onClose(): void }): ReactNode {
  const { body, act, ...labels } = question;
  const answer = useWrite({ send: async () => act(), onSuccess: onClose });
  // Closing the dialog doesn't stop a request that has been sent, so it comes back if that fails.
  const [isAside, setAside] = useState(false);
  if (isAside && !answer.isPending) setAside(false);
  const close = answer.isPending ? () => setAside(true) : onClose;
  return (
    !isAside && (
      <FormDialog {...labels} isQuestion state={answer} onSubmit={() => answer.send(undefined)} onClose={close}>
        {body}
      </FormDialog>
    )
  );
}

export function Questions({ children }: { children: ReactNode }): ReactNode {
  const { pathname } = useLocation();
  const [asked, setAsked] = useState<{ question: Question; at: string; key: number }>();
  if (asked && asked.at !== pathname) setAsked(undefined);
  // A slow answer to one question must not close the next.
  const close = (): void => setAsked((current) => (current === asked ? undefined : current));
  return (
    <Ask value={(question) => setAsked({ question, at: pathname, key: performance.now() })}>
      {children}
      {asked && <QuestionDialog key={asked.key} question={asked.question} onClose={close} />}
    </Ask>
  );
}
