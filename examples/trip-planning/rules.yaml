# Scripted answers for a dry run of protocol.yaml. They are fixed text, whatever the wish.
#
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --input wish="A walk" --model dry/any
#
# A rule with toolCalls is passed over once their results are in, so the rule after it gives the answer.

- when: { system: You plan trips }
  toolCalls: [{ name: ask_routes, arguments: { question: "Where can we walk for three days, arriving by train?" } }]
- when: { system: You plan trips }
  reply: Take the train to the hills, walk hut to hut for three days, and expect to spend about 330 euros.
- when: { system: You know routes }
  toolCalls: [{ name: ask_treasurer, arguments: { question: "What do a return ticket and two nights in huts cost?" } }]
- when: { system: You know routes }
  reply: A hut-to-hut walk between two stations fits, and the treasurer puts it at about 330 euros.
- when: { system: You estimate costs }
  reply: About 330 euros with food.
