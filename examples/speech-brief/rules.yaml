# Scripted answers for protocol.yaml on the Gettysburg Address. They are fixed text: no model is called.
#
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --input-file speech=gettysburg-address.txt --model dry/any
#
# The first rule that matches answers. The delays only make the progress visible. The experiment's effects on
# these answers follow from the rules below, and say nothing about any model.

- when: { system: You are an analyst }
  delayMs: 300
  reply: |
    1. The nation was founded on the claim that all men are created equal.
    2. The war tests whether a nation so founded can last.
    3. Words cannot honor the dead; the living can, by finishing their work.

    ```json
    {"thesis": "The living honor the dead by finishing their work.", "purpose": "persuade"}
    ```

# The writer's second attempt, whose prompt holds the critic's feedback.
- when: { system: You are a writer, prompt: The brief misquotes }
  delayMs: 300
  reply: &exact |
    Lincoln came to Gettysburg to dedicate a cemetery, and argued that he could not: the soldiers had already done so.
    He casts the war as a test of whether a nation founded on equality "can long endure". What is left to the living is
    the "unfinished work", so that "government of the people, by the people, for the people, shall not perish from the
    earth".

# Its first attempt gets a quotation wrong for a child, even when warned.
- when: { system: You are a writer, prompt: for a ten-year-old }
  delayMs: 300
  reply: &misquoted |
    Lincoln came to Gettysburg to dedicate a cemetery, and argued that he could not: the soldiers had already done so.
    He casts the war as a test of whether a nation founded on equality "can long survive". What is left to the living is
    the "unfinished work", so that "government of the people, by the people, for the people, shall not perish from the
    earth".

# It is exact when warned, or when writing for a historian, and otherwise wrong.
- { when: { system: never from memory }, delayMs: 300, reply: *exact }
- { when: { system: You are a writer, prompt: for a historian }, delayMs: 300, reply: *exact }
- { when: { system: You are a writer }, delayMs: 300, reply: *misquoted }

- when: { system: You are a fact checker, prompt: can long survive }
  delayMs: 200
  reply: |
    ```json
    {"approved": false, "feedback": "The brief misquotes the speech, which says \"can long endure\"."}
    ```

- when: { system: You are a fact checker }
  delayMs: 200
  reply: |
    ```json
    {"approved": true, "feedback": "All three quotations match the speech."}
    ```

# The editor keeps whichever quotation it is given.
- when: { system: You are an editor, prompt: can long survive }
  delayMs: 300
  reply: |
    Lincoln asks the living to finish the work

    Lincoln came to Gettysburg to dedicate a cemetery, and argued that the
    soldiers had already done so. The war, he said, tests whether a nation
    founded on equality "can long survive". To the living he leaves the
    "unfinished work": that "government of the people, by the people, for the
    people, shall not perish from the earth".

    ```json
    {"headline": "Lincoln asks the living to finish the work",
     "quotations": "can long survive; unfinished work; government of the people"}
    ```

- when: { system: You are an editor }
  delayMs: 300
  reply: |
    Lincoln asks the living to finish the work

    Lincoln came to Gettysburg to dedicate a cemetery, and argued that the
    soldiers had already done so. The war, he said, tests whether a nation
    founded on equality "can long endure". To the living he leaves the
    "unfinished work": that "government of the people, by the people, for the
    people, shall not perish from the earth".

    ```json
    {"headline": "Lincoln asks the living to finish the work",
     "quotations": "can long endure; unfinished work; government of the people"}
    ```
