// In CommonJS, because a bundler that writes CommonJS warns of every `import.meta`, even in a program that isolates
// nothing. In one expression, because that is how tools that trace a deployment's files find the path.
export = (): string => `${__dirname}/inside/main.js`;
