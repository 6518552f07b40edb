// Finding elements, listening to them, and bringing them into view.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Listen for an event on whatever matches the selector, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (!target) return;
    if (type === "submit") event.preventDefault();
    handle(target, event);
  });
}

/** Run on the page when it opens, and on each place that the server has filled. */
export function whenFilled(prepare) {
  document.addEventListener("filled", (event) => prepare(event.target));
}

export const announceFilled = (place) => place.dispatchEvent(new Event("filled", { bubbles: true }));

/** Fill a place. If the focus was in it, it goes to the element with the same `data-focus`, or else to the first. */
export function fill(place, html) {
  const focused = place.contains(document.activeElement) ? document.activeElement : null;
  place.innerHTML = html;
  announceFilled(place);
  if (!focused) return;
  const targets = $$("[data-focus]:not(:disabled)", place);
  const same = (key) => targets.find((target) => target.dataset.focus === key);
  (same(focused.dataset.focus) ?? same("title") ?? targets[0])?.focus({ preventScroll: true });
}

/** On a narrow screen a result lands out of sight of what asked for it. */
export function reveal(element) {
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight - 160) element.scrollIntoView();
}

/** Scroll a list, but not the page, so that its item can be seen. */
export function scrollWithin(item, list) {
  const offset = item.getBoundingClientRect().top - list.getBoundingClientRect().top;
  const room = list.clientHeight - item.offsetHeight;
  if (offset < 0 || offset > room) list.scrollTop += offset - room / 2;
}
