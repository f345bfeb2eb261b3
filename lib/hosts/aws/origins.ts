import { type Bucket, HttpMethods } from "aws-cdk-lib/aws-s3";
import type { Access } from "./permissions.ts";

/** The functions answer for CORS themselves, so that both doors and local mode follow one set of rules. */
export function listOrigins(origins: string[]): Access {
  return { environment: origins.length > 0 ? { CONSORT_ALLOWED_ORIGINS: origins.join(",") } : {}, permissions: [] };
}

/** Downloads come straight from the bucket, as uploads go to it. A page still needs a URL that the API has signed. */
export function allowDownloads(bucket: Bucket, allowedOrigins: string[]): void {
  if (allowedOrigins.length === 0) return;
  bucket.addCorsRule({ allowedOrigins, allowedMethods: [HttpMethods.GET], allowedHeaders: ["*"] });
}
