// In CommonJS, because a bundler sees this call, and yet nothing is loaded until it is made.
export = (): unknown => {
  try {
    return require("better-sqlite3");
  } catch (error) {
    // A bundler lets a package be missing only if it is required inside a `try`.
    return error;
  }
};
