import { z } from "zod";

export const nameSchema = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    "a name starts with a letter or digit, and has at most 64 letters, digits, _, . and -",
  );
