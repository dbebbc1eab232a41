// In CommonJS, because a bundler that writes CommonJS warns of every `import.meta`, even in a program that isolates nothing.
export = function entry(): string {
  // Vercel's tracer finds the path here, and would miss it as the body of an arrow function.
  return `${__dirname}/inside/main.js`;
};
