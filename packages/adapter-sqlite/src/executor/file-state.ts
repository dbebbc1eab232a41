import { dirname } from "node:path";
import {
  type FileId,
  fileAt,
  fileOf,
  hasSettled,
  isSame,
  isUntouched,
  LockWatch,
  openDescriptors,
} from "./descriptors.js";

/**
 * - `shared`: another copy of SQLite in this process has the database open.
 * - `unlocked`: the process has lost its locks, so another may delete the log at any moment.
 * - `detached`: the log or its index was deleted, so no one else would see what is written to it.
 * - `replaced`: the path no longer leads to this database.
 */
export type Condition = "sound" | "shared" | "unlocked" | "detached" | "replaced";

/** In milliseconds. Between the writes of a tight loop there is too little time for anything to use the file. */
const instant = 0.05;

/** The three files of a database in WAL mode, as they were while a connection had them open. */
export class FileState {
  readonly #logPath: string;
  readonly #indexPath: string;
  readonly #database: FileId;
  readonly #log: FileId;
  #index: FileId;
  #indexDescriptor: number | undefined;
  /** As it was when the names in it were last right. One look at it spares a look at each. */
  #folder: FileId;
  #lock: LockWatch | undefined;
  #wasShared = false;
  #nextSurvey = 0;
  #attachedAt = -Infinity;
  /** What this system has proved able to show, so that its absence means something. */
  readonly #shows: { descriptors: boolean; locks: boolean };

  constructor(
    private readonly path: string,
    earlier?: FileState,
  ) {
    this.#logPath = `${path}-wal`;
    this.#indexPath = `${path}-shm`;
    this.#database = fileAt(path);
    this.#log = fileAt(this.#logPath);
    this.#index = fileAt(this.#indexPath);
    this.#shows = earlier ? earlier.#shows : { descriptors: false, locks: false };
    earlier?.close();
  }

  /** Cheap enough for every use. A copy of SQLite that believes itself alone resets the index when it opens. */
  glance(): Condition {
    const now = performance.now();
    if (now >= this.#nextSurvey) return this.survey();
    if (now - this.#attachedAt < instant) return "sound";
    if (this.#lock?.held === false) return this.survey();
    const index = this.#indexDescriptor === undefined ? fileAt(this.#indexPath) : fileOf(this.#indexDescriptor);
    return isUntouched(index, this.#index) ? "sound" : this.survey();
  }

  /** Whether a commit that has just been made is where others will find it. */
  get attached(): boolean {
    const folder = fileAt(dirname(this.path));
    this.#attachedAt = performance.now();
    if (this.#folder && isUntouched(folder, this.#folder)) return true;
    const settled = hasSettled(folder);
    const attached = isSame(fileAt(this.#logPath), this.#log) && !this.replaced;
    this.#folder = attached && settled ? folder : undefined;
    if (!attached) this.#nextSurvey = 0;
    return attached;
  }

  get replaced(): boolean {
    return !isSame(fileAt(this.path), this.#database);
  }

  /** Whether the log was deleted, and nothing has taken its place. */
  get lacksLog(): boolean {
    return !fileAt(this.#logPath);
  }

  get locked(): boolean {
    return this.#lock?.held === true;
  }

  /** A copy of SQLite has one index for all its connections, so a new connection would get the deleted one too. */
  get deletedIndexIsOpen(): boolean {
    const index = this.#index;
    // Its inode's number may have gone to a new file.
    const isIndex = (file: FileId) => isSame(file, index) && file?.birthtimeNs === index?.birthtimeNs;
    return !isIndex(fileAt(this.#indexPath)) && openDescriptors().some(({ file }) => !file.nlink && isIndex(file));
  }

  survey(): Condition {
    this.#nextSurvey = 0;
    if (this.replaced) return "replaced";
    const index = fileAt(this.#indexPath);
    if (!isSame(index, this.#index) || !isSame(fileAt(this.#logPath), this.#log)) return "detached";
    this.#index = index;
    const open = openDescriptors();
    const on = (wanted: FileId) => open.filter(({ file }) => isSame(file, wanted)).map(({ fd }) => fd);
    const [ofDatabase, ofIndex] = [on(this.#database), on(index)];
    // Each copy of SQLite opens the index once, however many connections it has.
    const copies = ofIndex.length;
    this.#indexDescriptor = ofIndex[0];
    this.#shows.descriptors ||= ofDatabase.length > 0;
    if (this.#shows.descriptors && !(copies && ofDatabase.length)) return "detached";
    if (copies > 1) {
      this.#wasShared = true;
      return "shared";
    }
    if (!this.locked) {
      this.close();
      this.#lock = LockWatch.find(ofDatabase);
      this.#shows.locks ||= this.#lock !== undefined;
    }
    if (this.#wasShared || (this.#shows.locks && !this.#lock)) return "unlocked";
    // A millisecond for each descriptor is some hundred times what it took to look at it.
    this.#nextSurvey = performance.now() + Math.max(open.length, 20);
    return "sound";
  }

  close(): void {
    this.#lock?.close();
    this.#lock = undefined;
  }
}
