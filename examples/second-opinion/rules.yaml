# Scripted answers for a dry run of protocol.yaml. They are fixed text, whatever the proposal.
#
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --input proposal="Move our nightly jobs from cron to a queue" --model dry/any

- when: { prompt: Weigh both cases }
  reply: |
    Move one job that often fails, and compare a month of its runs with the rest.

    ```json
    {"decision": "trial"}
    ```
- when: { prompt: Make the best case for it }
  reply: A queue retries a failed job, and shows what is waiting.
- when: { prompt: Make the best case against it }
  reply: A queue is one more service to run, and cron has been enough so far.
- when: { prompt: Restate this proposal }
  reply: Should the nightly jobs move from cron to a queue?
