# A supervisor briefs three workers, who look at one incident side by side. A reviewer advises, and the supervisor
# writes the final answer.
#
#   consort run protocol.yaml --input report="A config change at 09:02 took checkout down until the 09:41 rollback."
name: incident-review
strategy: supervisor
model: openai/gpt-5-mini

inputs:
  report: string

nodes:
  chair:
    label: Chair
    system: You chair a blameless incident review.
    prompt: |
      Review this incident.
      {{input.report|fenced}}
    output:
      severity: { type: string, enum: [low, medium, high], required: true }
  cause:
    description: Works out why it happened
    system: You look for causes.
    prompt: Name the likeliest cause, and what would confirm it.
  detection:
    description: Asks why it wasn't noticed sooner
    system: You look at monitoring.
    prompt: Say what would have caught this sooner.
  recovery:
    description: Asks why it took so long to mend
    system: You look at recovery.
    prompt: Say what would have mended this sooner.
  skeptic:
    system: You doubt other people's findings.
    prompt: Point out any claim in these reports that the facts don't support.

edges:
  - [chair, cause, skeptic]
  - [chair, detection, skeptic]
  - [chair, recovery, skeptic]

limits: { costUsd: 0.5 }
