// Fetches ahead of time what synthesis would, because tests may talk only to loopback.
import { duckdbForLambda } from "../lib/hosts/aws/bundles.ts";

duckdbForLambda();
