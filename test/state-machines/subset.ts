import { z } from "zod";

// The part of the States Language that the local interpreter runs as AWS does. Whatever is not listed is refused.

const path = z.string().startsWith("$");
const resultPath = path
  .refine((value) => value !== "$", 'ResultPath "$" is misread locally; leave it out')
  .nullable()
  .optional();

function mentions(value: unknown, pattern: RegExp): boolean {
  return pattern.test(JSON.stringify(value));
}

const COMPARISON = /^((String|Numeric|Timestamp)(Equals|(Less|Greater)Than(Equals)?)|BooleanEquals)(Path)?$/;
const OTHER_RULE_KEYS = /^(Variable|Next|StringMatches|Is(Null|Numeric|String|Boolean|Timestamp))$/;

const rule: z.ZodType = z.lazy(() =>
  z
    .looseObject({
      And: z.array(rule).optional(),
      Or: z.array(rule).optional(),
      Not: rule.optional(),
      IsPresent: z.literal(true, "IsPresent: false is misread locally; use Not").optional(),
    })
    .superRefine(({ And: _and, Or: _or, Not: _not, IsPresent: _isPresent, ...rest }, context) => {
      for (const key of Object.keys(rest)) {
        if (!COMPARISON.test(key) && !OTHER_RULE_KEYS.test(key)) context.addIssue(`Unrecognized key: "${key}"`);
      }
    }),
);

const template = z.record(z.string(), z.unknown()).optional();
const errors = z.array(z.string());
const common = { Comment: z.string().optional(), InputPath: path.optional(), OutputPath: path.optional() };
const onward = { ...common, Next: z.string().optional(), End: z.literal(true).optional() };
const fallible = {
  ...onward,
  ResultPath: resultPath,
  ResultSelector: template,
  Retry: z
    .array(
      z.strictObject({
        ErrorEquals: errors,
        MaxAttempts: z.number().optional(),
        IntervalSeconds: z.number().optional(),
        BackoffRate: z.number().optional(),
        MaxDelaySeconds: z.number().optional(),
        JitterStrategy: z.string().optional(),
      }),
    )
    .optional(),
  Catch: z.array(z.strictObject({ ErrorEquals: errors, ResultPath: resultPath, Next: z.string() })).optional(),
};

const task = z.strictObject({
  ...fallible,
  Type: z.literal("Task"),
  Resource: z.string().regex(/^arn:aws:lambda:/, "there are no service integrations locally"),
  TimeoutSeconds: z.number("a task without TimeoutSeconds gets 60 s locally"),
  Parameters: template,
});

const states: z.ZodType<Record<string, { Type: string; Catch?: { ErrorEquals: string[] }[] }>> = z.lazy(() =>
  z.record(z.string(), state),
);

const map = z
  .strictObject({
    ...fallible,
    Type: z.literal("Map"),
    ItemsPath: path.optional(),
    ItemSelector: template,
    MaxConcurrency: z.number().optional(),
    MaxConcurrencyPath: path.optional(),
    ItemProcessor: z.strictObject({ StartAt: z.string(), States: states }),
  })
  .refine((value) => !mentions(value, /\$\$\.Execution\.Input/), "$$.Execution.Input is wrong in a Map locally")
  .refine(
    ({ ItemProcessor }) => Object.values(ItemProcessor.States).every(cannotFail),
    "a Map goes on after a failed item locally; catch States.ALL inside it",
  );

function cannotFail({ Type, Catch = [] }: z.infer<typeof states>[string]): boolean {
  if (Type === "Task" || Type === "Map") return Catch.some(({ ErrorEquals }) => ErrorEquals.includes("States.ALL"));
  return Type !== "Fail";
}

const state = z
  .discriminatedUnion("Type", [
    task,
    map,
    z.strictObject({
      ...onward,
      Type: z.literal("Pass"),
      Parameters: template,
      Result: z
        .unknown()
        .refine((value) => value === undefined || Boolean(value), "a falsy Result is dropped locally")
        .optional(),
      ResultPath: resultPath,
    }),
    z.strictObject({ ...common, Type: z.literal("Choice"), Choices: z.array(rule), Default: z.string() }),
    z.strictObject({
      ...onward,
      Type: z.literal("Wait"),
      Seconds: z.number().optional(),
      SecondsPath: path.optional(),
    }),
    z.strictObject({ ...common, Type: z.literal("Succeed") }),
    z.strictObject({ Type: z.literal("Fail"), Error: z.string().optional(), Cause: z.string().optional() }),
  ])
  .refine((value) => !mentions(value, /\$\$\.State\b/), "$$.State is wrong locally")
  .refine((value) => !mentions(value, /"\{%/), "JSONata is ignored locally");

const machine = z.strictObject({ Comment: z.string().optional(), StartAt: z.string(), States: states });

/** A line for each thing in the definition that is outside the subset. */
export function outsideSubset(definition: unknown): string[] {
  const issues = machine.safeParse(definition).error?.issues ?? [];
  return issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
}
