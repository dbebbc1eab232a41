/** How long the server shares an answer and a page waits between updates, so more tabs cause no more reads. */
export const freshFor = 3000;
