# Scripted answers for a dry run of protocol.yaml. They are fixed text: a ticket with "charged" in it goes to billing,
# one with "crash" to technical, and any other to general.
#
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --input ticket="I was charged twice for March" --model dry/any

- when: { prompt: [Classify this ticket, charged] }
  reply: |
    It is about a payment.

    ```json
    {"queue": "billing"}
    ```
- when: { prompt: [Classify this ticket, crash] }
  reply: |
    It reports a fault.

    ```json
    {"queue": "technical"}
    ```
- when: { prompt: Classify this ticket }
  reply: |
    It is about neither a payment nor a fault.

    ```json
    {"queue": "other"}
    ```

- when: { prompt: settle this billing problem }
  reply: Refund the second charge.
- when: { prompt: solve this technical problem }
  reply: Ask for the log, and suggest the latest version.
- when: { prompt: take up this request }
  reply: Pass it to the account manager.

- when: { prompt: Refund the second charge }
  reply: We are sorry about the second charge, and will refund it.
- when: { prompt: Ask for the log }
  reply: Please try the latest version, and send us the log if it happens again.
- when: { prompt: Pass it to the account manager }
  reply: Thank you. Your account manager will be in touch.
