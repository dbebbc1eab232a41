/** The modules in `page`, which `bundle-script.js` bundles at build time. */
export const script: string;
