import { join } from "node:path";

const isRoot = process.getuid?.() === 0;
export const unprivileged = isRoot ? { uid: 65534, gid: 65534 } : {};

const settings = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

const postgres = {
  title: "PostgreSQL",
  programs: ["postgres"],
  recognises: (version) => version.includes("PostgreSQL"),
  conda: "postgresql",
  advice: "install it (apt install postgresql, brew install postgresql) or micromamba",
  // PostgreSQL refuses to run as root.
  user: unprivileged,
  stopSignal: "SIGQUIT",
  url: (port) => `postgres://postgres@127.0.0.1:${port}/postgres`,
  initialise: ({ bin, data }) => [
    join(bin, "initdb"),
    ["--pgdata", data, "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"],
  ],
  serve: ({ data, port, durable }) => [
    "-D",
    data,
    ...settings({
      port,
      listen_addresses: "127.0.0.1",
      unix_socket_directories: "",
      max_connections: 300,
      ...(!durable && { fsync: "off", full_page_writes: "off", shared_buffers: "64MB" }),
    }),
  ],
};

const innodb = (data, user) => ["--no-defaults", `--datadir=${data}`, ...(isRoot && !user.uid ? ["--user=root"] : [])];

const innodbServer = ({ folder, data, port, durable, user }) => [
  ...innodb(data, user),
  ...settings({
    port,
    "bind-address": "127.0.0.1",
    socket: join(folder, "socket"),
    "pid-file": join(folder, "pid"),
    tmpdir: folder,
    "secure-file-priv": folder,
    "max-connections": 300,
    "character-set-server": "utf8mb4",
    ...(!durable && {
      // 2 still writes each commit to the operating system, so a killed server loses nothing.
      "innodb-flush-log-at-trx-commit": 2,
      "innodb-doublewrite": "OFF",
      "innodb-flush-method": "nosync",
      "performance-schema": "OFF",
    }),
  }),
  ...(durable ? [] : ["--skip-log-bin"]),
];

const mysqlFamily = {
  user: {},
  stopSignal: "SIGKILL",
  url: (port) => `mysql://root@127.0.0.1:${port}/strandwork`,
  database: "strandwork",
};

const mysql = {
  ...mysqlFamily,
  title: "MySQL",
  programs: ["mysqld"],
  recognises: (version) => !version.includes("MariaDB"),
  conda: "mysql-server=8.4",
  advice: "install it (brew install mysql@8.4, or Oracle's packages) or micromamba",
  initialise: ({ program, data, user }) => [
    program,
    [...innodb(data, user), "--initialize-insecure", "--innodb-flush-method=nosync", "--innodb-doublewrite=OFF"],
  ],
  serve: (server) => [...innodbServer(server), "--mysqlx=OFF"],
};

const mariadb = {
  ...mysqlFamily,
  title: "MariaDB",
  programs: ["mariadbd", "mysqld"],
  recognises: (version) => version.includes("MariaDB"),
  advice: "install it (apt install mariadb-server, brew install mariadb)",
  initialise: ({ bin, data, user }) => [
    join(bin, "..", "bin", "mariadb-install-db"),
    [...innodb(data, user), "--auth-root-authentication-method=normal", "--skip-test-db"],
  ],
  serve: innodbServer,
};

export const engines = { postgres, mysql, mariadb };

export const variable = (name, suffix) => `STRANDWORK_${name.toUpperCase()}_${suffix}`;
