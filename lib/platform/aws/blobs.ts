import {
  DeleteObjectsCommand,
  GetObjectCommand,
  ListObjectVersionsCommand,
  PutObjectCommand,
  type S3Client,
} from "@aws-sdk/client-s3";
import type { Blobs } from "../platform.ts";
import { unless } from "./error-name.ts";

export function s3Blobs(client: S3Client, Bucket: string): Blobs {
  return {
    async put(key: string, bytes: Uint8Array): Promise<void> {
      await client.send(new PutObjectCommand({ Bucket, Key: key, Body: bytes }));
    },

    async get(key: string): Promise<Uint8Array | undefined> {
      const reply = await unless("NoSuchKey", client.send(new GetObjectCommand({ Bucket, Key: key })));
      return reply?.Body?.transformToByteArray();
    },

    // The bucket is versioned, so a plain delete would only hide an object.
    async deleteFolder(folder: string): Promise<void> {
      for (let more = true; more; ) {
        const listed = await client.send(new ListObjectVersionsCommand({ Bucket, Prefix: `${folder}/` }));
        const versions = [...(listed.Versions ?? []), ...(listed.DeleteMarkers ?? [])];
        if (versions.length === 0) return;
        const Objects = versions.map(({ Key, VersionId }) => ({ Key, VersionId }));
        const reply = await client.send(new DeleteObjectsCommand({ Bucket, Delete: { Objects, Quiet: true } }));
        const refused = reply.Errors?.[0];
        if (refused) throw new Error(`S3 did not delete ${refused.Key}: ${refused.Code}`);
        more = listed.IsTruncated === true;
      }
    },
  };
}
