// What the inbox needs beside its table.
export const version2Inbox = (prefix: string) => [`insert or ignore into ${prefix}admission (id) values (2)`];
