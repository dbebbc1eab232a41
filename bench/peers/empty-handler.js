/** For Strandwork and BullMQ. The worker counts the job by the id that comes back. */
export default async (job) => (job.data ?? job).id;
