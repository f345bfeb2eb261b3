/** Model ids whose providers document that they take no tools. */
const WITHOUT_TOOLS = [
  /^o1-(mini|preview)/,
  /^gpt-3\.5-turbo-instruct/,
  /^chatgpt-4o/,
  /(^|\.)amazon\.titan-text/,
  /(^|\.)deepseek\.r1/,
  /(^|\.)meta\.llama(2|3-(8|70)b|3-2-[13]b)/,
  /^mistral\.(mistral-7b|mixtral-8x7b)/,
  /^(llama2|gemma2?|gemma3)(:|$)/,
];

/** False for a model known not to call tools. Of any other, nothing is claimed. */
export function callsTools(modelId: string): false | undefined {
  return WITHOUT_TOOLS.some((pattern) => pattern.test(modelId)) ? false : undefined;
}
