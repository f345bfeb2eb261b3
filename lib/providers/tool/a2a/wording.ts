// What a model reads about a remote agent, beside the agent's own words.

export const ARGUMENT_MEANINGS = {
  message: "What to ask the agent, or the answer to its question. Leave it out to keep waiting for a task",
  data: "Structured input, if the agent asks for any",
  taskId: "Only to answer a task's question, or to keep waiting for it",
  contextId: "Only to continue an earlier conversation",
};

export const NOTHING_TO_SEND = "give a message or data, or the taskId of a task to wait for";

export function agentDescription(name: string, description: string, skills: string[]): string {
  const lead = `Sends a message to the agent ${JSON.stringify(name)}, and waits for its answer. ${description}`.trim();
  return [lead, ...(skills.length > 0 ? ["Its skills:", ...skills.map((skill) => `- ${skill}`)] : [])].join("\n");
}

export function needsInput(taskId: string, question: string): string {
  return `The agent needs an answer before it can go on. Call this tool again with your answer and the taskId ${JSON.stringify(taskId)}. It asks:\n${question}`;
}

export function stillWorking(taskId: string, seconds: number): string {
  return `The agent has not finished after ${seconds} s. To keep waiting, call this tool again with only the taskId ${JSON.stringify(taskId)}.`;
}

export function awaitsAuthorisation(said: string): string {
  return `It waits for an authorisation that you can't give. ${said}`.trim();
}

export function lostTouch(taskId: string, cause: string): string {
  return `The agent took the task, but can't be asked how it went. ${cause} To ask again, call this tool with only the taskId ${JSON.stringify(taskId)}.`;
}

export const ENDINGS = {
  failed: "The agent's task failed.",
  cancelled: "The agent's task was cancelled.",
  rejected: "The agent declined the task.",
};

export function toContinue(contextId: string): string {
  return `[To continue this conversation, give the contextId ${JSON.stringify(contextId)}.]`;
}

export function agentRefused(message: string): string {
  return `The agent refused the request: ${message}`;
}

export function noInterface(cardUrl: string): string {
  return `The card at ${cardUrl} offers no A2A 1.0 interface over JSON-RPC or HTTP+JSON.`;
}

export function servedElsewhere(url: string, origin: string): string {
  return `The agent's card says to call ${url}, but this connection calls only ${origin}. If you trust that address, make it the baseUrl, and give the card's as cardUrl.`;
}
