// Asking the daemon over HTTP, and logging in. Edits go through the replica instead, in order with strokes.
import { choices } from "./choices.js";
import { find, input, onSubmit, setText } from "./dom.js";

const TOKEN_KEY = "sward-token";

export const level = new URLSearchParams(location.search).get("level") || "";

/** @param {string} name */
export const levelPath = (name = level) => `/v1/levels/${encodeURIComponent(name)}`;

export const token = () => localStorage.getItem(TOKEN_KEY) || "";

/** A link brings its token in the fragment, which is not left in the address bar. Returns whether there was one. */
function takeTokenFromLink() {
  const brought = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!brought) return false;
  localStorage.setItem(TOKEN_KEY, brought);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

export function logOut() {
  localStorage.removeItem(TOKEN_KEY);
  location.assign("/");
}

/** @type {(() => void)[]} */
const waiting = [];

/** Settles when the artist has entered a token. The page stays, and with it all that is unsaved. */
function logIn() {
  const dialog = find("login", HTMLDialogElement);
  setText("login-trouble", token() ? "The daemon does not know that token. It may have been revoked." : "");
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => waiting.push(() => resolve(null)));
}

export function bindLogin() {
  const dialog = find("login", HTMLDialogElement);
  function resumeAll() {
    for (const resume of waiting.splice(0)) resume();
    dialog.close();
  }
  takeTokenFromLink();
  // A link to the page that is already open does not load it again.
  addEventListener("hashchange", () => takeTokenFromLink() && (dialog.open ? resumeAll() : location.reload()));
  dialog.addEventListener("close", () => waiting.length > 0 && dialog.showModal());
  onSubmit("login-form", () => {
    localStorage.setItem(TOKEN_KEY, input("token").value.trim());
    input("token").value = "";
    resumeAll();
  });
}

/**
 * @param {string} path @param {RequestInit} options @param {number} patienceMs for the answer to begin; 0 for no limit
 * @returns {Promise<Response>} one that succeeded
 */
export async function get(path, options = {}, patienceMs = 0) {
  const impatience = new AbortController();
  const timer = patienceMs && setTimeout(() => impatience.abort(), patienceMs);
  const headers = new Headers(token() ? { Authorization: `Bearer ${encodeURIComponent(token())}` } : {});
  const response = await fetch(path, { ...options, headers, signal: impatience.signal }).catch(() => {
    throw new Error("The daemon cannot be reached.");
  });
  clearTimeout(timer);
  if (response.ok) return response;
  if (response.status === 401) return logIn().then(() => get(path, options, patienceMs));
  const body = await response.json().catch(() => ({ error: { message: `The answer was HTTP ${response.status}.` } }));
  throw Object.assign(new Error(body.error.message), { status: response.status });
}

/**
 * @param {string} name @param {object} parameters @param {string} about a level @param {number} patienceMs as for get()
 * @returns {Promise<any>} the reply that docs/http.md describes
 */
export async function command(name, parameters = {}, about = level, patienceMs = 0) {
  const body = JSON.stringify({ ...parameters, as: choices.artist });
  return (await get(`${levelPath(about)}/commands/${name}`, { method: "POST", body }, patienceMs)).json();
}
