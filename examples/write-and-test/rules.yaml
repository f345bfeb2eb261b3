# Scripted answers for a dry run of protocol.yaml. The attempts are fixed text, but the tester really runs them, and each
# rule waits for the failure that the attempt before it causes.
#
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --model dry/any

- when: { prompt: 2000 gave false }
  reply: |
    Every fourth century is a leap year after all.

    ```json
    {"code": "(year) => year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0)"}
    ```
- when: { prompt: 1900 gave true }
  reply: |
    Centuries are an exception.

    ```json
    {"code": "(year) => year % 4 === 0 && year % 100 !== 0"}
    ```
- reply: |
    Every fourth year is a leap year.

    ```json
    {"code": "(year) => year % 4 === 0"}
    ```
