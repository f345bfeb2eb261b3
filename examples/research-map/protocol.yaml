# A map with a reducer. One agent lists the topics, the next runs once for each of them, and the last reads all the notes.
#
#   consort run protocol.yaml --input question="Should our town replace its diesel buses with electric ones?"
name: research-map
model: openai/gpt-5-mini

inputs:
  question: string

nodes:
  plan:
    prompt: |
      List at most six topics that must be looked into to answer this.
      {{input.question|fenced}}
    output:
      topics: { type: array, items: string, required: true }
  study:
    each: plan.topics
    maxItems: 6
    onItemFailure: skip
    prompt: |
      Write a short note on one topic.
      {{item|fenced}}
      It should help to answer this.
      {{input.question|fenced}}
  report:
    prompt: |
      Answer from the notes, in one paragraph.
      {{input.question|fenced}}

edges:
  - [plan, study, report]
