# Three agents in a chain turn a speech into a short brief. A critic holds the writer to the speaker's own words.
#
#   consort run protocol.yaml --input-file speech=gettysburg-address.txt
#
# The text beside this file is Abraham Lincoln's Gettysburg Address (1863), in the Bliss copy. It is in the public domain.
name: speech-brief
model: openai/gpt-5-mini

inputs:
  speech: { type: string, description: The full text of a speech }
  audience: { type: string, default: a reader who has one minute }

nodes:
  analyst:
    label: Analyst
    system: You are an analyst of rhetoric. You claim only what the text supports.
    prompt: |
      Set out the argument of this speech in three numbered steps.
      {{input.speech|fenced}}
    output:
      thesis: { type: string, required: true, description: The main claim in one sentence }
      purpose: { type: string, enum: [commemorate, persuade, inform], description: What the speaker most wants to do }

  writer:
    label: Writer
    system: You are a writer of plain, exact briefs.
    prompt: |
      Write a brief of at most 120 words for {{input.audience}}. Quote what the speaker says is being tested.
      Its thesis: {{node:analyst.thesis}}
      {{input.speech|fenced}}
    critic:
      system: You are a fact checker.
      prompt: Send the brief back if any quotation differs from the speech, even by a word. Otherwise approve it.
      settings: { structured: true }
      enabled: true
      maxRevisions: 2
      onExhausted: accept

  editor:
    label: Editor
    system: You are an editor. You never change a quotation.
    prompt: Tighten this brief, and put a headline above it.
    output:
      headline: { type: string, required: true }
      quotations: { type: string, description: Every quotation in the brief }

edges:
  - [analyst, writer, editor]

outputs:
  headline: editor.headline
  thesis: analyst.thesis
  purpose: analyst.purpose
