# A support desk. A ticket goes to billing or to technical. Billing may ask the customer a question, and no refund is
# made until a person approves it. On a thread, the classifier and billing see the earlier messages.
#
#   node pay.mjs &
#   consort connection add pay --type mcp --base-url http://127.0.0.1:7421/mcp
#   consort chat protocol.yaml
name: support-desk
strategy: pipeline
model: openai/gpt-5-mini

inputs:
  ticket: string

nodes:
  classify:
    prompt: |
      Classify this ticket.
      {{input.ticket|fenced}}
    output:
      queue: { type: string, enum: [billing, technical, other], required: true }
    history: true
  billing:
    when: { classify.queue: billing }
    prompt: |
      Settle this.
      {{input.ticket|fenced}}
    tools: [pay/refund]
    approve: [pay/refund]
    mayAsk: true
    history: true
  technical:
    when: { classify.queue: [technical, other] }
    prompt: |
      Solve this.
      {{input.ticket|fenced}}

edges:
  - [classify, billing]
  - [classify, technical]
