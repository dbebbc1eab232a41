import { getHeapStatistics } from "node:v8";

/**
 * A text that was joined from parts takes no memory until some of it is read, and then all at once. If the heap has no
 * room for that, V8 ends the whole process, even from a thread.
 */
export const readable = (text: string): string =>
  text.length < 2 ** 22 || text.length * 4 < getHeapStatistics().total_available_size
    ? text
    : `[${text.length} characters, too many to read]`;
