# Three agents clean a table, engineer features and select among them. Consort then scores the result on rows whose
# labels no agent could see.
#
#   consort dataset add penguins penguins.csv --target species --test-size 0.3
#   consort run protocol.yaml
#   consort workspace show RUN
#
# penguins.csv is the Palmer Archipelago penguin data, collected by Dr. Kristen Gorman and the Palmer Station Antarctica
# LTER, published by Allison Horst as palmerpenguins under CC0, and taken from the npm package vega-datasets 3.2.1.
# Only its format and its column names were changed.
name: penguins
model: openai/gpt-5-mini

nodes:
  cleaner:
    system: You clean data.
    prompt: Fill every blank and mend any odd value. Then accept your stage, and say what you did.
    datasets: [penguins]
    stage: dc
  engineer:
    system: You engineer features.
    prompt: Add features that should help to tell the species apart. Then accept your stage, and say what you did.
    datasets: [penguins]
    stage: fte
  selector:
    system: You select features.
    prompt: Keep at most five features. Then accept your stage, and say why you chose them.
    datasets: [penguins]
    stage: fs
  score:
    type: score
    datasets: [penguins]
    estimator: linear

edges:
  - [cleaner, engineer, selector, score]
