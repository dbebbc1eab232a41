export class Mailer {
  send(email) {
    console.log(`Mailed ${email}`);
    process.kill(process.pid, "SIGTERM");
    return new Promise((resolve) => setTimeout(resolve, 200));
  }
}
