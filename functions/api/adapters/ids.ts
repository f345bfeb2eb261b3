// An id from a client is checked before it is looked up, since the table refuses some keys as an error of its own.

export const isRunId = (id: string): boolean => /^run_[0-9a-f]{24}$/.test(id);

export const isRequestId = (id: string): boolean => /^req_[0-9a-f]{24}$/.test(id);
