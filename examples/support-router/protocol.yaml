# A router. One agent classifies the ticket, and only the specialist for its queue is called. The others are skipped,
# and the last node joins the branches.
#
#   consort run protocol.yaml --input ticket="I was charged twice for March"
name: support-router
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
  billing:
    when: { classify.queue: billing }
    prompt: |
      Say how to settle this billing problem.
      {{input.ticket|fenced}}
  technical:
    when: { classify.queue: technical }
    prompt: |
      Say how to solve this technical problem.
      {{input.ticket|fenced}}
  general:
    when: { classify.queue: other }
    prompt: |
      Say who should take up this request.
      {{input.ticket|fenced}}
  reply:
    prompt: Turn this advice into a short reply to the customer.

edges:
  - [classify, billing, reply]
  - [classify, technical, reply]
  - [classify, general, reply]
