// What the artist is told: warnings and refusals in a corner, and what stops all work across the view.
import { button, element, make, setText } from "./dom.js";

const MOST_NOTICES = 4;
const SHOWN_MS = 7000;

/**
 * A warning stays until it is dismissed.
 * @param {string} text @param {"note" | "warning" | "error"} kind
 */
export function notify(text, kind = "note") {
  const notices = element("notices");
  if ([...notices.querySelectorAll("span")].some((shown) => shown.textContent === text)) return;
  const notice = make("div", { className: `notice ${kind}` }, make("span", {}, text));
  const close = button("×", () => notice.remove(), "quiet");
  close.setAttribute("aria-label", "Dismiss");
  notice.append(close);
  notices.append(notice);
  const passing = notices.querySelectorAll(".notice:not(.warning, .work)");
  if (passing.length > MOST_NOTICES) passing[0].remove();
  if (kind !== "warning") setTimeout(() => notice.remove(), SHOWN_MS);
}

/** Shows that something is under way, until `end` is called. */
export function beginWork() {
  const [text, bar] = [make("span"), make("progress")];
  const notice = make("label", { className: "notice work" }, text, bar);
  element("notices").append(notice);
  return {
    /** @param {string} doing @param {number} share that is done; NaN if that is not known */
    show(doing, share = NaN) {
      if (text.textContent !== doing) text.textContent = doing;
      if (Number.isFinite(share)) bar.value = share;
      else bar.removeAttribute("value");
    },
    end: () => notice.remove(),
  };
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const complain = (error) => notify(messageOf(error), "error");

/** @type {(value: null) => void} */
let endOpening;

export const panelsShown = new Promise((resolve) => (endOpening = resolve));

/** Ends the opening of the page, during which it shows little but the status bar. */
export function showPanels() {
  document.body.classList.remove("opening");
  endOpening(null);
}

/**
 * An empty title takes it away.
 * @param {string} title @param {string} detail
 */
export function cover(title, detail = "") {
  showPanels();
  element("cover").hidden = !title;
  setText("cover-title", title);
  setText("cover-detail", detail);
}
