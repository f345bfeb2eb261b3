# A pipeline may fork and join. Two agents take opposite sides without seeing each other's case, and a third decides.
#
#   consort run protocol.yaml --input proposal="Move our nightly jobs from cron to a queue"
name: second-opinion
strategy: pipeline
model: openai/gpt-5-mini

inputs:
  proposal: string
  points: { type: integer, default: 3, description: How many points each side may make }

nodes:
  framer:
    prompt: |
      Restate this proposal as one neutral question.
      {{input.proposal|fenced}}
  advocate:
    prompt: Make the best case for it, in at most {{input.points}} points.
  skeptic:
    prompt: Make the best case against it, in at most {{input.points}} points.
  judge:
    prompt: |
      Weigh both cases, and advise in one paragraph on this proposal.
      {{input.proposal|fenced}}
    output:
      decision: { type: string, enum: [adopt, trial, reject], required: true }

edges:
  - [framer, advocate, judge]
  - [framer, skeptic, judge]
