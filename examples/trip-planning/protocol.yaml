# Peers ask each other when they need to. The planner leads, and its answer is the run's.
#
#   consort run protocol.yaml --input wish="Three days of hill walking in May, by train, on 400 euros"
name: trip-planning
strategy: peer
model: openai/gpt-5-mini

inputs:
  wish: string

nodes:
  planner:
    label: Planner
    description: Puts the trip together
    lead: true
    system: You plan trips.
    prompt: |
      Plan this trip. Ask your colleagues for what you don't know.
      {{input.wish|fenced}}
  routes:
    label: Route finder
    description: Knows how to get there, and where to walk
    system: You know routes.
  treasurer:
    label: Treasurer
    description: Says what a plan would cost
    system: You estimate costs.

edges:
  - [planner, routes, treasurer, planner]

limits: { peerCalls: 6, peerDepth: 2 }
