/** For an element that is sure to be there. */
export const $ = <T extends HTMLElement>(selector: string) => document.querySelector(selector) as T;
export const $$ = <T extends HTMLElement>(selector: string) => [...document.querySelectorAll<T>(selector)];

/** Writing the same text again would make a screen reader repeat it. */
export function announce(element: Element, text: string) {
  if (element.textContent !== text) element.textContent = text;
}
