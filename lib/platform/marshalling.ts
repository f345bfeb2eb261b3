/** The SDK takes an object with a key named `constructor`, such as a user's tags, for an instance of a class. */
export const MARSHALL_OPTIONS = { removeUndefinedValues: true, convertClassInstanceToMap: true };
