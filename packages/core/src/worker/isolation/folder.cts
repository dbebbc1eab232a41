// In CommonJS, because a bundler that writes CommonJS warns of every `import.meta`, even in a program that isolates nothing.
export = (): string => __dirname;
