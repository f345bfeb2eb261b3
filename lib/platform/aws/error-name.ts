/** Turns one expected AWS error into `undefined`. Names are compared, as bundling can duplicate error classes. */
export async function unless<T>(errorName: string, call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof Error && error.name === errorName) return undefined;
    throw error;
  }
}
