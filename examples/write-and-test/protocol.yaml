# A loop. An agent writes a function, a script runs it on some cases, and the work goes back with the failures until
# none is left. The function runs in the script's sandbox, which has no files and no network.
#
#   consort run protocol.yaml
name: write-and-test
model: openai/gpt-5-mini

inputs:
  task:
    type: string
    default: Say whether a year is a leap year.
  cases:
    type: array
    description: Pairs of an argument and the result that it must give
    default: [[2023, false], [2024, true], [1900, false], [2000, true]]

nodes:
  coder:
    prompt: |
      Write a JavaScript function of one argument for this task. If a test has failed, mend your last attempt.
      {{input.task|fenced}}
      {{node:coder|optional}}
    output:
      code: { type: string, required: true, description: One arrow function }
  tester:
    type: script
    language: javascript
    timeoutSeconds: 10
    output:
      passed: boolean
      failures: { type: array, items: string }
      code: string
    code: |
      function main({ inputs, nodes }) {
        const { code } = nodes.coder.fields;
        const failures = inputs.cases.flatMap(([argument, wanted]) => {
          try {
            const [got, want] = [eval(code)(argument), wanted].map((value) => JSON.stringify(value));
            return got === want ? [] : `${JSON.stringify(argument)} gave ${got}, not ${want}`;
          } catch (error) {
            return `${JSON.stringify(argument)} threw ${error}`;
          }
        });
        return { passed: failures.length === 0, failures, code };
      }
    loop: { to: coder, while: { tester.passed: false }, max: 4 }

edges:
  - [coder, tester]
