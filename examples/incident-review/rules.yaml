# Scripted answers for a dry run of protocol.yaml. They are fixed text, whatever the report.
#
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --input report="Checkout was down." --model dry/any

- when: { system: You chair, prompt: severity }
  reply: |
    A config change probably caused the outage. Roll changes out in stages, alert on failed checkouts, and roll back
    automatically when that alert fires.

    ```json
    {"severity": "high"}
    ```
- when: { system: You chair }
  reply: A config change at 09:02 was followed by 39 minutes without checkout. Look at cause, detection and recovery.
- when: { system: You look for causes }
  reply: The change went to every host at once. Replaying it on one host would confirm that it is the cause.
- when: { system: You look at monitoring }
  reply: An alert on the rate of failed checkouts would have fired within minutes.
- when: { system: You look at recovery }
  reply: An automatic rollback, tied to that rate, would have saved most of the 39 minutes.
- when: { system: You doubt }
  reply: Nothing yet shows that the change reached every host. Call the cause probable.
