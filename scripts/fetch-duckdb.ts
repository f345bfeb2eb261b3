// Fetches ahead of time what synthesis would, because tests may talk only to loopback.
import { duckdbForLambda } from "../lib/infra/bundles.ts";

duckdbForLambda();
