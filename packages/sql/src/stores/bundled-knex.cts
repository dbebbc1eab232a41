// The build replaces this module with a bundle of knex that has no drivers: see bundle-knex.js.
import knex = require("knex");

export = knex;
