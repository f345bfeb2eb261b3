# Scripted answers for a dry run of protocol.yaml. They are fixed text, whatever the question.
#
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --input question="Should our town replace its diesel buses with electric ones?" --model dry/any

- when: { prompt: List at most six topics }
  reply: |
    Three things decide it.

    ```json
    {"topics": ["Lifetime cost", "Range in winter", "Charging at the depot"]}
    ```
- when: { prompt: Answer from the notes }
  reply: Replace them route by route, the shortest first, once the depot has its new connection.
- when: { prompt: Lifetime cost }
  reply: An electric bus costs more to buy, and less to fuel and service.
  delayMs: 400
- when: { prompt: Range in winter }
  reply: Heating shortens the range, so the longest routes would need a charge at midday.
  delayMs: 800
- when: { prompt: Charging at the depot }
  reply: The depot needs a larger grid connection, which takes longer to get than the buses.
  delayMs: 1200
