# Scripted replies for a dry run of protocol.yaml. The replies are fixed text, but their SQL really runs, and the score
# is really computed.
#
#   consort dataset add penguins penguins.csv --target species --test-size 0.3
#   consort connection add dry --type scripted --rules rules.yaml
#   consort run protocol.yaml --model dry/any

- when: { system: You clean data }
  toolCalls:
    - { name: describe_dataset, arguments: {} }
    - name: transform
      arguments:
        sql: |
          SELECT _row, island,
            coalesce(beak_length_mm, (SELECT median(beak_length_mm) FROM train)) AS beak_length_mm,
            coalesce(beak_depth_mm, (SELECT median(beak_depth_mm) FROM train)) AS beak_depth_mm,
            coalesce(flipper_length_mm, (SELECT median(flipper_length_mm) FROM train)) AS flipper_length_mm,
            coalesce(body_mass_g, (SELECT median(body_mass_g) FROM train)) AS body_mass_g,
            CASE WHEN sex IN ('MALE', 'FEMALE') THEN sex ELSE 'UNKNOWN' END AS sex
          FROM input
    - { name: accept_stage, arguments: {} }
- when: { system: You clean data }
  reply: I filled blank measurements with the train half's medians, and called a blank or "." sex UNKNOWN.

- when: { system: You engineer features }
  toolCalls:
    - name: transform
      arguments:
        sql: |
          SELECT *, beak_length_mm / beak_depth_mm AS beak_ratio, body_mass_g / flipper_length_mm AS stoutness
          FROM input
    - { name: accept_stage, arguments: {} }
- when: { system: You engineer features }
  reply: I added the beak's length over its depth, and body mass over flipper length.

- when: { system: You select features }
  toolCalls:
    - {
        name: query,
        arguments: { sql: "SELECT species, avg(beak_ratio), avg(flipper_length_mm) FROM train GROUP BY ALL" },
      }
    - {
        name: transform,
        arguments: { sql: "SELECT _row, beak_ratio, beak_length_mm, flipper_length_mm, island FROM input" },
      }
    - { name: accept_stage, arguments: {} }
- when: { system: You select features }
  reply: I kept the beak's ratio and length, the flipper's length and the island, which differ most between species.
