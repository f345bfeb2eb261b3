# Scripted answers for a dry run of protocol.yaml. They are fixed text: a ticket with "charged" in it goes to billing,
# which asks for the order and then wants to refund 40 on A-1001, whatever you answer. Any other goes to technical.
#
#   node pay.mjs &
#   consort connection add pay --type mcp --base-url http://127.0.0.1:7421/mcp
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --input ticket="I was charged twice" --model dry/any

- when: { prompt: [Classify this ticket, charged] }
  reply: |
    It is about a payment.

    ```json
    {"queue": "billing"}
    ```
- when: { prompt: Classify this ticket }
  reply: |
    It is not about a payment.

    ```json
    {"queue": "technical"}
    ```

- when: { prompt: Settle this, toolResult: Refunded }
  reply: The refund has been made. We are sorry about the second charge.
- when: { prompt: Settle this, toolResult: "Error" }
  reply: We could not make the refund. A colleague will be in touch.
- when: { prompt: Settle this }
  toolCalls: [{ name: ask_person, arguments: { question: Which order was charged twice? } }]
- when: { prompt: Settle this, toolResult: [] }
  toolCalls: [{ name: refund, arguments: { order: A-1001, amount: 40 } }]

- when: { prompt: Solve this }
  reply: Please try the latest version, and send us the log if it happens again.
