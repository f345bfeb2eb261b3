#!/usr/bin/env node
import { main } from "../lib/clients/cli/main.ts";

process.exitCode = await main(process.argv.slice(2), process.env);
