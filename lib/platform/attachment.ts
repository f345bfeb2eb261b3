/** A Content-Disposition that has a browser save the body. The name keeps only what is safe in any header or folder. */
export function attachment(fileName: string): string {
  return `attachment; filename="${fileName.replaceAll(/[^\w.-]/g, "_")}"`;
}
